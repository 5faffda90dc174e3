//! Builds candidate terms out of each other, by value. Only the few that score well ever become trees.

use crate::formula::Op;
use crate::search::fitting::lanes::{self, Columns, Spread};
use crate::search::fitting::{CALL_WORK, work_of};
use crate::search::tree::{Grammar, Tree, is_unit};
use std::borrow::Cow;

/// A term's place in the pool.
pub type Term = usize;

pub struct Pool<'a> {
    pub grammar: &'a Grammar,
    pub values: Columns,
    /// Each with roughly its size.
    recipes: Vec<(Recipe<'a>, usize)>,
    pub work: u64,
}

enum Recipe<'a> {
    Input(usize),
    Given(Cow<'a, Tree>),
    Affine(Term, f32, f32),
    Apply(Op, Term, Term),
    Power(Term, i32),
    Decay(Term),
}

impl<'a> Pool<'a> {
    pub fn new(grammar: &'a Grammar, mut values: Columns, rows: usize) -> Self {
        values.reset(rows, 0);
        Self { grammar, values, recipes: Vec::with_capacity(128), work: 0 }
    }

    pub fn count(&self) -> usize {
        self.recipes.len()
    }

    /// Forgets the terms from this one on.
    pub fn truncate(&mut self, count: usize) {
        self.recipes.truncate(count);
        self.values.truncate(count);
    }

    pub fn size(&self, term: Term) -> usize {
        self.recipes[term].1
    }

    pub fn spend(&mut self, passes: u64) {
        self.work += passes * self.values[0].len() as u64 + CALL_WORK;
    }

    fn note(&mut self, recipe: Recipe<'a>, size: usize, passes: u64) -> Term {
        self.recipes.push((recipe, size));
        self.spend(passes);
        self.recipes.len() - 1
    }

    pub fn input(&mut self, feature: usize, values: &[f32]) -> Term {
        self.values.push().1.copy_from_slice(values);
        self.note(Recipe::Input(feature), 1, 1)
    }

    pub fn given(&mut self, tree: Cow<'a, Tree>, size: usize, values: &[f32]) -> Term {
        self.values.push().1.copy_from_slice(values);
        self.note(Recipe::Given(tree), size, 1)
    }

    pub fn affine(&mut self, a: Term, weight: f32, offset: f32) -> Term {
        let (earlier, out) = self.values.push();
        lanes::affine(out, weight, &earlier[a], offset);
        let size = self.size(a) + 2 * (usize::from(!is_unit(weight.into())) + usize::from(offset != 0.0));
        self.note(Recipe::Affine(a, weight, offset), size, 1)
    }

    pub fn join(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        self.grammar.can_write(op).then(|| {
            let (earlier, out) = self.values.push();
            op.values_f32(&earlier[a], &earlier[b], out);
            let size = 1 + self.size(a) + (op.arity() - 1) * self.size(b);
            self.note(Recipe::Apply(op, a, b), size, work_of(op))
        })
    }

    pub fn call(&mut self, op: Op, a: Term) -> Option<Term> {
        self.join(op, a, a)
    }

    pub fn power(&mut self, a: Term, power: i32) -> Option<Term> {
        let writable =
            (power > 0 || self.grammar.has(Op::Div)) && (power == -1 || self.grammar.can_write(Op::Square));
        writable.then(|| {
            let (earlier, out) = self.values.push();
            lanes::update(out, &earlier[a], &earlier[a], |_, a, _| {
                let raised = (1..power.abs()).fold(a, |raised, _| raised * a);
                if power < 0 { 1.0 / raised } else { raised }
            });
            self.note(Recipe::Power(a, power), self.size(a) + power.unsigned_abs() as usize - 1, 3)
        })
    }

    /// exp(−a)
    pub fn decay(&mut self, a: Term) -> Option<Term> {
        let term = self.call(Op::Exp, a)?;
        self.values[term].iter_mut().for_each(|value| *value = 1.0 / *value);
        self.recipes[term].0 = Recipe::Decay(a);
        Some(term)
    }

    /// Nothing, if the term is constant or undefined somewhere.
    pub fn spread(&mut self, a: Term) -> Option<Spread> {
        self.spend(3);
        Some(Spread::of(&self.values[a])).filter(Spread::varies)
    }

    pub fn tree(&self, term: Term) -> Tree {
        match self.recipes[term].0 {
            Recipe::Input(feature) => Tree::input(feature),
            Recipe::Given(ref tree) => tree.as_ref().clone(),
            Recipe::Affine(a, weight, offset) => self.tree(a).affine(weight.into(), offset.into()),
            Recipe::Apply(op, a, _) if op.arity() == 1 => self.tree(a).call(op),
            Recipe::Apply(op, a, b) => self.tree(a).join(op, self.tree(b)),
            Recipe::Power(a, power) => self.tree(a).power(power.into()),
            Recipe::Decay(a) => self.tree(a).call(Op::Neg).call(Op::Exp),
        }
    }
}
