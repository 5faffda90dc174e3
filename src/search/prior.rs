//! Says how improbable a tree is before its fit is known, in nats.
//!
//! Within the data, any formula that fits is as good as another. Beyond it, only one with the law's own
//! form stays right, and a few noisy rows can't tell that one from its imitations. So where the known
//! ranges say that a formula will be used beyond the data, the prior leans to what laws are like: products
//! more than sums, with a part for each input that is known to matter, and no explosive growth.

use super::fitting::{Program, Sample, lanes::Spread};
use super::random::Random;
use super::tree::{Grammar, Kind, Token, Tree};
use crate::formula::{Interval, Op};
use std::f64::consts::{PI, TAU};

/// The surprise of a sine, which can fit almost anything by luck.
pub const EXOTIC: f64 = 8.0;
/// What is taken off that for the sine of a plain angle, which has no frequency or phase to be lucky with.
const PLAIN_ANGLE: f64 = 4.5;
/// The multiples that such an angle may have, in radians and in degrees, and how near a fitted one must be.
const ROUND_MULTIPLES: [f64; 6] = [1.0, 2.0, 0.5, PI / 180.0, PI / 90.0, PI / 360.0];
const NEARLY: f64 = 0.01;
/// The risk of a tree that isn't proved to be defined near the data.
const DOUBT: f64 = 6.0;
/// Near the data, a tree's values may range this many times as widely as the target's for free.
const FREE_WIDTH: f64 = 1.5;
/// What it costs to vary e times too much near the data, and e times as much as the target beyond it.
const WILDNESS: f64 = 5.0;
const GROWTH: f64 = 2.8;
/// The most factors of e that are charged for.
const MOST_EXCESS: f64 = 6.0;
/// Beyond the data: the surprise of a sum, and of leaving out an input whose direction is known.
const SUM: f64 = 3.0;
const OMISSION: f64 = 4.0;
/// The margin for new rows, and the farthest that a known range counts, in widths of the observed range.
const MARGIN: f64 = 0.1;
const FARTHEST: f64 = 2.0;
const PROBES: usize = 256;

/// Where one feature is and may be, in the search's units.
pub struct Extent {
    /// On the training rows.
    pub observed: Interval,
    pub known: Option<Interval>,
    /// The user's zero.
    pub zero: f64,
    pub is_indicator: bool,
    /// Whether the target is known to rise or fall with it.
    pub matters: bool,
}

pub struct Prior {
    /// By feature: where new rows are likely to fall, and where the formula will be used.
    near: Vec<Interval>,
    far: Vec<Interval>,
    /// The features that matter.
    expected: Vec<usize>,
    /// From 0, if formulas will be used only where the data are, to 1, if over twice that range or more.
    pub venture: f64,
}

/// Rows that the table could have had, on which a tree should stay sane.
pub struct Probes {
    near: Sample,
    /// Only where the prior ventures.
    far: Option<Sample>,
    /// Of the real target.
    spread: Spread,
}

impl Extent {
    /// The observed range with a margin, which crosses neither zero nor the known range's ends.
    fn near(&self) -> Interval {
        let (Interval { low, high, .. }, zero) = (self.observed, self.zero);
        let margin = if self.is_indicator { 0.0 } else { MARGIN * (high - low) };
        let low = if low >= zero { (low - margin).max(low.midpoint(zero)) } else { low - margin };
        let high = if high <= zero { (high + margin).min(high.midpoint(zero)) } else { high + margin };
        Interval::new(low, high).within(self.known.map_or(Interval::ALL, |known| known.hull(self.observed)))
    }

    /// An unbounded end says that nothing is known, not that the formula will be used there.
    fn far(&self) -> Interval {
        let (seen, known) = (self.observed, self.known.unwrap_or(self.observed));
        let ends = [known.low, known.high].into_iter().filter(|end| end.is_finite());
        let limit = FARTHEST * seen.width();
        ends.map(Interval::point)
            .fold(seen, Interval::hull)
            .within(Interval::new(seen.low - limit, seen.high + limit))
    }
}

impl Prior {
    pub fn new(extents: &[Extent], classes: bool) -> Self {
        let stretch = extents.iter().map(|it| it.far().width() / it.observed.width()).fold(1.0, f64::max);
        Self {
            near: extents.iter().map(Extent::near).collect(),
            far: extents.iter().map(Extent::far).collect(),
            expected: (0..extents.len()).filter(|&feature| extents[feature].matters).collect(),
            venture: if classes { 0.0 } else { libm::log2(stretch).min(1.0) },
        }
    }

