//! Writes a sum as a formula, term by term, the way a person would.

use super::{
    Algebra,
    sum::{Factor, Inside, Sum, Term, is_even, is_whole},
};
use crate::formula::{Expr, Node, Op, Real, Shape, significant};

/// A formula's size, with eight digits counted as one more node: `1/(3*x + 1)` reads better than the
/// smaller `0.3333333333333333/(x + 0.3333333333333333)`.
pub(super) fn cost(expr: &Expr) -> usize {
    let price = |node: &Node| if let Node::Constant(value) = node { 8 + digits(*value) } else { 8 };
    expr.nodes().iter().map(price).sum()
}

fn digits(value: f64) -> usize {
    format!("{value:e}").bytes().take_while(|&letter| letter != b'e').filter(u8::is_ascii_digit).count()
}

/// Drops the rounding error that makes 0.30000000000000004 of 0.1 × 3.
fn tidy(value: f64) -> f64 {
    let short = significant(value, 12);
    if (short - value).abs() <= 4.0 * f64::EPSILON * value.abs() { short } else { value }
}

fn multiplied(factors: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    factors.into_iter().reduce(times)
}

/// Multiplies from the left, so that the product needs no brackets.
fn times(product: Expr, factor: Expr) -> Expr {
    match factor.shape() {
        Shape::Binary(Op::Mul, first, last) => times(product, first) * last,
        _ => product * factor,
    }
}

impl Algebra<'_> {
    pub(super) fn allows(self, op: Op) -> bool {
        self.operators.contains(&op)
    }

    /// The terms in their order with the number last, but led by one that spares a minus sign.
    pub(super) fn flat(self, sum: &Sum) -> Expr {
        let (mut terms, number): (Vec<_>, Vec<_>) =
            sum.terms.iter().partition(|term| !term.factors.is_empty());
        terms.extend(number);
        let shows_number =
            |term: &&Term| term.coefficient != -1.0 || term.factors.iter().all(|f| f.exponent < 0.0);
        let lead = terms
            .iter()
            .position(|term| term.coefficient > 0.0)
            .or_else(|| terms.iter().position(shows_number));
        if terms.is_empty() {
            return Expr::constant(0.0);
        }
        let first = self.product(terms.remove(lead.unwrap_or(0)));
        terms.into_iter().fold(first, |written, term| {
            if term.coefficient < 0.0 && self.allows(Op::Sub) {
                written - self.product(&term.scaled(-1.0))
            } else {
                written + self.product(term)
            }
        })
    }

    pub(super) fn product(self, term: &Term) -> Expr {
        let (mut factors, others): (Vec<_>, Vec<_>) =
            term.factors.iter().partition(|factor| matches!(factor.base.inside, Inside::Input));
        factors.extend(others);
        let [mut above, mut below] = [Vec::new(), Vec::new()];
        while let Some(&first) = factors.first() {
            // x^2*y^2/z^2 is smaller as (x*y/z)^2.
            let size = first.exponent.abs();
            let joins = |factor: &&Factor| {
                *factor == first || (!self.expanded && size != 1.0 && factor.exponent.abs() == size)
            };
            let joined;
            (joined, factors) = factors.into_iter().partition::<Vec<_>, _>(joins);
            let side = |sign: f64| {
                multiplied(joined.iter().filter(|f| f.exponent * sign > 0.0).map(|f| f.base.expr.clone()))
            };
            match (side(1.0), side(-1.0)) {
                (Some(top), Some(bottom)) => above.push(self.power_of(top / bottom, size)),
                (Some(top), None) => above.push(self.power_of(top, size)),
                (None, bottom) => below.extend(bottom.map(|bottom| self.power_of(bottom, size))),
            }
        }
        let (number, reciprocal) = (tidy(term.coefficient), tidy(1.0 / term.coefficient));
        let divides =
            self.allows(Op::Div) && digits(reciprocal) + 1 < digits(number) && reciprocal.is_normal();
        match number {
            _ if above.is_empty() => above.push(Expr::constant(number)),
            1.0 => {}
            -1.0 => above[0] = -above[0].clone(),
            _ if divides => below.insert(0, Expr::constant(reciprocal)),
            _ => above.insert(0, Expr::constant(number)),
        }
        multiplied(above)
            .into_iter()
            .chain(multiplied(below))
            .reduce(|top, bottom| top / bottom)
            .expect("one is above")
    }

    /// A positive power, from squares, roots and products if there is no `pow`.
    fn power_of(self, base: Expr, exponent: f64) -> Expr {
        let spelled_out = !self.allows(Op::Pow) && exponent <= 16.0 && is_whole(exponent * 8.0);
        match exponent {
            1.0 => base,
            2.0 if self.allows(Op::Square) => base.square(),
            0.5 if self.allows(Op::Sqrt) => base.sqrt(),
            _ if !spelled_out => base.pow(Expr::constant(tidy(exponent))),
            _ if !is_whole(exponent) => self.power_of(base, 2.0 * exponent).sqrt(),
            _ if is_even(exponent) && self.allows(Op::Square) => self.power_of(base, exponent / 2.0).square(),
            _ => self.power_of(base.clone(), exponent - 1.0) * base,
        }
    }
}
