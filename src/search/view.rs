//! Other ways to look at a numeric target, in which a law may be easier to climb to.

use super::fitting::Sample;
use super::order::order;
use super::random::Random;
use super::tree::{Grammar, Tree};
use crate::formula::Op;

#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub transform: Transform,
    /// The target's sign, which is taken out before the transform.
    sign: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Transform {
    Same,
    Log,
    Reciprocal,
    Square,
    InverseSquare,
}

impl View {
    pub const PLAIN: Self = Self { transform: Transform::Same, sign: 1.0 };

    /// Nothing, if the transform can't be undone on this sample or with these operators.
    pub fn new(transform: Transform, sample: &Sample, grammar: &Grammar) -> Option<Self> {
        let sign = sample.target[0].signum();
        let one_signed = sample.target.iter().all(|y| y * sign > 0.0);
        let possible = match transform {
            Transform::Same => return Some(Self::PLAIN),
            Transform::Log => one_signed && grammar.has(Op::Exp),
            Transform::Reciprocal => !sample.target.contains(&0.0) && grammar.has(Op::Div),
            Transform::InverseSquare => one_signed && grammar.has(Op::Div) && grammar.has(Op::Sqrt),
            Transform::Square => one_signed && grammar.has(Op::Sqrt),
        };
        possible.then_some(Self { transform, sign })
    }

    pub fn random(sample: &Sample, grammar: &Grammar, random: &mut Random) -> Self {
        use Transform::{Log, Reciprocal, Same, Square};
        Self::new(random.pick(&[Same, Same, Same, Log, Log, Reciprocal, Square]), sample, grammar)
            .unwrap_or(Self::PLAIN)
    }

    /// With `relative`, errors count in proportion to the target, so that a few large values don't rule.
    pub fn of(self, sample: Sample, relative: bool) -> Sample {
        if self == Self::PLAIN && !relative {
            return sample;
        }
        let transform = |&y: &f32| match self.transform {
            Transform::Same => y,
            Transform::Log => libm::logf(y * self.sign),
            Transform::Reciprocal => self.sign / y,
            Transform::Square => y * y,
            Transform::InverseSquare => 1.0 / (y * y),
        };
        let target: Vec<_> = sample.target[..sample.count].iter().map(transform).collect();
        let mut weights = vec![1.0; target.len()];
        if relative && self.transform != Transform::Log {
            let sizes = order(target.len(), |row| target[row].abs());
            let [quartile, largest] =
                [sizes.len() / 4, sizes.len() - 1].map(|rank| target[sizes[rank]].abs());
            let small = quartile.max(1e-4 * largest).max(1e-15);
            weights = target.iter().map(|y| 1.0 / (1.0 + (y / small) * (y / small))).collect();
        }
        Sample::new(sample.features, target, weights, false)
    }

    /// A formula for the target, given one for the view.
    pub fn undo(self, tree: Tree) -> Tree {
        let magnitude = match self.transform {
            Transform::Same => return tree,
            Transform::Log => tree.call(Op::Exp),
            Transform::Reciprocal => tree.power(-1.0),
            Transform::Square => tree.call(Op::Sqrt),
            Transform::InverseSquare => tree.call(Op::Sqrt).power(-1.0),
        };
        magnitude.affine(self.sign.into(), 0.0)
    }
}
