//! Evaluates a tree on a sample, and differentiates it by every constant and subtree in one backward pass.
//!
//! Invariant: each step fills one slot from earlier slots. Equal subtrees share a slot, and so their
//! constants.

use super::lanes::{self, Columns};
use super::{CALL_WORK, Sample};
use crate::formula::Op;
use crate::search::tree::{Kind, Tree, is_unit, loose};
use std::ops::Range;

/// The slot that holds 1 on every row. An offset is its weight.
pub const ONES: usize = 0;

#[derive(Default)]
pub struct Program {
    steps: Vec<Step>,
    /// By slot: whether its values depend on a fitted constant.
    moving: Vec<bool>,
    pub weights: Vec<Weight>,
    /// The indexes of the weights that are fitted.
    pub free: Vec<usize>,
    /// The slot of each of the tree's sites.
    pub slots: Vec<usize>,
    pub values: Columns,
    /// By slot: the derivative of the result by that slot, times the row's scale.
    pub adjoints: Columns,
    partials: [Vec<f32>; 2],
    /// Counted in simple operations on one row.
    pub work: u64,
}

#[derive(Clone)]
enum Step {
    Given,
    /// A range of the weights, of which the last is the offset.
    Sum(Range<usize>),
    Apply(Op, usize, usize),
}

#[derive(Clone, Copy)]
pub struct Weight {
    pub sum: usize,
    pub term: usize,
    pub value: f64,
}

/// What an operator takes on one row, in simple operations.
pub fn work_of(op: Op) -> u64 {
    match op {
        Op::Pow => 20,
        Op::Exp | Op::Log | Op::Sin | Op::Cos | Op::Tanh => 8,
        Op::Div | Op::Sqrt => 2,
        _ => 1,
    }
}

impl Program {
    /// Compiles and evaluates.
    pub fn load(&mut self, tree: &Tree, sample: &Sample) {
        self.steps.clear();
        self.moving.clear();
        self.weights.clear();
        self.free.clear();
        self.slots.clear();
        self.values.reset(sample.rows(), 0);
        self.push(Step::Given, false);
        self.values[ONES].fill(1.0);
        self.compile(tree, sample, &mut Vec::with_capacity(16));
    }

    pub fn root(&self) -> usize {
        self.slots[self.slots.len() - 1]
    }

    pub fn result(&self) -> &[f32] {
        &self.values[self.root()]
    }

    pub fn spend(&mut self, passes: u64) {
        self.work += passes * self.values[ONES].len() as u64 + CALL_WORK;
    }

    fn compile<'a>(
        &mut self,
        tree: &'a Tree,
        sample: &Sample,
        seen: &mut Vec<(&'a Tree, Range<usize>)>,
    ) -> usize {
        if let Some((_, sites)) = seen.iter().find(|(other, _)| *other == tree) {
            self.slots.extend_from_within(sites.clone());
            return self.root();
        }
        let first_site = self.slots.len();
        let parts: Vec<_> =
            tree.parts.iter().map(|(part, amount)| (self.compile(part, sample, seen), *amount)).collect();
        let slot = match tree.kind {
            Kind::Input(feature) => {
                let slot = self.push(Step::Given, false);
                self.values[slot].copy_from_slice(&sample.features[feature as usize]);
                slot
            }
            Kind::Sum { offset } => self.sum(&parts, offset),
            Kind::Call(op) => self.apply(op, parts[0].0, parts[parts.len() - 1].0),
            Kind::Product => {
                let above = self.multiply(&parts, 1.0).unwrap_or(ONES);
                self.multiply(&parts, -1.0).map_or(above, |below| self.apply(Op::Div, above, below))
            }
        };
        self.slots.push(slot);
        if !parts.is_empty() {
            seen.push((tree, first_site..self.slots.len()));
        }
        slot
    }

    fn sum(&mut self, terms: &[(usize, f64)], offset: f64) -> usize {
        let (sum, first, fitted) = (self.steps.len(), self.weights.len(), self.free.len());
        for &(term, value) in terms.iter().chain([&(ONES, offset)]) {
            if if term == ONES { value != 0.0 } else { !is_unit(value) } {
                self.free.push(self.weights.len());
            }
            self.weights.push(Weight { sum, term, value });
        }
        let moving = self.free.len() > fitted || terms.iter().any(|&(term, _)| self.moving[term]);
        self.push(Step::Sum(first..self.weights.len()), moving)
    }

    /// Multiplies the factors whose power has this sign.
    fn multiply(&mut self, factors: &[(usize, f64)], sign: f64) -> Option<usize> {
        let mut product = None;
        for &(mut factor, power) in factors {
            let mut power = (power * sign) as u32;
            while power > 0 {
                if power % 2 == 1 {
                    product = Some(product.map_or(factor, |product| self.apply(Op::Mul, product, factor)));
                }
                power /= 2;
                if power > 0 {
                    factor = self.apply(Op::Square, factor, factor);
                }
            }
        }
        product
    }

    fn apply(&mut self, op: Op, a: usize, b: usize) -> usize {
        self.push(Step::Apply(op, a, b), self.moving[a] || self.moving[b])
    }

