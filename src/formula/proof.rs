//! Proves facts about a formula over a box of input ranges, by halving the box until intervals settle them.
//!
//! Invariant: `true` is a proof, up to rounding in the last digit. `false` only means that none was found.

use super::{Expr, Input, Interval};
use std::collections::BTreeMap;

/// The range of each numeric column, by name. A column without one is unbounded.
pub type Ranges = BTreeMap<String, Interval>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    NeverFalls,
    NeverRises,
}

impl Input {
    pub fn range(&self, ranges: &Ranges) -> Interval {
        match self.label {
            Some(_) => Interval::new(0.0, 1.0),
            None => ranges.get(&*self.column).copied().unwrap_or(Interval::ALL),
        }
    }
}

/// A box, as the range of each input.
type Sides<'a> = &'a dyn Fn(&Input) -> Interval;

/// With more inputs than this, only some of a box's corners are tried.
const MOST_CORNER_INPUTS: usize = 4;
/// A longer formula's derivative takes too long to simplify.
const LARGEST_DIFFERENTIATED: usize = 40;

/// What became of a claim about a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    Fails,
    Unsure,
}

impl Expr {
    /// Whether the formula is real and continuous throughout the ranges. At most `boxes` are tried.
    pub fn proves_defined(&self, ranges: &Ranges, boxes: usize) -> bool {
        self.proves(ranges, boxes, &|range| match self.value(range) {
            value if value.defined => Verdict::Holds,
            value if value.is_empty() => Verdict::Fails,
            _ => Verdict::Unsure,
        }) == Verdict::Holds
    }

    /// Whether the formula is defined throughout the ranges, and its values stay within `bounds`.
    pub fn proves_within(&self, bounds: Interval, ranges: &Ranges, boxes: usize) -> bool {
        self.proves(ranges, boxes, &|range| match self.value(range) {
            value if value.low > bounds.high || value.high < bounds.low => Verdict::Fails,
            value if value.defined && bounds.low <= value.low && value.high <= bounds.high => Verdict::Holds,
            _ => Verdict::Unsure,
        }) == Verdict::Holds
    }

    /// Whether the formula is defined throughout the ranges and follows the trend as `column` rises.
    pub fn proves_trend(&self, column: &str, trend: Trend, ranges: &Ranges, boxes: usize) -> bool {
        let verdict = self.proves(ranges, boxes, &|range| {
            let (value, slope) = self.value_and_slope(column, range);
            let slope = slope.unwrap_or(Interval::point(0.0));
            let slope = if trend == Trend::NeverFalls { slope } else { -slope };
            if slope.high < 0.0 {
                Verdict::Fails
            } else if value.defined && slope.low >= 0.0 {
                Verdict::Holds
            } else {
                Verdict::Unsure
            }
        });
        if verdict != Verdict::Unsure || self.size() > LARGEST_DIFFERENTIATED {
            return verdict == Verdict::Holds;
        }
        // Intervals can't see that parts of a derivative cancel, as they do for x*y/(x + y). Algebra can.
        let signs = match trend {
            Trend::NeverFalls => Interval::new(0.0, f64::INFINITY),
            Trend::NeverRises => Interval::new(f64::NEG_INFINITY, 0.0),
        };
        let holds = |slope: &Self| slope.proves_within(signs, ranges, boxes);
        let cancelled =
            |slope: &Self| slope.as_fraction().and_then(|(above, below)| Some(above.expand().ok()? / below));
        self.proves_defined(ranges, boxes)
            && self
                .derivative(column)
                .is_ok_and(|slope| holds(&slope) || cancelled(&slope).as_ref().is_some_and(holds))
    }

    fn proves(&self, ranges: &Ranges, boxes: usize, test: &dyn Fn(Sides) -> Verdict) -> Verdict {
        let inputs = self.inputs();
        let place = |input: &Input| inputs.iter().position(|other| *other == input).expect("it is listed");
        let mut open = vec![(inputs.iter().map(|input| input.range(ranges)).collect::<Vec<_>>(), 0)];
        for _ in 0..boxes {
            let Some((sides, cuts)) = open.pop() else { break };
            match test(&|input| sides[place(input)]) {
                Verdict::Holds => continue,
                Verdict::Fails => return Verdict::Fails,
                Verdict::Unsure => {}
            }
            // Most false claims already fail at the center or at a corner, which saves the rest of the boxes.
            let fails = |point: &dyn Fn(usize) -> f64| {
                test(&|input| Interval::point(point(place(input)))) == Verdict::Fails
            };
            let corner = |corner: usize, side: usize| {
                let end = [sides[side].low, sides[side].high][corner >> (side % MOST_CORNER_INPUTS) & 1];
                if end.is_finite() { end } else { sides[side].middle() }
            };
            let corners = if cuts == 0 { 1 << sides.len().min(MOST_CORNER_INPUTS) } else { 0 };
            if fails(&|side| sides[side].middle()) || (0..corners).any(|at| fails(&|side| corner(at, side))) {
                return Verdict::Fails;
            }
            let mut turns = (cuts..cuts + sides.len()).map(|turn| (turn, turn % sides.len()));
            let Some((turn, side)) = turns.find(|&(_, side)| sides[side].width() > 0.0) else {
                return Verdict::Unsure;
            };
            let is_indicator = inputs[side].label.is_some();
            for half in if is_indicator { [0.0, 1.0].map(Interval::point) } else { sides[side].halves() } {
                let mut part = sides.clone();
                part[side] = half;
                open.push((part, turn + 1));
            }
        }
        if open.is_empty() { Verdict::Holds } else { Verdict::Unsure }
    }
}