    /// There are more ways to fit noise with an exotic operator than with a sum, so one needs more evidence.
    /// Beyond the data that gap closes, as a sum of small corrections is the commonest imitation of a law.
    pub fn surprise(&self, op: Op) -> f64 {
        let exotic = match op {
            Op::Add | Op::Sub => return self.venture * SUM,
            Op::Neg | Op::Mul => 0.0,
            Op::Div | Op::Square | Op::Sqrt | Op::Log => 0.8,
            Op::Sin | Op::Cos => EXOTIC,
            _ => 2.5,
        };
        exotic * (1.0 - self.venture / 2.0)
    }

    /// The surprise that the tree's sines lose for being of a round multiple that goes round at most twice.
    pub fn plain_angles(&self, tree: &Tree, grammar: &Grammar) -> f64 {
        let mut count = 0.0;
        tree.visit(&mut |node| {
            if let (Kind::Call(Op::Sin | Op::Cos), [(angle, _)]) = (node.kind, &node.parts[..]) {
                count += f64::from(is_plain(angle) && self.range(angle, grammar).width() <= 2.0 * TAU);
            }
        });
        count * PLAIN_ANGLE * (1.0 - self.venture / 2.0)
    }

    /// The surprise of the inputs that the tree leaves out.
    pub fn omissions(&self, tree: &Tree) -> f64 {
        if self.venture == 0.0 {
            return 0.0;
        }
        self.venture * OMISSION * self.expected.iter().filter(|&&feature| !tree.uses(feature)).count() as f64
    }

    /// The nats to hold against a fitted tree that may be undefined, or run wild, on new rows.
    pub fn risk(&self, tree: &Tree, grammar: &Grammar, probes: &Probes, program: &mut Program) -> f64 {
        let doubt = if self.range(tree, grammar).defined { 0.0 } else { DOUBT };
        if probes.near.classes {
            return doubt;
        }
        let mut spread_on = |sample| {
            program.load(tree, sample);
            Spread::of(program.result())
        };
        let excess =
            |ratio: f64| if ratio.is_nan() { MOST_EXCESS } else { libm::log(ratio).clamp(0.0, MOST_EXCESS) };
        let width = f64::from(spread_on(&probes.near).width() / probes.spread.width());
        let growth =
            probes.far.as_ref().map_or(1.0, |far| spread_on(far).deviation / probes.spread.deviation);
        (1.0 - self.venture) * (doubt + WILDNESS * excess(width / FREE_WIDTH))
            + self.venture * GROWTH * excess(growth.into())
    }

    /// A near probe is a real row with an input or two changed. A far one lies anywhere in the known ranges.
    pub fn probes(&self, sample: &Sample) -> Probes {
        let (mut random, width) = (Random::new(0), sample.features.count());
        let mut near = sample.take(&(0..PROBES).map(|_| random.below(sample.count)).collect::<Vec<_>>());
        let mut far = (self.venture > 0.0).then(|| near.clone());
        for (feature, range) in self.near.iter().enumerate() {
            for cell in &mut near.features[feature] {
                match random.below(2 * width.max(2)) {
                    0 => *cell = random.pick(&[range.low, range.high]) as f32,
                    1 | 2 => *cell = sample.features[feature][random.below(sample.count)],
                    _ => {}
                }
            }
        }
        if let Some(far) = &mut far {
            for (feature, range) in self.far.iter().enumerate() {
                // An input that stays within the data keeps its real values.
                if range.within(self.near[feature]) != *range {
                    far.features[feature].fill_with(|| random.between(range.low as f32, range.high as f32));
                }
            }
        }
        Probes { near, far, spread: Spread::of(&sample.target) }
    }

    /// What the tree may be near the data.
    fn range(&self, tree: &Tree, grammar: &Grammar) -> Interval {
        let mut stack = Vec::with_capacity(8);
        grammar.spell(tree, &mut |token| {
            let value = match token {
                Token::Constant(value) => Interval::point(value),
                Token::Input(feature) => self.near[feature as usize],
                Token::Apply(op) => {
                    let operands = stack.len() - op.arity();
                    let value = op.value(stack[operands], stack[stack.len() - 1]);
                    stack.truncate(operands);
                    value
                }
            };
            stack.push(value);
        });
        stack[0]
    }
}

/// Whether it is an input, or a sum of round multiples of inputs.
fn is_plain(angle: &Tree) -> bool {
    let is_round =
        |weight: f64| ROUND_MULTIPLES.iter().any(|round| (weight.abs() / round - 1.0).abs() < NEARLY);
    let is_input = |tree: &Tree| matches!(tree.kind, Kind::Input(_));
    is_input(angle)
        || (angle.offset() == Some(0.0)
            && angle.parts.iter().all(|(part, weight)| is_input(part) && is_round(*weight)))
}
