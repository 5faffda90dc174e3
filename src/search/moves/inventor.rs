//! Draws random terms: bare ones as laws have them, and ones with constants suited to the data's spread.

use crate::formula::Op;
use crate::search::pool::{Pool, Term};
use crate::search::random::Random;
use std::{f32::consts::TAU, sync::LazyLock};

/// Each operator of one operand, where the minus sign stands for exp(−x). The reciprocal, for which division
/// stands, is there too, and the square three times.
static FUNCTIONS: LazyLock<Vec<Op>> = LazyLock::new(|| {
    Op::ALL.into_iter().filter(|op| op.arity() == 1).chain([Op::Div, Op::Square, Op::Square]).collect()
});

pub struct Inventor<'a, 'b> {
    pub pool: Pool<'a>,
    pub random: &'b mut Random,
    /// The pool's first terms are the inputs, and the next ones subtrees of known formulas.
    pub inputs: usize,
    pub blocks: usize,
    /// Terms to build on more often: the tree's own inputs, and the subtree to be changed.
    pub favorites: Vec<Term>,
    /// How many rows there are before padding.
    pub rows: usize,
}

impl Inventor<'_, '_> {
    pub fn operand(&mut self) -> Term {
        match self.random.below(10) {
            0..3 if !self.favorites.is_empty() => self.random.pick(&self.favorites),
            3..5 if self.blocks > 0 => self.inputs + self.random.below(self.blocks),
            _ => self.random.below(self.inputs),
        }
    }

    /// A term without constants, other than 1.
    pub fn bare(&mut self) -> Option<Term> {
        let mut term = self.operand();
        for _ in 0..self.random.pick(&[1, 1, 1, 2, 2, 2, 3]) {
            term = self.extend(term)?;
        }
        Some(term)
    }

    /// A term one step more complex.
    pub fn extend(&mut self, a: Term) -> Option<Term> {
        let mut b = self.operand();
        match self.random.below(20) {
            0..6 => self.pool.join(self.random.pick(&[Op::Mul, Op::Mul, Op::Div]), a, b),
            6..8 => self.pool.join(self.random.pick(&[Op::Add, Op::Sub]), a, b),
            8..10 => {
                b = self.function(b)?;
                self.pool.join(self.random.pick(&[Op::Mul, Op::Mul, Op::Div]), a, b)
            }
            10 => self.pool.join(Op::Div, b, a),
            11 => Some(self.pool.affine(a, 1.0, self.random.pick(&[-1.0, 1.0]))),
            12 => {
                let op = self.random.pick(&[Op::Min, Op::Max, Op::Pow]);
                self.pool.join(op, a, b).or_else(|| self.function(a))
            }
            _ => self.function(a),
        }
    }

    fn function(&mut self, a: Term) -> Option<Term> {
        let grammar = self.pool.grammar;
        let draw = |_| self.random.pick(&FUNCTIONS);
        match (0..4).map(draw).find(|&op| grammar.can_write(op))? {
            Op::Div => self.pool.power(a, -1),
            Op::Neg => self.pool.decay(a),
            op => self.pool.call(op, a),
        }
    }

    /// A term with constants.
    pub fn shaped(&mut self) -> Option<Term> {
        let (a, b, row) = (self.operand(), self.operand(), self.random.below(self.rows));
        match self.random.below(10) {
            0..5 => self.bend(a),
            5 => {
                let [a, b] = [a, b].map(|term| self.centered(term, row));
                self.pool.join(Op::Mul, a, b)
            }
            6 => {
                let bent = self.bend(a)?;
                self.pool.join(Op::Mul, bent, b)
            }
            7 => {
                let ridge = self.blend(a, b)?;
                self.bend(ridge)
            }
            8 => {
                let inner = self.extend(a)?;
                self.bend(inner)
            }
            _ => {
                let [a, b] = [a, b].map(|term| self.centered(term, row));
                let distance = self.squared_distance(a, b)?;
                self.decay(distance)
            }
        }
    }

