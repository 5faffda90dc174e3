//! Says which trees are allowed, what they cost, and how improbable they are.

use super::fitting::{Program, Sample, lanes::Spread};
use super::random::Random;
use super::tree::{Grammar, Token, Tree};
use super::units::Units;
use crate::formula::{Expr, Input, Interval, Op, Ranges, Trend};

/// How many boxes a proof may try.
const BOXES: usize = 24;
/// The surprise of a sine, which can fit almost anything by luck.
pub const EXOTIC: f64 = 8.0;
const PROBES: usize = 256;

pub struct Rules {
    pub grammar: Grammar,
    pub max_cost: usize,
    pub classes: bool,
    /// By feature.
    pub inputs: Vec<Input>,
    pub units: Units,
    /// By feature, in the search's units: where new rows are likely to fall.
    pub reach: Vec<Interval>,
    /// The ranges, in the user's units, over which formulas must be defined and follow the `trends`.
    pub ranges: Option<Ranges>,
    pub trends: Vec<(String, Trend)>,
    /// The training rows' ranges, and the columns whose trends hold only over those.
    pub observed: (Ranges, Vec<String>),
    /// The target's known range.
    pub bounds: Option<Interval>,
}

#[derive(Clone, Copy)]
pub struct Appraisal {
    pub cost: usize,
    /// Nats, beyond those that its cost stands for. There are more ways to fit noise with an exotic
    /// operator than with a sum, so one needs more evidence.
    pub surprise: f64,
}

fn surprise(op: Op) -> f64 {
    match op {
        Op::Add | Op::Sub | Op::Neg | Op::Mul => 0.0,
        Op::Div | Op::Square | Op::Sqrt | Op::Log => 0.8,
        Op::Exp | Op::Tanh | Op::Abs | Op::Min | Op::Max | Op::Pow => 2.5,
        Op::Sin | Op::Cos => EXOTIC,
    }
}

impl Rules {
    /// Nothing, if the tree needs an operator that isn't allowed.
    pub fn appraise(&self, tree: &Tree) -> Option<Appraisal> {
        let (mut appraisal, mut writable) = (Appraisal { cost: 0, surprise: 0.0 }, true);
        let mut count = |token| match token {
            Token::Apply(op) => {
                appraisal.cost += self.grammar.costs[op as usize];
                appraisal.surprise += surprise(op);
                writable &= self.grammar.has(op);
            }
            Token::Constant(value) => {
                appraisal.cost += 1;
                writable &= f64::is_finite(value);
            }
            Token::Input(_) => appraisal.cost += 1,
        };
        if self.classes {
            self.grammar.spell(&tree.clone().boundary(), &mut count);
        } else {
            self.grammar.spell(tree, &mut count);
        }
        writable.then_some(appraisal)
    }

    /// The nats to hold against a tree that may be undefined, or far beyond the target's range, on new rows.
    pub fn risk(&self, tree: &Tree, program: &mut Program, probes: &Sample) -> f64 {
        let doubt = if self.is_surely_defined(tree) { 0.0 } else { 6.0 };
        if self.classes {
            return doubt;
        }
        program.load(tree, probes);
        let Spread { low, high, .. } = Spread::of(program.result());
        let excess = libm::log(f64::from(high - low) / (1.5 * probes.width));
        doubt + 5.0 * if excess.is_nan() { 6.0 } else { excess.clamp(0.0, 6.0) }
    }

    /// Rows that the table could have had: each is a real one with an input or two changed.
    pub fn probes(&self, sample: &Sample) -> Sample {
        let (mut random, width) = (Random::new(0), sample.features.count());
        let mut probes = sample.take(&(0..PROBES).map(|_| random.below(sample.count)).collect::<Vec<_>>());
        for (feature, reach) in self.reach.iter().enumerate() {
            for cell in &mut probes.features[feature] {
                match random.below(2 * width.max(2)) {
                    0 => *cell = random.pick(&[reach.low, reach.high]) as f32,
                    1 | 2 => *cell = sample.features[feature][random.below(sample.count)],
                    _ => {}
                }
            }
        }
        Sample { width: sample.width, ..probes }
    }

    fn is_surely_defined(&self, tree: &Tree) -> bool {
        let mut stack = Vec::with_capacity(8);
        self.grammar.spell(tree, &mut |token| {
            let value = match token {
                Token::Constant(value) => Interval::point(value),
                Token::Input(feature) => self.reach[feature as usize],
                Token::Apply(op) => {
                    let operands = stack.len() - op.arity();
                    let value = op.value(stack[operands], stack[stack.len() - 1]);
                    stack.truncate(operands);
                    value
                }
            };
            stack.push(value);
        });
        stack[0].defined
    }

    /// The formula that the user sees.
    pub fn write(&self, tree: &Tree) -> Expr {
        let tree = self.units.outward(tree.clone());
        self.grammar.write(&if self.classes { tree.boundary() } else { tree }, &self.inputs)
    }

    /// The tree of a formula, in the search's units, unless it uses something that is no feature.
    pub fn read(&self, expr: &Expr) -> Option<Tree> {
        Tree::read(expr, &self.inputs).map(|tree| self.units.inward(tree))
    }

    /// The first column whose known direction the formula isn't proved to follow.
    pub fn broken_trend(&self, expr: &Expr) -> Option<&str> {
        let (stated, (seen, learned)) = (self.ranges.as_ref()?, &self.observed);
        let ranges = |column| if learned.contains(column) { seen } else { stated };
        let mut trends = self.trends.iter().filter(|(column, _)| expr.uses(column));
        let broken = trends.find(|(column, trend)| !expr.proves_trend(column, *trend, ranges(column), BOXES));
        broken.map(|(column, _)| column.as_str())
    }

    /// Whether the formula is proved to agree with all that is known.
    pub fn permit(&self, expr: &Expr) -> bool {
        let defined = |ranges| expr.proves_defined(ranges, BOXES);
        self.ranges.as_ref().is_none_or(defined)
            && self.broken_trend(expr).is_none()
            && self.is_in_bounds(expr)
    }

    /// For a formula that follows the trends, and so has its extremes at the ends of their ranges.
    fn is_in_bounds(&self, expr: &Expr) -> bool {
        let (Some(bounds), Some(ranges)) = (self.bounds, &self.ranges) else { return true };
        let sides = [Interval::new(bounds.low, f64::INFINITY), Interval::new(f64::NEG_INFINITY, bounds.high)];
        sides.into_iter().zip([Trend::NeverRises, Trend::NeverFalls]).all(|(side, extreme_at_end)| {
            let mut ranges = ranges.clone();
            for (column, trend) in self.trends.iter().filter(|(column, _)| !self.observed.1.contains(column))
            {
                let Some(range) = ranges.get_mut(column) else { continue };
                let end = if *trend == extreme_at_end { range.high } else { range.low };
                *range = if end.is_finite() { Interval::point(end) } else { *range };
            }
            side == Interval::ALL || expr.proves_within(side, &ranges, BOXES)
        })
    }
}
