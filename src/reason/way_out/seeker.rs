//! Searches a box for the point nearest to a start that is on the wanted side of a formula.
//!
//! Rays from the start find a near point quickly in any number of inputs. A search of ever smaller boxes,
//! nearest first, then finds what the rays missed, or proves that they missed nothing.

use crate::reason::{
    space::Axis,
    subject::{Study, side_of},
    wording::roundest,
};
use crate::{crew::Crew, formula::Interval};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The two values of an evenly split indicator lie this many standard deviations apart.
const LABEL_DISTANCE: f64 = 2.0;
/// How many nodes the search of boxes may evaluate.
const BOX_WORK: usize = 1_000_000;
/// A box is passed over unless it could be nearer than this share of the best distance.
const WORTHWHILE: f64 = 0.99;
const MOST_SWITCHES: usize = 24;
/// A ray is tried at lengths that grow by this factor.
const STRIDE: f64 = 1.3;
const MOST_STRIDES: usize = 100;
/// The best ray is turned this often, and less often if the turns times the nodes would be more than this.
const MOST_TURNS: usize = 600;
const POLISH_WORK: usize = 20_000;

pub struct Seeker<'a> {
    study: &'a Study,
    start: &'a [f64],
    wanted: bool,
    /// The ranges, but only the start's value for a fixed input.
    sides: Vec<Interval>,
    best: Option<Vec<f64>>,
    least: f64,
    crew: Crew<'a>,
}

impl<'a> Seeker<'a> {
    pub fn new(study: &'a Study, start: &'a [f64], wanted: bool, fixed: &[String], crew: Crew<'a>) -> Self {
        let axes = study.space.axes.iter().zip(start);
        let sides =
            axes.map(|(axis, x)| if fixed.contains(&axis.name) { Interval::point(*x) } else { axis.range });
        Self { study, start, wanted, sides: sides.collect(), best: None, least: f64::INFINITY, crew }
    }

    /// The nearest point found, and whether it is proved the nearest or that there is none.
    pub async fn seek(&mut self, rows: Vec<Vec<f64>>) -> (Option<Vec<f64>>, bool) {
        for base in self.bases() {
            self.shoot(&base, &self.downhill(&base)).await;
        }
        let home = self.clamped(self.start.iter().copied(), &self.sides);
        let free: Vec<_> = (0..home.len()).filter(|&axis| self.is_free(axis)).collect();
        for axis in free {
            for sign in [1.0, -1.0] {
                let direction: Vec<_> =
                    (0..home.len()).map(|other| sign * f64::from(other == axis)).collect();
                self.shoot(&home, &direction).await;
            }
        }
        for row in rows {
            self.offer(self.clamped(row.into_iter(), &self.sides));
            self.crew.breathe().await;
        }
        self.polish().await;
        let before = self.least;
        let proved = self.search_boxes().await;
        if self.least < before {
            self.polish().await;
        }
        (self.best.clone().map(|point| self.rounded(point)), proved)
    }

    pub fn distance(&self, point: &[f64]) -> f64 {
        let steps = self.study.space.axes.iter().zip(point.iter().zip(self.start));
        let steps = steps.map(|(axis, (to, from))| match axis.is_numeric() {
            true => (to - from) / axis.spread,
            false => LABEL_DISTANCE * f64::from(to != from),
        });
        steps.map(|step| step * step).sum::<f64>().sqrt()
    }

    fn is_free(&self, axis: usize) -> bool {
        self.study.space.axes[axis].is_numeric() && self.sides[axis].width() > 0.0
    }

    fn clamped(&self, point: impl Iterator<Item = f64>, sides: &[Interval]) -> Vec<f64> {
        point.zip(sides).map(|(x, side)| x.clamp(side.low, side.high)).collect()
    }

    fn flips(&self, point: &[f64]) -> bool {
        side_of(self.study.function.at(point)) == Some(self.wanted)
    }

    fn offer(&mut self, point: Vec<f64>) {
        let distance = self.distance(&point);
        if distance < self.least && self.flips(&point) {
            (self.best, self.least) = (Some(point), distance);
        }
    }

    /// The start, and the start with one label changed.
    fn bases(&self) -> Vec<Vec<f64>> {
        let home = self.clamped(self.start.iter().copied(), &self.sides);
        let categories = (0..home.len()).filter(|&axis| !self.study.space.axes[axis].is_numeric());
        let switches = categories.flat_map(|axis| {
            let codes = self.sides[axis].low as usize..=self.sides[axis].high as usize;
            codes.map(move |code| (axis, code as f64))
        });
        let switched = switches.map(|(axis, code)| [&home[..axis], &[code], &home[axis + 1..]].concat());
        [home.clone()].into_iter().chain(switched.take(MOST_SWITCHES)).collect()
    }

    /// The direction in which the formula moves fastest toward the wanted side, in standard deviations.
    fn downhill(&self, point: &[f64]) -> Vec<f64> {
        let sign = if self.wanted { 1.0 } else { -1.0 };
        let slope = |(index, axis): (usize, &Axis)| {
            let slope = self.is_free(index).then(|| self.study.function.slope_at(&axis.name, point));
            slope.filter(|slope| slope.is_finite()).map_or(0.0, |slope| sign * slope * axis.spread)
        };
        unit(self.study.space.axes.iter().enumerate().map(slope).collect())
    }