    fn push(&mut self, step: Step, moving: bool) -> usize {
        self.steps.push(step);
        self.moving.push(moving);
        self.values.push();
        self.compute(self.steps.len() - 1);
        self.steps.len() - 1
    }

    /// Evaluates again, after the weights have changed.
    pub fn forward(&mut self) {
        for slot in 0..self.steps.len() {
            if self.moving[slot] {
                self.compute(slot);
            }
        }
    }

    fn compute(&mut self, slot: usize) {
        let (earlier, out) = self.values.split(slot);
        let passes = match self.steps[slot].clone() {
            Step::Given => 1,
            Step::Apply(op, a, b) => {
                op.values_f32(&earlier[a], &earlier[b], out);
                work_of(op)
            }
            Step::Sum(range) => {
                let (first, last) = (self.weights[range.start], self.weights[range.end - 1]);
                let offset = if range.len() == 1 { 0.0 } else { last.value as f32 };
                lanes::affine(out, first.value as f32, &earlier[first.term], offset);
                for weight in self.weights[range.start..range.end - 1].iter().skip(1) {
                    lanes::add_scaled(out, weight.value as f32, &earlier[weight.term]);
                }
                range.len() as u64
            }
        };
        self.spend(passes);
    }

    /// Fills the adjoints: all of them, or only those that the fitted constants need.
    pub fn backward(&mut self, scales: &[f32], all: bool) {
        let root = self.root();
        self.adjoints.reset(scales.len(), self.steps.len());
        let wanted = |moving: &[bool], slot: usize| slot != ONES && (all || moving[slot]);
        for slot in (0..root).filter(|&slot| wanted(&self.moving, slot)) {
            self.adjoints[slot].fill(0.0);
        }
        self.adjoints[root].copy_from_slice(scales);
        self.partials.iter_mut().for_each(|partial| partial.resize(scales.len(), 0.0));
        for slot in (0..=root).rev() {
            if !wanted(&self.moving, slot) {
                continue;
            }
            let mut passes = 1;
            match self.steps[slot].clone() {
                Step::Given => {}
                Step::Sum(range) => {
                    for weight in
                        self.weights[range].iter().filter(|weight| wanted(&self.moving, weight.term))
                    {
                        let (out, adjoint) = self.adjoints.pair(weight.term, slot);
                        lanes::add_scaled(out, weight.value as f32, adjoint);
                        passes += 1;
                    }
                }
                Step::Apply(op, a, b) => {
                    let [by_a, by_b] = &mut self.partials;
                    op.partials_f32(&self.values[a], &self.values[b], &self.values[slot], [by_a, by_b]);
                    for (operand, partial) in [a, b].into_iter().zip(&self.partials).take(op.arity()) {
                        if wanted(&self.moving, operand) {
                            let (out, adjoint) = self.adjoints.pair(operand, slot);
                            lanes::update(out, adjoint, partial, |out, adjoint, partial| {
                                out + adjoint * partial
                            });
                        }
                    }
                    passes += 2 + work_of(op);
                }
            }
            self.spend(passes);
        }
    }

    /// The weight that is the fitted constant of this index.
    pub fn constant(&self, index: usize) -> Weight {
        self.weights[self.free[index]]
    }

    pub fn constants(&self) -> Vec<f64> {
        self.free.iter().map(|&index| self.weights[index].value).collect()
    }

    /// Sets the fitted constants exactly, so one that is set to 0 or ±1 may become structure.
    pub fn set_constants(&mut self, constants: &[f64]) {
        for (&index, &value) in self.free.iter().zip(constants) {
            self.weights[index].value = value;
        }
    }

    /// Moves the fitted constants from `start` by `length` times `step`.
    pub fn shift_constants(&mut self, start: &[f64], step: &[f64], length: f64) {
        for ((&index, start), step) in self.free.iter().zip(start).zip(step) {
            self.weights[index].value = loose(start + length * step);
        }
    }

    /// Fills `out` with the derivative by a fitted constant, after [`Program::backward`].
    pub fn derivative(&self, index: usize, out: &mut [f32]) {
        let Weight { sum, term, .. } = self.constant(index);
        // A root's slope is infinite at 0, where such a row says nothing about the constant.
        lanes::update(out, &self.adjoints[sum], &self.values[term], |_, adjoint, term| {
            (adjoint * term) & (adjoint * term).abs().simd_lt(1e18)
        });
    }

    /// Writes the weights back into the tree that was loaded.
    pub fn store(&self, tree: &mut Tree) {
        let mut slots = self.slots.iter();
        tree.edit(&mut |node| {
            let step = slots.next().map(|&slot| &self.steps[slot]);
            if let (Kind::Sum { offset }, Some(Step::Sum(range))) = (&mut node.kind, step) {
                let weights = &self.weights[range.clone()];
                *offset = weights[weights.len() - 1].value;
                node.parts.iter_mut().zip(weights).for_each(|(part, weight)| part.1 = weight.value);
            }
        });
    }
}
