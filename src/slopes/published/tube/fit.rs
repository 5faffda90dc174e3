//! Fits the line through one site's tube (equations 7 and 8) and judges its slope.

use super::significance::TTest;
use crate::slopes::published::Slope;
use crate::slopes::published::sites::Sites;
use crate::slopes::{Doubt, Mark, TubeOptions};
use wide::f64x4;

pub struct Fit<'a> {
    sites: &'a Sites<'a>,
    log_farthest_weight: f64,
    test: TTest,
    /// The last tube's members, four at a time. The site itself and unused lanes have a count of 0.
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Default)]
struct Group {
    run: f64x4,
    rise: f64x4,
    count: f64x4,
    scatter: f64x4,
    weight: f64x4,
}

impl<'a> Fit<'a> {
    pub fn new(sites: &'a Sites<'a>, options: &TubeOptions) -> Self {
        let log_farthest_weight = libm::log(options.farthest_weight);
        Self { sites, log_farthest_weight, test: TTest::new(options.threshold), groups: Vec::new() }
    }

    pub fn slope(&mut self, dim: usize, site: usize, members: &[u32]) -> Slope {
        let farthest = self.gather(dim, site, members);
        if farthest < f64::MIN_POSITIVE {
            return if members.len() < 2 { Doubt::TooFewRows } else { Doubt::NoSpread }.into();
        }
        let decay = self.log_farthest_weight / farthest;
        let mut sums = [f64x4::ZERO; 5];
        for Group { run, rise, count, scatter, weight } in &mut self.groups {
            *weight = (*run * *run * decay).exp();
            let all = *weight * *count;
            let terms = [
                all,
                all * *weight,
                all * *run * *run,
                all * *run * *rise,
                all * *rise * *rise + *weight * *scatter,
            ];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        let [weights, weights_squared, runs, products, rises] = sums.map(|sum| {
            let [a, b, c, d] = sum.to_array();
            (a + b) + (c + d)
        });
        let value = products / runs;
        // The line is pinned to the site, so the slope is the only thing fitted.
        let freedom = weights * weights / weights_squared - 1.0;
        let mark = if !value.is_finite() {
            return Doubt::NoSpread.into();
        } else if freedom.is_nan() || freedom < 1e-9 {
            Doubt::TooFewRows.into()
        } else if value != 0.0 && self.test.is_significant(1.0 - value * products / rises, freedom) {
            Mark::of(value, Doubt::NoSpread)
        } else {
            Mark::STEADY
        };
        Slope { value, mark }
    }

    /// The weight of each member of the last tube.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.groups.iter().flat_map(|group| group.weight.to_array())
    }

    /// Returns the largest squared run.
    fn gather(&mut self, dim: usize, site: usize, members: &[u32]) -> f64 {
        let (along, level) = (self.sites.coordinate(site, dim), self.sites.targets[site].mean);
        let mut farthest = f64x4::ZERO;
        self.groups.clear();
        self.groups.extend(members.chunks(4).map(|four| {
            let four: [_; 4] =
                std::array::from_fn(|lane| four.get(lane).map_or(site, |&member| member as usize));
            let targets = four.map(|member| self.sites.targets[member]);
            let counted = f64x4::from_array(four.map(|member| f64::from(member != site)));
            let run = f64x4::from_array(four.map(|member| self.sites.coordinate(member, dim))) - along;
            farthest = farthest.fast_max(run * run);
            Group {
                run,
                rise: f64x4::from_array(targets.map(|target| target.mean)) - level,
                count: f64x4::from_array(targets.map(|target| target.count)) * counted,
                scatter: f64x4::from_array(targets.map(|target| target.scatter)) * counted,
                weight: f64x4::ZERO,
            }
        }));
        farthest.to_array().into_iter().fold(0.0, f64::max)
    }
}
