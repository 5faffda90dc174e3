//! Finds the shortest of a sum's equal forms.
//!
//! Invariant: brackets made here are only factored, never searched for forms again, so the work doesn't
//! double with each level of nesting.

use super::{
    Algebra, MOST_TERMS,
    read::{bracketed, called},
    sum::{Factor, Sum, Term, is_whole},
    write::cost,
};
use crate::formula::{Expr, Op};

/// A longer sum is written as it stands, since its forms take too long to compare.
const MOST_COMPARED: usize = 32;

impl Algebra<'_> {
    pub(super) fn write(self, sum: &Sum) -> Expr {
        if self.expanded {
            return self.flat(sum.expanded(MOST_TERMS).as_ref().unwrap_or(sum));
        }
        if sum.terms.len() > MOST_COMPARED {
            return self.flat(sum);
        }
        let factors = || sum.terms.iter().flat_map(|term| &term.factors);
        let has_brackets = factors().any(|factor| factor.base.brackets().is_some());
        let has_fractions = sum.terms.len() > 1 && factors().any(|factor| factor.exponent < 0.0);
        let expanded = has_brackets.then(|| sum.expanded(MOST_COMPARED)).flatten();
        let squared = self.completed_squares(expanded.as_ref().unwrap_or(sum));
        let joined = has_fractions.then(|| sum.over_common_denominator(MOST_COMPARED)).flatten();
        let joined = joined.map(|(numerator, reciprocal)| self.factor(numerator).times(&reciprocal).into());
        [Some(sum.clone()), expanded, squared, joined]
            .into_iter()
            .flatten()
            .filter(Sum::is_finite)
            .map(|form| self.factored(self.with_best_terms(&form)))
            .min_by_key(cost)
            .unwrap_or_else(|| self.flat(sum))
    }

    /// The sum as one term, in brackets if it has several.
    fn factor(self, sum: Sum) -> Term {
        if sum.terms.len() > 1 { bracketed(self.factored(sum.clone()), sum) } else { self.term(sum) }
    }

    fn with_best_terms(self, sum: &Sum) -> Sum {
        // Among other terms a minus sign costs nothing.
        let price = |term: &Term| {
            let sign = if sum.terms.len() > 1 { term.coefficient.signum() } else { 1.0 };
            cost(&self.product(&term.scaled(sign)))
        };
        let best = |term: &Term| {
            let mut best = term.clone();
            for change in [Self::with_one_exponential, Self::with_unit_leads, Self::with_number_inside] {
                let changed =
                    change(self, &best).filter(|term| term.is_finite() && term.coefficient.is_normal());
                best = changed.filter(|changed| price(changed) < price(&best)).unwrap_or(best);
            }
            best
        };
        sum.terms.iter().map(best).collect()
    }

    /// `3*exp(x + 1)*exp(y)` as `8.15*exp(x + y)`.
    fn with_one_exponential(self, term: &Term) -> Option<Term> {
        let mut rest = Term::number(term.coefficient);
        let mut exponent = Sum::default();
        for factor in &term.factors {
            match factor.base.operand_of(Op::Exp) {
                Some(operand) => exponent = exponent.plus(operand.scaled(factor.exponent)),
                None => rest.factors.push(factor.clone()),
            }
        }
        if rest.factors.len() == term.factors.len() {
            return None;
        }
        // A larger constant may be all that keeps the rest from overflowing.
        let constant = exponent.constant();
        if constant.abs() < 30.0 && term.coefficient.abs() != 1.0 {
            rest.coefficient *= libm::exp(constant);
            exponent.add(Term::number(-constant));
        }
        if let Some(number) = exponent.as_number() {
            return Some(rest.scaled(libm::exp(number)));
        }
        let expr = Expr::unary(Op::Exp, self.factored(exponent.clone()));
        Some(rest.times(&called(expr, Op::Exp, exponent, &Sum::default())))
    }

    /// `3*(2*x + 1)^2` as `12*(x + 0.5)^2`, which also lets brackets that are multiples of each other cancel.
    fn with_unit_leads(self, term: &Term) -> Option<Term> {
        let mut changed = Term::number(term.coefficient);
        for Factor { base, exponent } in &term.factors {
            let varying = base.brackets().into_iter().flat_map(|sum| &sum.terms);
            let lead = varying.filter_map(|term| Some((&term.factors.first()?.base.key, term.coefficient)));
            let lead = lead.min_by_key(|(key, _)| *key).map_or(1.0, |(_, coefficient)| coefficient);
            let lead = if is_whole(*exponent) { lead } else { lead.abs() };
            let factor = match base.brackets() {
                Some(inner) if lead != 1.0 => {
                    let divide = |part: &Term| Term { coefficient: part.coefficient / lead, ..part.clone() };
                    let inner = Some(inner.terms.iter().map(divide).collect()).filter(Sum::is_finite)?;
                    bracketed(self.factored(inner.clone()), inner).scaled(lead)
                }
                _ => Term::power(base.clone(), 1.0),
            };
            changed = changed.times(&factor.raised(*exponent));
        }
        Some(changed)
    }

    /// `-y*(x - 1)` as `y*(1 - x)`.
    fn with_number_inside(self, term: &Term) -> Option<Term> {
        term.factors.iter().enumerate().find_map(|(index, Factor { base, exponent })| {
            let inner = base.brackets().filter(|_| exponent.abs() == 1.0 && term.coefficient != 1.0)?;
            let inner = Some(inner.scaled(libm::pow(term.coefficient, *exponent))).filter(Sum::is_finite)?;
            let changed = term.replacing(index, &self.factor(inner).raised(*exponent));
            Some(Term { coefficient: changed.coefficient / term.coefficient, ..changed })
        })
    }

    /// `a*x^2 + b*x + c` as `a*(x + p)^2 + q`, for each such `x`.
    fn completed_squares(self, sum: &Sum) -> Option<Sum> {
        let mut completed: Option<Sum> = None;
        for square in &sum.terms {
            let [Factor { base, exponent: 2.0 }] = &square.factors[..] else { continue };
            let line = Term::power(base.clone(), 1.0);
            let (a, b) = (square.coefficient, sum.coefficient_of(&line));
            let shift = b / (2.0 * a);
            // A faint square would be completed by two huge terms that cancel, at the cost of digits.
            if b == 0.0 || (shift * b).abs() > 1e4 * b.abs().max(sum.constant().abs()) {
                continue;
            }
            let shifted = self.factor([line.clone(), Term::number(shift)].into_iter().collect());
            let change = [
                square.scaled(-1.0),
                line.scaled(-b),
                shifted.raised(2.0).scaled(a),
                Term::number(-a * shift * shift),
            ];
            completed = Some(completed.unwrap_or_else(|| sum.clone()).plus(Sum { terms: change.into() }));
        }
        completed
    }

    /// Writes a sum after taking out common factors, for as long as that makes it smaller.
    fn factored(self, mut sum: Sum) -> Expr {
        let mut written = self.flat(&sum);
        while (2..=MOST_COMPARED).contains(&sum.terms.len()) {
            let trials = sharing_groups(&sum).into_iter().map(|group| {
                let size = self.flat(&self.taking_out(&sum, &group, |inner| self.flat(&inner))).size();
                (size, group)
            });
            match trials.min_by_key(|(size, _)| *size) {
                Some((size, group)) if size < written.size() => {
                    sum = self.taking_out(&sum, &group, |inner| self.factored(inner));
                    written = self.flat(&sum);
                }
                _ => break,
            }
        }
        written
    }

    /// Joins the terms at the indices in `group` into one: what they share, times brackets.
    fn taking_out(self, sum: &Sum, group: &[usize], write: impl Fn(Sum) -> Expr) -> Sum {
        let members = || group.iter().map(|&index| &sum.terms[index]);
        let first = &sum.terms[group[0]];
        let alike = members().all(|term| term.coefficient.abs() == first.coefficient.abs());
        let sign = if members().all(|term| term.coefficient < 0.0) { -1.0 } else { 1.0 };
        let mut common = Term::number(if alike { sign * first.coefficient.abs() } else { sign });
        for Factor { base, exponent } in &first.factors {
            let toward = members().map(|term| term.exponent_of(base) * exponent.signum());
            let shared = toward.fold(f64::INFINITY, f64::min).max(0.0);
            common = common.times(&Term::power(base.clone(), shared * exponent.signum()));
        }
        let reciprocal = common.raised(-1.0);
        let divide = |term: &Term| Term {
            coefficient: term.coefficient / common.coefficient,
            ..term.times(&reciprocal)
        };
        let inner: Sum = members().map(divide).collect();
        let joined = common.times(&bracketed(write(inner.clone()), inner));
        let kept = |(index, term): (usize, &Term)| match index {
            _ if index == group[0] => Some(joined.clone()),
            _ => (!group.contains(&index)).then(|| term.clone()),
        };
        Sum { terms: sum.terms.iter().enumerate().filter_map(kept).collect() }
    }
}

/// The sets of two or more terms that share a base or the size of their coefficient.
fn sharing_groups(sum: &Sum) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    let mut offer = |belongs: &dyn Fn(&Term) -> bool| {
        let group: Vec<_> = (0..sum.terms.len()).filter(|&index| belongs(&sum.terms[index])).collect();
        if group.len() > 1 && !groups.contains(&group) {
            groups.push(group);
        }
    };
    for term in &sum.terms {
        for factor in &term.factors {
            offer(&|other| other.exponent_of(&factor.base) * factor.exponent > 0.0);
        }
        if term.coefficient.abs() != 1.0 {
            offer(&|other| other.coefficient.abs() == term.coefficient.abs() && !other.factors.is_empty());
        }
    }
    groups
}
