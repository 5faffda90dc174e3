//! The terms of a trend that is being built: products of factors, each evaluated once at every row.

use super::Trend;
use super::factor::{Factor, Shape};
use crate::slopes::auto::sample::Sample;
use std::{cell::Cell, rc::Rc};

/// A factor and its value at each row.
pub struct Unit {
    pub factor: Factor,
    pub values: Vec<f64>,
    /// By the argument. Empty unless the factor is adjustable.
    pub slopes: Vec<f64>,
    /// The round before which adjusting it again isn't worth the time.
    pub rests_until: Cell<usize>,
}

impl Unit {
    pub fn new(factor: Factor, sample: &Sample) -> Rc<Self> {
        let (values, slopes) = factor.arguments(sample).into_iter().map(|z| factor.shape.at(z)).unzip();
        let slopes = if factor.is_adjustable() { slopes } else { Vec::new() };
        Rc::new(Self { factor, values, slopes, rests_until: Cell::new(0) })
    }
}

#[derive(Clone)]
pub struct Term {
    pub units: Vec<Rc<Unit>>,
    /// The evidence that it must keep having. It is 0 for a control: the constant, and each input's straight
    /// line, which stay so that no input gets credit for another's effect.
    pub price: f64,
}

impl Term {
    pub fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.units.iter().flat_map(|unit| unit.factor.columns())
    }

    pub fn has(&self, column: usize) -> bool {
        self.units.iter().any(|unit| unit.factor.has(column))
    }

    /// Whether it is a control other than the constant.
    pub fn is_line(&self) -> bool {
        self.price == 0.0 && !self.units.is_empty()
    }

    /// Its one factor, if it has one and is no control.
    pub fn curve(&self) -> Option<&Rc<Unit>> {
        self.units.first().filter(|_| self.units.len() == 1 && self.price > 0.0)
    }

    /// Whether it is one curve that flattens out and never turns.
    pub fn levels_off(&self) -> bool {
        self.curve()
            .is_some_and(|unit| matches!(unit.factor.shape, Shape::Sigmoid | Shape::Ramp | Shape::Exp))
    }
}

/// Adds the terms that were chosen for a draft. Those in gaps are left out, as samples number them differently.
pub fn take_over(draft: &Trend, sample: &Sample, terms: &mut Vec<Term>) {
    let mut units = units_of(terms);
    for (indices, &price) in draft.terms.iter().zip(&draft.prices) {
        let factors = indices.iter().map(|&index| &draft.factors[index]);
        if price > 0.0 && factors.clone().flat_map(Factor::columns).all(|column| column < sample.inputs) {
            let unit =
                |factor: &Factor| shared_unit(&mut units, factor, &|| Unit::new(factor.clone(), sample));
            terms.push(Term { units: factors.map(unit).collect(), price });
        }
    }
}

/// Each once.
pub fn units_of(terms: &[Term]) -> Vec<Rc<Unit>> {
    let mut units: Vec<Rc<Unit>> = Vec::new();
    for unit in terms.iter().flat_map(|term| &term.units) {
        if !units.iter().any(|other| Rc::ptr_eq(unit, other)) {
            units.push(unit.clone());
        }
    }
    units
}

/// The one of `units` that is this factor, which is made and added if need be.
pub fn shared_unit(units: &mut Vec<Rc<Unit>>, factor: &Factor, make: &dyn Fn() -> Rc<Unit>) -> Rc<Unit> {
    units.iter().find(|unit| unit.factor == *factor).cloned().unwrap_or_else(|| {
        units.push(make());
        units[units.len() - 1].clone()
    })
}
