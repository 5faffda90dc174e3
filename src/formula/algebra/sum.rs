//! The normal form that algebra works on: a sum of terms, each a number times powers of bases.
//!
//! Invariant: no two terms of a sum have the same factors, no two factors of a term have the same base,
//! and no coefficient or exponent is zero. Both keep the order in which they were first met.

use crate::formula::{Expr, Op};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Sum {
    pub terms: Vec<Term>,
}

#[derive(Clone)]
pub struct Term {
    pub coefficient: f64,
    pub factors: Vec<Factor>,
}

#[derive(Clone, PartialEq)]
pub struct Factor {
    pub base: Rc<Base>,
    pub exponent: f64,
}

/// Anything that isn't a number, a product or a fixed power.
pub struct Base {
    /// The same for bases that differ only in the order of their terms and factors.
    pub key: String,
    /// Written once, however often the base is used.
    pub expr: Expr,
    pub inside: Inside,
}

pub enum Inside {
    Input,
    Brackets(Sum),
    /// An operator and its first operand.
    Call(Op, Sum),
}

impl PartialEq for Base {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Base {
    pub fn brackets(&self) -> Option<&Sum> {
        if let Inside::Brackets(sum) = &self.inside { Some(sum) } else { None }
    }

    pub fn operand_of(&self, op: Op) -> Option<&Sum> {
        match &self.inside {
            Inside::Call(own, operand) if *own == op => Some(operand),
            _ => None,
        }
    }
}

pub fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}

pub fn is_even(number: f64) -> bool {
    number % 2.0 == 0.0
}

/// A sum in which what is only rounding error counts as zero.
fn cancelling(a: f64, b: f64) -> f64 {
    if (a + b).abs() < 4.0 * f64::EPSILON * a.abs() { 0.0 } else { a + b }
}

impl Term {
    pub fn number(coefficient: f64) -> Self {
        Self { coefficient, factors: Vec::new() }
    }

    pub fn power(base: Rc<Base>, exponent: f64) -> Self {
        Self::number(1.0).times(&Self { coefficient: 1.0, factors: vec![Factor { base, exponent }] })
    }

    pub fn exponent_of(&self, base: &Base) -> f64 {
        self.factors.iter().find(|factor| *factor.base == *base).map_or(0.0, |factor| factor.exponent)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.factors.len() == other.factors.len()
            && self.factors.iter().all(|own| other.factors.contains(own))
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut factors = self.factors.clone();
        for factor in &other.factors {
            match factors.iter_mut().find(|own| own.base == factor.base) {
                Some(own) => own.exponent = cancelling(own.exponent, factor.exponent),
                None => factors.push(factor.clone()),
            }
        }
        factors.retain(|factor| factor.exponent != 0.0);
        Self { coefficient: self.coefficient * other.coefficient, factors }
    }

    pub fn scaled(&self, by: f64) -> Self {
        Self { coefficient: self.coefficient * by, factors: self.factors.clone() }
    }

    /// Right for any whole exponent, and for others if no factor is negative.
    pub fn raised(&self, exponent: f64) -> Self {
        let raise =
            |factor: &Factor| Factor { base: factor.base.clone(), exponent: factor.exponent * exponent };
        let factors = self.factors.iter().map(raise).filter(|factor| factor.exponent != 0.0).collect();
        Self { coefficient: libm::pow(self.coefficient, exponent), factors }
    }

    /// The term with one factor swapped for another term.
    pub fn replacing(&self, index: usize, with: &Self) -> Self {
        let before = Self { coefficient: self.coefficient, factors: self.factors[..index].to_vec() };
        before.times(with).times(&Self { coefficient: 1.0, factors: self.factors[index + 1..].to_vec() })
    }

    pub fn is_finite(&self) -> bool {
        self.coefficient.is_finite() && self.factors.iter().all(|factor| factor.exponent.is_finite())
    }

    fn key(&self) -> String {
        let factors =
            self.factors.iter().map(|factor| format!("{}^{:x}", factor.base.key, factor.exponent.to_bits()));
        format!("{:x}*{}", self.coefficient.to_bits(), sorted(factors))
    }
}

fn sorted(keys: impl Iterator<Item = String>) -> String {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.join(" ")
}

impl From<Term> for Sum {
    fn from(term: Term) -> Self {
        [term].into_iter().collect()
    }
}

impl FromIterator<Term> for Sum {
    fn from_iter<T: IntoIterator<Item = Term>>(terms: T) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum
    }
}

