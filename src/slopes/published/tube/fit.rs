//! Fits the line through one site's tube (equations 7 and 8) and judges its slope.

use super::significance::TTest;
use crate::slopes::published::Slope;
use crate::slopes::published::sites::Sites;
use crate::slopes::{Doubt, Mark, TubeOptions};
use wide::{f64x4, u64x4};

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
        let log_farthest_weight = libm::log(options.farthest_weight).max(-700.0);
        Self { sites, log_farthest_weight, test: TTest::new(options.threshold), groups: Vec::new() }
    }

    pub fn slope(&mut self, dim: usize, site: usize, members: &[u32]) -> Slope {
        let farthest = self.gather(dim, site, members);
        if farthest < 1e-200 {
            return if members.len() < 2 { Doubt::TooFewRows } else { Doubt::NoSpread }.into();
        }
        let decay = self.log_farthest_weight / farthest;
        let mut sums = [f64x4::ZERO; 5];
        for Group { run, rise, count, scatter, weight } in &mut self.groups {
            *weight = exp(*run * *run * decay);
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
        let (points, targets, dims) = (&self.sites.points[dim..], &self.sites.targets[..], self.sites.dims());
        let (along, level, repeats) = (points[site * dims], targets[site].mean, self.sites.has_repeats());
        let mut farthest = f64x4::ZERO;
        self.groups.resize(members.len().div_ceil(4), Group::default());
        for (group, four) in self.groups.iter_mut().zip(members.chunks(4)) {
            let member = |lane: usize| four.get(lane).map_or(site, |&member| member as usize);
            let four = [member(0), member(1), member(2), member(3)];
            group.run = lanes(four, |member| points[member * dims]) - along;
            group.rise = lanes(four, |member| targets[member].mean) - level;
            group.count = lanes(four, |member| f64::from(member != site));
            if repeats {
                group.scatter = group.count * lanes(four, |member| targets[member].scatter);
                group.count *= lanes(four, |member| targets[member].count);
            }
            farthest = farthest.fast_max(group.run * group.run);
        }
        farthest.to_array().into_iter().fold(0.0, f64::max)
    }
}

#[inline(always)]
fn lanes([a, b, c, d]: [usize; 4], value: impl Fn(usize) -> f64) -> f64x4 {
    f64x4::from_array([value(a), value(b), value(c), value(d)])
}

/// `eˣ` to 11 digits, for `x` from −700 to 0. The general one in `wide` takes most of a tube's time.
#[inline(always)]
fn exp(x: f64x4) -> f64x4 {
    // Adding this leaves the nearest whole number, plus the exponent's bias, in the lowest bits.
    const SHIFT: f64 = 1.5 / f64::EPSILON + 1023.0;
    let shifted = x * std::f64::consts::LOG2_E + SHIFT;
    let r = x - (shifted - SHIFT) * std::f64::consts::LN_2;
    let r2 = r * r;
    let pair = |n: f64, factorial: f64| r * (1.0 / (factorial * (n + 1.0))) + 1.0 / factorial;
    let high = pair(4.0, 24.0) + r2 * (pair(6.0, 720.0) + r2 * pair(8.0, 40320.0));
    let taylor = r + 1.0 + r2 * pair(2.0, 2.0) + r2 * r2 * high;
    taylor * bytemuck::cast::<_, f64x4>(bytemuck::cast::<_, u64x4>(shifted) << 52_u32)
}