    /// Follows a ray, sliding along the box's faces, to where the class first flips. Returns whether that
    /// is the nearest point yet.
    async fn shoot(&mut self, base: &[f64], direction: &[f64]) -> bool {
        self.crew.breathe().await;
        let at = |length: f64| {
            let steps = self.study.space.axes.iter().zip(base.iter().zip(direction));
            self.clamped(steps.map(|(axis, (x, step))| x + length * step * axis.spread), &self.sides)
        };
        let ends = |length: f64| self.distance(&at(length)) >= self.least || self.flips(&at(length));
        let shortest = 1e-3 * self.least.min(1.0);
        let lengths =
            std::iter::successors(Some(shortest), |length| Some(length * STRIDE)).take(MOST_STRIDES);
        let Some(mut far) = [0.0].into_iter().chain(lengths).find(|length| ends(*length)) else {
            return false;
        };
        let mut near = if far == shortest { 0.0 } else { far / STRIDE };
        for _ in 0..30 {
            let middle = near.midpoint(far);
            *if ends(middle) { &mut far } else { &mut near } = middle;
        }
        let (before, end) = (self.least, at(far));
        self.offer(end);
        self.least < before
    }

    /// Turns the best ray: toward the slope at its end, which is where the nearest point of a smooth
    /// boundary lies, and at random, for corners.
    async fn polish(&mut self) {
        let Some(best) = self.best.clone() else { return };
        let axes = &self.study.space.axes;
        let base =
            (0..best.len()).map(|axis| if axes[axis].is_numeric() { self.start[axis] } else { best[axis] });
        let base: Vec<_> = base.collect();
        let mut direction =
            unit((0..best.len()).map(|axis| (best[axis] - base[axis]) / axes[axis].spread).collect());
        self.shoot(&base, &direction).await;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for turn in 0..self.study.function.within(POLISH_WORK).min(MOST_TURNS) {
            let amount = libm::exp2(-((turn / 2 % 10) as f64));
            let toward = match turn % 2 {
                0 => self.downhill(self.best.as_ref().unwrap_or(&best)),
                _ => {
                    let nudge =
                        |axis: usize| f64::from(self.is_free(axis)) * (2.0 * random.random::<f64>() - 1.0);
                    unit((0..best.len()).map(nudge).collect())
                }
            };
            let turned =
                unit(direction.iter().zip(toward).map(|(old, new)| old + amount * (new - old)).collect());
            if self.shoot(&base, &turned).await {
                direction = turned;
            }
        }
    }

    /// Returns whether every box that could hold a nearer point was ruled out.
    async fn search_boxes(&mut self) -> bool {
        let (axes, function) = (&self.study.space.axes, &self.study.function);
        let mut boxes = vec![self.sides.clone()];
        // The bits of distances sort as the distances do.
        let mut open = BinaryHeap::from([(Reverse(0), 0)]);
        for _ in 0..function.within(BOX_WORK).min(BOX_WORK / 4 / axes.len().max(10)) {
            let Some((Reverse(distance), index)) = open.pop() else { break };
            if f64::from_bits(distance) >= WORTHWHILE * self.least {
                return true;
            }
            let mut sides = std::mem::take(&mut boxes[index]);
            let (bounds, _) = function.over(&sides);
            if (self.wanted && bounds.high <= 0.0) || (!self.wanted && bounds.low > 0.0) {
                continue;
            }
            self.offer(axes.iter().zip(&sides).map(|(axis, side)| axis.middle(*side)).collect());
            let wide = |axis: &usize| sides[*axis].width() / axes[*axis].spread;
            // Of several unbounded sides, the one that has been cut least is next.
            let depth =
                |axis: &usize| -(sides[*axis].middle() - self.start[*axis]).abs() / axes[*axis].spread;
            let widest = (0..axes.len())
                .max_by(|a, b| wide(a).total_cmp(&wide(b)).then(depth(a).total_cmp(&depth(b))));
            let Some(axis) = widest.filter(|axis| wide(axis) > 0.0) else { continue };
            for half in axes[axis].halves(sides[axis]) {
                sides[axis] = half;
                let distance = self.distance(&self.clamped(self.start.iter().copied(), &sides));
                open.push((Reverse(distance.to_bits()), boxes.len()));
                boxes.push(sides.clone());
            }
            self.crew.breathe().await;
        }
        open.is_empty()
    }

    /// Undoes needless moves, and rounds the others outward to short numbers that still flip the class.
    fn rounded(&self, mut point: Vec<f64>) -> Vec<f64> {
        for axis in (0..point.len()).filter(|&axis| self.is_free(axis)) {
            let (from, to) = (self.start[axis], point[axis]);
            let beyond = |share: f64| {
                let (near, far) = (to + 0.01 * share * (to - from), to + share * (to - from));
                roundest(Interval::new(near.min(far), near.max(far)))
            };
            for candidate in [from, beyond(2e-3), beyond(1e-5), to] {
                point[axis] = candidate.clamp(self.sides[axis].low, self.sides[axis].high);
                if self.flips(&point) {
                    break;
                }
            }
        }
        point
    }
}

fn unit(mut direction: Vec<f64>) -> Vec<f64> {
    let length = direction.iter().map(|step| step * step).sum::<f64>().sqrt();
    direction.iter_mut().for_each(|step| *step = if length.is_normal() { *step / length } else { 0.0 });
    direction
}