impl Sum {
    pub fn number(value: f64) -> Self {
        Term::number(value).into()
    }

    pub fn as_number(&self) -> Option<f64> {
        match &self.terms[..] {
            [] => Some(0.0),
            [term] if term.factors.is_empty() => Some(term.coefficient),
            _ => None,
        }
    }

    pub fn constant(&self) -> f64 {
        self.coefficient_of(&Term::number(1.0))
    }

    pub fn coefficient_of(&self, like: &Term) -> f64 {
        self.terms.iter().find(|term| term.is_like(like)).map_or(0.0, |term| term.coefficient)
    }

    /// Adds a term. A number times brackets is multiplied out, so that like terms meet.
    pub fn add(&mut self, term: Term) {
        if let [Factor { base, exponent: 1.0 }] = &term.factors[..]
            && let Some(inner) = base.brackets()
        {
            return inner.terms.iter().for_each(|part| self.add(part.scaled(term.coefficient)));
        }
        match self.terms.iter().position(|own| own.is_like(&term)) {
            Some(index) => {
                self.terms[index].coefficient = cancelling(self.terms[index].coefficient, term.coefficient);
                if self.terms[index].coefficient == 0.0 {
                    self.terms.remove(index);
                }
            }
            None if term.coefficient != 0.0 => self.terms.push(term),
            None => {}
        }
    }

    pub fn plus(mut self, other: Self) -> Self {
        other.terms.into_iter().for_each(|term| self.add(term));
        self
    }

    pub fn scaled(&self, by: f64) -> Self {
        Self {
            terms: self
                .terms
                .iter()
                .map(|term| term.scaled(by))
                .filter(|term| term.coefficient != 0.0)
                .collect(),
        }
    }

    pub fn is_finite(&self) -> bool {
        self.terms.iter().all(Term::is_finite)
    }

    pub fn key(&self) -> String {
        format!("({})", sorted(self.terms.iter().map(Term::key)))
    }

    /// Multiplied out, unless that takes more than `limit` terms.
    pub fn expanded(&self, limit: usize) -> Option<Self> {
        self.expanded_where(limit, &|_| true)
    }

    /// Multiplies out those brackets that `opens` picks.
    pub fn expanded_where(&self, limit: usize, opens: &dyn Fn(&Base) -> bool) -> Option<Self> {
        let mut whole = Self::default();
        for term in &self.terms {
            let mut product = Self::number(term.coefficient);
            let mut closed = Term::number(1.0);
            for Factor { base, exponent } in &term.factors {
                match base.brackets() {
                    Some(inner) if *exponent > 0.0 && is_whole(*exponent) && opens(base) => {
                        let inner =
                            inner.expanded_where(limit, opens).filter(|_| *exponent <= limit as f64)?;
                        product = product.times_term(&std::mem::replace(&mut closed, Term::number(1.0)));
                        for _ in 0..*exponent as usize {
                            product = product.times(&inner, limit)?;
                        }
                    }
                    _ => closed.factors.push(Factor { base: base.clone(), exponent: *exponent }),
                }
            }
            whole = whole.plus(product.times_term(&closed));
        }
        (whole.terms.len() <= limit.max(self.terms.len()) && whole.is_finite()).then_some(whole)
    }

    /// Leaves brackets closed, so the result is only for further multiplying or adding.
    pub fn times_term(&self, other: &Term) -> Self {
        Self { terms: self.terms.iter().map(|term| term.times(other)).collect() }
    }

    fn times(&self, other: &Self, limit: usize) -> Option<Self> {
        let mut product = Self::default();
        for term in &self.terms {
            product = product.plus(other.terms.iter().map(|part| term.times(part)).collect());
            if product.terms.len() > limit {
                return None;
            }
        }
        Some(product)
    }

    /// A multiplied-out numerator, and the negative powers that it is to be multiplied by.
    pub fn over_common_denominator(&self, limit: usize) -> Option<(Self, Term)> {
        let mut reciprocal = Term::number(1.0);
        for factor in self.terms.iter().flat_map(|term| &term.factors) {
            let lacking = factor.exponent - reciprocal.exponent_of(&factor.base);
            if lacking < 0.0 {
                reciprocal = reciprocal.times(&Term::power(factor.base.clone(), lacking));
            }
        }
        Some((self.times_term(&reciprocal.raised(-1.0)).expanded(limit)?, reciprocal))
    }
}
