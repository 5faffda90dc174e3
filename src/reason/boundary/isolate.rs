//! Solves an inequality for one input by undoing operators from the outside in.
//!
//! Invariant: inside the ranges, the cases hold where the inequality does. A point exactly on the edge
//! of a case, such as one where a multiplier is zero, may be an exception.

use crate::formula::{Expr, Interval, Node, Op, Real, Shape, Verdict};
use crate::reason::{function::Gaps, space::Space};
use std::cell::Cell;

const MOST_CASES: usize = 24;

#[derive(Clone, PartialEq)]
pub struct Inequality {
    pub left: Expr,
    pub above: bool,
    pub strict: bool,
    pub right: Expr,
    /// Whether the whole formula is zero where the two sides are equal. If not, this only tells cases apart.
    pub is_boundary: bool,
}

/// Alternatives, each a list of inequalities that must all hold.
pub type Cases = Vec<Vec<Inequality>>;

pub struct Solver<'a> {
    pub space: &'a Space,
    /// How many more steps may be taken, so that no formula takes long.
    pub steps: Cell<usize>,
}

fn number(value: f64) -> Expr {
    Expr::constant(value)
}

/// `expr` is above `level`, or below it, as a condition that tells cases apart.
fn guard(expr: &Expr, above: bool, level: f64) -> Inequality {
    Inequality { left: expr.clone(), above, strict: true, right: number(level), is_boundary: false }
}

fn at_least_zero(expr: &Expr) -> Inequality {
    Inequality { strict: false, ..guard(expr, true, 0.0) }
}

impl Inequality {
    pub fn positive(expr: Expr) -> Self {
        Self { is_boundary: true, ..guard(&expr, true, 0.0) }
    }

    fn with(&self, left: &Expr, right: Expr) -> Self {
        Self { left: left.clone(), right: right.simplify(), ..*self }
    }

    fn flipped(self) -> Self {
        Self { above: !self.above, ..self }
    }

    /// By how much the inequality holds.
    pub fn margin(&self) -> Expr {
        let (left, right) = (self.left.clone(), self.right.clone());
        if self.above { left - right } else { right - left }
    }

    /// For a function that is never negative and rises with the size of `operand`.
    fn by_size(&self, operand: &Expr, size: Expr) -> Cases {
        let (up, down) = (self.with(operand, size.clone()), self.with(operand, -size).flipped());
        if self.above {
            vec![
                vec![guard(&self.right, false, 0.0)],
                vec![at_least_zero(&self.right), down],
                vec![at_least_zero(&self.right), up],
            ]
        } else {
            vec![vec![guard(&self.right, true, 0.0), down, up]]
        }
    }

    /// For a rising function of `operand` with values above `floor`, whose inverse at the right side is given.
    fn by_inverse(&self, operand: &Expr, floor: f64, inverse: Expr) -> Cases {
        let solved = vec![
            Inequality { strict: false, ..guard(&self.right, true, floor) },
            self.with(operand, inverse),
        ];
        if self.above { vec![vec![guard(&self.right, false, floor)], solved] } else { vec![solved] }
    }

    fn by_root(&self, base: &Expr, inverse: Expr) -> Cases {
        let mut cases = self.by_inverse(base, 0.0, inverse);
        cases.iter_mut().for_each(|case| case.push(at_least_zero(base)));
        cases
    }

    /// For `a` times or over `b`, against zero.
    fn by_signs(&self, a: &Expr, b: &Expr, divides: bool) -> Cases {
        let sign_of_b = |above| Self {
            above,
            strict: !(divides && above),
            is_boundary: self.is_boundary && !divides,
            ..self.with(b, number(0.0))
        };
        let a = self.with(a, number(0.0));
        vec![vec![sign_of_b(true), a.clone()], vec![sign_of_b(false), a.flipped()]]
    }

    fn by_power(&self, base: &Expr, power: f64) -> Cases {
        let root = |expr: Expr| expr.pow(number(1.0 / power));
        let right = self.right.clone();
        if power < 0.0 {
            vec![vec![self.with(&(number(1.0) / base.clone().pow(number(-power))), right)]]
        } else if power % 2.0 == 0.0 {
            self.by_size(base, root(right))
        } else if power % 2.0 == 1.0 {
            vec![
                vec![at_least_zero(&right), self.with(base, root(right.clone()))],
                vec![guard(&right, false, 0.0), self.with(base, -root(-right))],
            ]
        } else {
            self.by_root(base, root(right))
        }
    }

