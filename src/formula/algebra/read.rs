//! Reads a formula into the normal form, applying the identities that always help.

use super::{
    Algebra,
    sum::{Base, Factor, Inside, Sum, Term, is_even, is_whole},
};
use crate::formula::{Expr, Node, Op};
use std::rc::Rc;

impl Algebra<'_> {
    pub(super) fn read(self, expr: &Expr) -> Sum {
        expr.fold(|node, a, b| match node {
            Node::Constant(value) => Sum::number(*value),
            Node::Input(input) => {
                let base = Base { key: input.to_string(), expr: input.clone().into(), inside: Inside::Input };
                Term::power(Rc::new(base), 1.0).into()
            }
            Node::Apply(op) => self.apply(*op, a.unwrap_or_default(), b.unwrap_or_default()),
        })
    }

    fn apply(self, op: Op, a: Sum, b: Sum) -> Sum {
        let rewritten = match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Some(Sum::number(op.value(a, b))),
            _ => self.identity(op, &a, &b),
        };
        // An infinity or NaN stays as the operation that makes it, since algebra on it would be wrong.
        rewritten.filter(Sum::is_finite).unwrap_or_else(|| self.call(op, a, &b).into())
    }

    fn identity(self, op: Op, a: &Sum, b: &Sum) -> Option<Sum> {
        let is_negated = a.terms.iter().all(|term| term.coefficient < 0.0);
        let of_negated = || self.apply(op, a.scaled(-1.0), Sum::default());
        Some(match (op, a.as_number(), b.as_number()) {
            (Op::Add, ..) => self.without_pythagoras(a.clone().plus(b.clone())),
            (Op::Sub, ..) => self.without_pythagoras(a.clone().plus(b.scaled(-1.0))),
            (Op::Neg, ..) => a.scaled(-1.0),
            (Op::Mul, Some(number), _) => b.scaled(number),
            (Op::Mul, _, Some(number)) => a.scaled(number),
            (Op::Div, _, Some(number)) => a.scaled(1.0 / number),
            (Op::Mul, ..) => self.tidied(self.term(a.clone()).times(&self.term(b.clone()))),
            (Op::Div, ..) => self.tidied(self.term(a.clone()).times(&self.term(b.clone()).raised(-1.0))),
            (Op::Square, ..) => self.power(a, 2.0),
            (Op::Sqrt, ..) => self.power(a, 0.5),
            (Op::Pow, _, Some(exponent)) => self.power(a, exponent),
            (Op::Pow, Some(1.0), _) => a.clone(),
            (Op::Pow, Some(std::f64::consts::E), _) if self.allows(Op::Exp) => {
                self.apply(Op::Exp, b.clone(), Sum::default())
            }
            (Op::Log, ..) => lone_operand(a, Op::Exp).filter(|(times, _)| *times == 1.0)?.1.clone(),
            (Op::Exp, ..) => {
                let (exponent, base) = lone_operand(a, Op::Log)?;
                (exponent == 1.0 || self.allows(Op::Pow)).then(|| self.power(base, exponent))?
            }
            (Op::Sin | Op::Tanh, ..) if is_negated => of_negated().scaled(-1.0),
            (Op::Cos | Op::Abs, ..) if is_negated => of_negated(),
            (Op::Abs, ..) if a.terms.iter().all(is_never_negative) => a.clone(),
            (Op::Min | Op::Max, ..) if a.key() == b.key() => a.clone(),
            _ => return None,
        })
    }

    fn call(self, op: Op, a: Sum, b: &Sum) -> Term {
        let first = self.write(&a);
        let expr =
            if op.arity() == 1 { Expr::unary(op, first) } else { Expr::binary(op, first, self.write(b)) };
        called(expr, op, a, b)
    }

    /// The sum as one term, in brackets if it has several.
    pub(super) fn term(self, mut sum: Sum) -> Term {
        match sum.terms.len() {
            0 => Term::number(0.0),
            1 => sum.terms.remove(0),
            _ => bracketed(self.write(&sum), sum),
        }
    }

    fn power(self, base: &Sum, exponent: f64) -> Sum {
        let term = self.term(base.clone());
        if is_whole(exponent) {
            return self.tidied(term.raised(exponent));
        }
        match &term.factors[..] {
            [factor] if term.coefficient == 1.0 && !is_even(factor.exponent) => {
                self.tidied(term.raised(exponent))
            }
            [factor] if term.coefficient == 1.0 && self.allows(Op::Abs) => {
                let size = self.apply(Op::Abs, Term::power(factor.base.clone(), 1.0).into(), Sum::default());
                self.tidied(self.term(size).raised(factor.exponent * exponent))
            }
            _ => bracketed(self.write(base), base.clone()).raised(exponent).into(),
        }
    }

    /// Opens what a new exponent has made needless: brackets around one term, and `abs` under an even power.
    fn tidied(self, mut term: Term) -> Sum {
        for Factor { base, .. } in term.factors.clone() {
            let exponent = term.exponent_of(&base);
            let without = term.times(&Term::power(base.clone(), -exponent));
            if let Some(Sum { terms }) = base.brackets()
                && let [inner] = &terms[..]
                && is_whole(exponent)
            {
                term = without.times(&inner.raised(exponent));
            } else if let Some(operand) = base.operand_of(Op::Abs) {
                let inner = self.term(operand.clone());
                let bare = match &inner.factors[..] {
                    [Factor { base, exponent: 1.0 }] if inner.coefficient == 1.0 => term.exponent_of(base),
                    _ => 0.0,
                };
                if is_even(exponent) {
                    term = without.times(&inner.raised(exponent));
                } else if is_whole(bare) {
                    let moved = bare - bare % 2.0;
                    term = term.times(&inner.raised(-moved)).times(&Term::power(base.clone(), moved));
                }
            }
        }
        term.into()
    }

    /// Replaces `c·sin(a)² + c·cos(a)²` by `c`.
    fn without_pythagoras(self, sum: Sum) -> Sum {
        let squares = |op| {
            sum.terms.iter().flat_map(move |term| {
                term.factors.iter().enumerate().filter(|(_, factor)| factor.exponent == 2.0).filter_map(
                    move |(index, factor)| {
                        Some((factor.base.operand_of(op)?, term, term.replacing(index, &Term::number(1.0))))
                    },
                )
            })
        };
        let pair = squares(Op::Sin).find_map(|(angle, sine, rest)| {
            let (_, cosine, _) = squares(Op::Cos).find(|(other_angle, _, other)| {
                rest.coefficient == other.coefficient
                    && rest.is_like(other)
                    && angle.key() == other_angle.key()
            })?;
            Some([sine.scaled(-1.0), cosine.scaled(-1.0), rest])
        });
        sum.plus(Sum { terms: pair.into_iter().flatten().collect() })
    }
}

pub(super) fn bracketed(expr: Expr, sum: Sum) -> Term {
    Term::power(Rc::new(Base { key: sum.key(), expr, inside: Inside::Brackets(sum) }), 1.0)
}

pub(super) fn called(expr: Expr, op: Op, a: Sum, b: &Sum) -> Term {
    let key = format!("{}{}{}", op.name(), a.key(), b.key());
    Term::power(Rc::new(Base { key, expr, inside: Inside::Call(op, a) }), 1.0)
}

/// `c` and `a`, if the sum is `c·op(a)`.
fn lone_operand(sum: &Sum, op: Op) -> Option<(f64, &Sum)> {
    let [Term { coefficient, factors }] = &sum.terms[..] else { return None };
    let [Factor { base, exponent: 1.0 }] = &factors[..] else { return None };
    Some((*coefficient, base.operand_of(op)?))
}

fn is_never_negative(term: &Term) -> bool {
    let is_size = |factor: &Factor| {
        is_even(factor.exponent)
            || !is_whole(factor.exponent)
            || matches!(factor.base.inside, Inside::Call(Op::Exp | Op::Abs, _))
    };
    term.coefficient > 0.0 && term.factors.iter().all(is_size)
}
