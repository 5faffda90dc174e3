//! The form in which the search holds a formula: nested weighted sums, products of powers, and calls.
//!
//! Invariant: a weight of exactly ±1 and an offset of exactly 0 are structure, and cost nothing in print.
//! Every other weight and offset is a constant to be fitted. Equal subtrees are one subexpression, used
//! twice: they share their constants, and an edit changes them all.

mod spelling;
mod tidy;

use crate::formula::Op;
use serde::{Deserialize, Serialize};
pub use spelling::{Grammar, Token};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub kind: Kind,
    /// Each with its weight in a sum, or its whole power in a product.
    pub parts: Vec<(Tree, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// An index into the search's features.
    Input(u32),
    Product,
    Sum {
        offset: f64,
    },
    Call(Op),
}

pub fn is_unit(weight: f64) -> bool {
    weight.abs() == 1.0
}

/// Nudges a weight or an offset off the values that mean structure, so that it is fitted.
pub fn loose(constant: f64) -> f64 {
    if constant == 0.0 {
        1e-20
    } else if is_unit(constant) {
        constant * (1.0 + 1e-10)
    } else {
        constant
    }
}

impl Tree {
    pub fn input(feature: usize) -> Self {
        Self { kind: Kind::Input(feature as u32), parts: Vec::new() }
    }

    pub fn constant(value: f64) -> Self {
        Self::sum(Vec::new(), value)
    }

    pub fn sum(terms: Vec<(Tree, f64)>, offset: f64) -> Self {
        Self { kind: Kind::Sum { offset }, parts: terms }
    }

    pub fn product(factors: Vec<(Tree, f64)>) -> Self {
        Self { kind: Kind::Product, parts: factors }
    }

    pub fn affine(self, weight: f64, offset: f64) -> Self {
        Self::sum(vec![(self, weight)], offset)
    }

    pub fn power(self, power: f64) -> Self {
        Self::product(vec![(self, power)])
    }

    pub fn call(self, op: Op) -> Self {
        match op {
            Op::Square => self.power(2.0),
            Op::Neg => self.affine(-1.0, 0.0),
            _ => Self { kind: Kind::Call(op), parts: vec![(self, 1.0)] },
        }
    }

    pub fn join(self, op: Op, other: Self) -> Self {
        let sign = if matches!(op, Op::Sub | Op::Div) { -1.0 } else { 1.0 };
        let kind = match op {
            Op::Add | Op::Sub => Kind::Sum { offset: 0.0 },
            Op::Mul | Op::Div => Kind::Product,
            _ => Kind::Call(op),
        };
        Self { kind, parts: vec![(self, 1.0), (other, sign)] }
    }

    pub fn offset(&self) -> Option<f64> {
        match self.kind {
            Kind::Sum { offset } => Some(offset),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<f64> {
        self.offset().filter(|_| self.parts.is_empty())
    }

    pub fn uses(&self, feature: usize) -> bool {
        self.kind == Kind::Input(feature as u32) || self.parts.iter().any(|(part, _)| part.uses(feature))
    }

    /// Every subtree, parts before their whole. An index into this list is called a site.
    pub fn nodes(&self) -> Vec<&Tree> {
        let mut nodes = Vec::with_capacity(24);
        self.visit(&mut |node| nodes.push(node));
        nodes
    }

    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Tree)) {
        self.parts.iter().for_each(|(part, _)| part.visit(visit));
        visit(self);
    }

    /// Visits the sites in the order of [`Tree::nodes`].
    pub fn edit(&mut self, edit: &mut dyn FnMut(&mut Tree)) {
        self.parts.iter_mut().for_each(|(part, _)| part.edit(edit));
        edit(self);
    }

    /// A copy with `new` at `site` and, unless that is an input, wherever else the same subtree stands.
    pub fn replacing(&self, site: usize, new: &Tree) -> Tree {
        let nodes = self.nodes();
        let old = nodes[site];
        let mut chosen =
            nodes.iter().enumerate().map(|(at, &node)| at == site || (!old.parts.is_empty() && node == old));
        let mut copy = self.clone();
        copy.edit(&mut |node| {
            if chosen.next() == Some(true) {
                *node = new.clone();
            }
        });
        copy
    }

    /// A hash of the structure that ignores the values of fitted constants and the order of parts.
    pub fn shape(&self) -> u64 {
        let own = match self.kind {
            Kind::Input(feature) => 64 + u64::from(feature),
            Kind::Product => 1,
            Kind::Sum { offset } => 2 + u64::from(offset != 0.0),
            Kind::Call(op) => 4 + op as u64,
        };
        let parts = self.parts.iter().fold(mix(own), |hash, (part, weight)| {
            let fixed = self.kind == Kind::Product || is_unit(*weight);
            hash.wrapping_add(mix(part.shape() ^ if fixed { weight.to_bits() } else { 0 }))
        });
        mix(parts)
    }
}

/// Scrambles bits. The standard hashers won't do, as they differ between 32-bit and 64-bit machines.
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits ^ (bits >> 29)
}