    /// Undoes the outermost operator on the left. The results may need more steps.
    fn unwrapped(&self, input: &str) -> Option<Cases> {
        let right = self.right.clone();
        let one = |step: Self| Some(vec![vec![step]]);
        let is_zero = right.as_constant() == Some(0.0);
        let by_sign_of = |factor: &Expr, step: Self| {
            Some(vec![
                vec![guard(factor, true, 0.0), step.clone()],
                vec![guard(factor, false, 0.0), step.flipped()],
            ])
        };
        match self.left.shape() {
            Shape::Unary(Op::Neg, a) => one(self.with(&a, -right).flipped()),
            Shape::Unary(Op::Square, a) => Some(self.by_size(&a, right.sqrt())),
            Shape::Unary(Op::Abs, a) => Some(self.by_size(&a, right)),
            Shape::Unary(Op::Sqrt, a) => Some(self.by_root(&a, right.square())),
            Shape::Unary(Op::Exp, a) => Some(self.by_inverse(&a, 0.0, right.log())),
            Shape::Unary(Op::Log, a) if self.above => one(self.with(&a, right.exp())),
            Shape::Unary(Op::Log, a) => Some(vec![vec![at_least_zero(&a), self.with(&a, right.exp())]]),
            Shape::Unary(Op::Tanh, a) => {
                let inverse =
                    ((number(1.0) + right.clone()) / (number(1.0) - right.clone())).log() / number(2.0);
                let beyond =
                    Self { strict: false, ..guard(&right, !self.above, if self.above { -1.0 } else { 1.0 }) };
                Some(vec![
                    vec![beyond],
                    vec![guard(&right, true, -1.0), guard(&right, false, 1.0), self.with(&a, inverse)],
                ])
            }
            Shape::Binary(op @ (Op::Min | Op::Max), a, b) => {
                let [a, b] = [a, b].map(|operand| self.with(&operand, right.clone()));
                Some(if (op == Op::Max) == self.above { vec![vec![a], vec![b]] } else { vec![vec![a, b]] })
            }
            Shape::Binary(op @ (Op::Mul | Op::Div), a, b) if is_zero => {
                Some(self.by_signs(&a, &b, op == Op::Div))
            }
            Shape::Binary(op, a, b) => match (op, a.uses(input), b.uses(input)) {
                (Op::Add, true, false) => one(self.with(&a, right - b)),
                (Op::Add, false, true) => one(self.with(&b, right - a)),
                (Op::Sub, true, false) => one(self.with(&a, right + b)),
                (Op::Sub, false, true) => one(self.with(&b, a - right).flipped()),
                (Op::Mul, true, false) => by_sign_of(&b, self.with(&a, right / b.clone())),
                (Op::Mul, false, true) => by_sign_of(&a, self.with(&b, right / a.clone())),
                (Op::Div, true, false) => by_sign_of(&b, self.with(&a, right * b.clone())),
                (Op::Div, false, true) => {
                    let step = self.with(&(right * b.clone()), a);
                    Some(vec![
                        vec![at_least_zero(&b), step.clone().flipped()],
                        vec![guard(&b, false, 0.0), step],
                    ])
                }
                (Op::Pow, true, false) => {
                    b.as_constant().filter(|power| *power != 0.0).map(|power| self.by_power(&a, power))
                }
                (Op::Pow, false, true) if a.as_constant().is_some_and(|base| base > 0.0) => {
                    one(self.with(&(b * a.log().simplify()).exp(), right))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// For a left side that mentions the input more than once: an equal inequality that does so less often.
    fn regrouped(&self, input: &str) -> Option<Self> {
        let whole = self.left.clone() - self.right.clone();
        let against_zero = |left: Expr| Some(self.with(&left, number(0.0)));
        let is_mention = |node: &&Node| matches!(node, Node::Input(other) if other.is(input));
        let simple = whole.simplify();
        if simple.nodes().iter().filter(is_mention).count() <= 1 {
            return against_zero(simple);
        }
        let is_call =
            |part: &Expr| matches!(part.shape(), Shape::Unary(op, _) if !matches!(op, Op::Neg | Op::Square));
        let calls = (0..simple.size())
            .rev()
            .map(|root| simple.subtree(root))
            .filter(|part| is_call(part) && part.uses(input));
        for base in [Expr::column(input)].into_iter().chain(calls.take(4)) {
            let Some(mut powers) = simple.powers_of(&base, input) else { continue };
            let constant = powers
                .iter()
                .position(|(power, _)| *power == 0.0)
                .map_or(number(0.0), |at| powers.remove(at).1);
            let raised = |power: f64| base.clone().pow(number(power)).simplify();
            match powers[..] {
                [(power, ref a)] => return Some(self.with(&(a.clone() * raised(power)), -constant)),
                [(power, ref b), (double, ref a)] if double == 2.0 * power => {
                    let shift = (b.clone() / (number(2.0) * a.clone())).simplify();
                    let rest = a.clone() * shift.clone().square() - constant;
                    return Some(self.with(&(a.clone() * (raised(power) + shift).square()), rest));
                }
                _ => {}
            }
        }
        match simple.shape() {
            Shape::Binary(Op::Mul | Op::Div, ..) => against_zero(simple),
            _ => {
                let (numerator, denominator) = simple.as_fraction()?;
                against_zero(numerator / Some(denominator).filter(|denominator| denominator.uses(input))?)
            }
        }
    }
}

impl Solver<'_> {
    /// Cases in which each inequality has the input alone on its left, or doesn't use it.
    pub fn isolate(&self, claim: Inequality, input: &str) -> Option<Cases> {
        self.steps.set(self.steps.get().checked_sub(1)?);
        match self.decide(&claim, &self.space.ranges()) {
            Some(true) => return Some(vec![Vec::new()]),
            Some(false) => return Some(Vec::new()),
            None if claim.left == Expr::column(input) => return Some(vec![vec![claim]]),
            None if !claim.left.uses(input) => return Some(self.plainer(claim)),
            None => {}
        }
        let steps = claim.unwrapped(input).or_else(|| {
            claim
                .regrouped(input)
                .filter(|regrouped| *regrouped != claim)
                .map(|regrouped| vec![vec![regrouped]])
        })?;
        let mut cases = Vec::new();
        for step in steps {
            let mut joint: Cases = vec![Vec::new()];
            for part in step {
                if !joint.is_empty() {
                    let options = self.isolate(part, input)?;
                    joint = joint
                        .iter()
                        .flat_map(|case| options.iter().map(|more| [&case[..], more].concat()))
                        .collect();
                    if joint.len() > MOST_CASES {
                        return None;
                    }
                }
            }
            cases.extend(joint);
        }
        (cases.len() <= MOST_CASES).then_some(cases)
    }

    /// A condition on one other input reads best when it is solved for that input.
    fn plainer(&self, claim: Inequality) -> Cases {
        let margin = claim.margin();
        let solved = match margin.inputs()[..] {
            [only]
                if only.label.is_none()
                    && claim.left.uses(&only.column)
                    && claim.right.inputs().is_empty() =>
            {
                self.isolate(claim.clone(), &only.column)
            }
            _ => None,
        };
        solved.unwrap_or(vec![vec![claim]])
    }

    /// Whether the claim is proved true or proved false throughout a box.
    pub fn decide(&self, claim: &Inequality, sides: &[Interval]) -> Option<bool> {
        let margin = claim.margin();
        if margin.inputs().is_empty() {
            let margin = margin.value(|_| 0.0);
            return Some(margin > 0.0 || (margin == 0.0 && !claim.strict));
        }
        let (surplus, lack) = (self.space.function(margin.clone()), self.space.function(-margin));
        let proves = |positive, gaps, opposite: bool| {
            let function = if opposite { &lack } else { &surplus };
            function.keeps_side(positive, gaps, self.space, sides) == Verdict::Holds
        };
        // A multiplier that only touches zero needs no case of its own: dividing by it gives the right infinity.
        let may_touch = !claim.strict || (!claim.is_boundary && claim.above);
        if proves(!may_touch, Gaps::Count, may_touch) {
            Some(true)
        } else {
            proves(!claim.strict, Gaps::Ignore, !claim.strict).then_some(false)
        }
    }
}
