//! Rewrites formulas: simplify, expand, differentiate, collect powers.
//!
//! A formula is read into a sum of products ([`sum`], [`read`]), a few equal forms of that are tried
//! ([`forms`]), and the shortest is written back ([`write`]).
//!
//! Invariant: where the original and all its parts are finite, a rewrite has the same value up to
//! rounding. Elsewhere it may differ, as `x/x` does from `1`.

mod forms;
mod read;
mod sum;
mod write;

use super::{Expr, LONGEST, Node, Op};
use sum::{Sum, Term};

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("The result would have more than {LONGEST} numbers, names and operators. Try a shorter formula.")]
pub struct TooLong;

/// The most terms that a formula is multiplied out to.
const MOST_TERMS: usize = 400;
/// The most nodes in a derivative before it is simplified.
const LONGEST_RAW_DERIVATIVE: usize = 60_000;

/// How a sum is to be written.
#[derive(Clone, Copy)]
struct Algebra<'a> {
    operators: &'a [Op],
    /// Multiplied out, instead of as short as possible.
    expanded: bool,
}

const SHORT: Algebra = Algebra { operators: &Op::ALL, expanded: false };

impl Expr {
    /// An equal formula that is no larger.
    pub fn simplify(&self) -> Self {
        self.simplify_using(&Op::ALL)
    }

    /// Simplifies without bringing in an operator other than these and the minus sign.
    pub fn simplify_using(&self, operators: &[Op]) -> Self {
        let is_allowed = |op: &Op| *op == Op::Neg || operators.contains(op) || self.applies(*op);
        let operators: Vec<_> = Op::ALL.into_iter().filter(is_allowed).collect();
        let algebra = Algebra { operators: &operators, expanded: false };
        let short = algebra.write(&algebra.read(self));
        let measure = |expr: &Self| (expr.size(), expr.to_string().len());
        let keeps_to_operators = Op::ALL.iter().all(|op| is_allowed(op) || !short.applies(*op));
        if keeps_to_operators && measure(&short) <= measure(self) { short } else { self.clone() }
    }

    /// Multiplies out all brackets, also inside functions.
    pub fn expand(&self) -> Result<Self, TooLong> {
        let algebra = Algebra { expanded: true, ..SHORT };
        algebra.flat(&algebra.read(self).expanded(MOST_TERMS).ok_or(TooLong)?).within_limit()
    }

    /// The simplified derivative by a numeric column. It is undefined at a kink of `abs`, `min` or `max`.
    pub fn derivative(&self, column: &str) -> Result<Self, TooLong> {
        if self.raw_derivative_size(column) > LONGEST_RAW_DERIVATIVE {
            return Err(TooLong);
        }
        let (_, slope) = self.value_and_slope(column, |input| Self::from(input.clone()));
        slope.map_or(Self::constant(0.0), |slope| slope.simplify()).within_limit()
    }

    /// Pairs of a power and its coefficient, by rising power, if the formula is a sum of powers of `base`
    /// whose coefficients don't use `column`.
    pub fn powers_of(&self, base: &Self, column: &str) -> Option<Vec<(f64, Self)>> {
        let base = SHORT.term(SHORT.read(base)).factors.into_iter().next()?.base;
        let mut powers: Vec<(f64, Sum)> = Vec::new();
        for term in SHORT
            .read(self)
            .expanded_where(MOST_TERMS, &|other| other.expr.uses(column) && *other != *base)?
            .terms
        {
            let power = term.exponent_of(&base);
            let rest = term.times(&Term::power(base.clone(), -power));
            if rest.factors.iter().any(|factor| factor.base.expr.uses(column)) {
                return None;
            }
            match powers.iter_mut().find(|(other, _)| *other == power) {
                Some((_, sum)) => sum.add(rest),
                None => {
                    powers.insert(powers.partition_point(|(other, _)| *other < power), (power, rest.into()))
                }
            }
        }

        Some(powers.iter().map(|(power, sum)| (*power, SHORT.write(sum))).collect())
    }

    /// The formula over one common denominator, as that numerator and denominator.
    pub fn as_fraction(&self) -> Option<(Self, Self)> {
        let (numerator, reciprocal) = SHORT.read(self).over_common_denominator(MOST_TERMS)?;
        Some((SHORT.write(&numerator), SHORT.write(&reciprocal.raised(-1.0).into())))
    }

    fn applies(&self, op: Op) -> bool {
        self.nodes().contains(&Node::Apply(op))
    }

    fn within_limit(self) -> Result<Self, TooLong> {
        if self.size() <= LONGEST { Ok(self) } else { Err(TooLong) }
    }

    /// An estimate from above. The chain rule copies an operator's operands, unless the operator is linear.
    fn raw_derivative_size(&self, column: &str) -> usize {
        let sizes = self.fold(|node, a: Option<(usize, usize)>, b| {
            let (a, b) = (a.unwrap_or_default(), b.unwrap_or_default());
            let size = 1 + a.0 + b.0;
            let slope = match node {
                Node::Input(input) if input.is(column) => 1,
                _ if a.1 + b.1 == 0 => 0,
                Node::Apply(Op::Add | Op::Sub | Op::Neg) => a.1 + b.1 + 5,
                _ => a.1 + b.1 + 4 * size,
            };
            (size, slope)
        });
        sizes.1
    }
}