    fn centered(&mut self, a: Term, row: usize) -> Term {
        self.pool.affine(a, 1.0, -self.pool.values[a][row])
    }

    /// A sum of two terms, in a random direction once both are standardized.
    pub fn blend(&mut self, a: Term, b: Term) -> Option<Term> {
        let ratio = self.pool.spread(a)?.deviation / self.pool.spread(b)?.deviation;
        let slope = libm::tanf(self.random.between(-1.4, 1.4));
        let b = self.pool.affine(b, slope * ratio, 0.0);
        self.pool.join(Op::Add, a, b)
    }

    /// a² + b², with b rescaled unless the two seem to have the same unit.
    pub fn squared_distance(&mut self, a: Term, b: Term) -> Option<Term> {
        let ratio = self.pool.spread(a)?.deviation / self.pool.spread(b)?.deviation;
        let (a, mut b) = (self.pool.call(Op::Square, a)?, self.pool.call(Op::Square, b)?);
        if !(0.7..1.4).contains(&ratio) {
            b = self.pool.affine(b, ratio * ratio, 0.0);
        }
        self.pool.join(Op::Add, a, b)
    }

    /// A function that changes fastest where a squared distance is near zero.
    fn decay(&mut self, squared: Term) -> Option<Term> {
        let width = self.pool.spread(squared)?.mean * self.random.log_between(0.03, 1.0);
        match self.random.below(6) {
            4 => self.apply(Op::Log, squared, 1.0, width),
            0 | 1 => self.apply(Op::Exp, squared, -1.0 / width, 0.0),
            2 | 3 => self.apply(Op::Div, squared, 1.0, width),
            _ => self.pool.call(Op::Sqrt, squared),
        }
    }

    /// op(weight·a + offset), where division stands for the reciprocal.
    fn apply(&mut self, op: Op, a: Term, weight: f32, offset: f32) -> Option<Term> {
        let inside = self.pool.affine(a, weight, offset);
        if op == Op::Div { self.pool.power(inside, -1) } else { self.pool.call(op, inside) }
    }

    /// A curve in one term, with its bend within or near the term's range.
    pub fn bend(&mut self, a: Term) -> Option<Term> {
        let spread = self.pool.spread(a)?;
        let center = self.pool.values[a][self.random.below(self.rows)];
        let rate = self.random.log_between(0.3, 3.0) / spread.deviation;
        match self.random.below(12) {
            0 | 1 => self.apply(Op::Square, a, 1.0, -center),
            2..6 => {
                let gap = spread.deviation * self.random.log_between(0.05, 5.0);
                let op = self.random.pick(&[Op::Div, Op::Div, Op::Log, Op::Sqrt]);
                let (sign, edge) =
                    if self.random.chance(0.7) { (1.0, spread.low) } else { (-1.0, spread.high) };
                self.apply(op, a, sign, gap - sign * edge)
            }
            6 | 7 => {
                let rate = rate * self.random.pick(&[-1.0, -0.5, 0.5]);
                self.apply(Op::Exp, a, rate, -rate * spread.mean)
            }
            8 => {
                let squared = self.apply(Op::Square, a, 1.0, -center)?;
                self.decay(squared)
            }
            9 => {
                let phase = self.random.between(0.0, TAU);
                self.apply(Op::Sin, a, rate, phase)
            }
            10 => self.apply(Op::Tanh, a, 2.0 * rate, -2.0 * rate * center).or_else(|| {
                let growth = self.apply(Op::Exp, a, 2.0 * rate, -2.0 * rate * center)?;
                self.apply(Op::Div, growth, 1.0, 1.0)
            }),
            _ => {
                let op = self.random.pick(&[Op::Abs, Op::Min, Op::Max, Op::Pow]);
                let level = if op == Op::Pow { self.random.between(-2.0, 3.0) } else { center };
                let level = self.pool.affine(a, 0.0, level);
                if op == Op::Abs { self.apply(op, a, 1.0, -center) } else { self.pool.join(op, a, level) }
            }
        }
    }
}
