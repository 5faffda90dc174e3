//! Says which trees are allowed and what they cost, and turns them into the user's formulas and back.

use super::constraints::Constraints;
use super::prior::Prior;
use super::tree::{Grammar, Token, Tree};
use super::units::Units;
use crate::formula::{Expr, Input};

pub struct Rules {
    pub grammar: Grammar,
    pub max_cost: usize,
    pub classes: bool,
    /// By feature.
    pub inputs: Vec<Input>,
    pub units: Units,
    pub prior: Prior,
    pub constraints: Option<Constraints>,
}

#[derive(Clone, Copy)]
pub struct Appraisal {
    pub cost: usize,
    /// The nats that the [`Prior`] holds against its form, beyond those that its cost stands for.
    pub surprise: f64,
}

impl Rules {
    /// Nothing, if the tree needs an operator that isn't allowed.
    pub fn appraise(&self, tree: &Tree) -> Option<Appraisal> {
        let mut appraisal = Appraisal { cost: 0, surprise: self.prior.omissions(tree) };
        let mut writable = true;
        let mut count = |token| match token {
            Token::Apply(op) => {
                appraisal.cost += self.grammar.costs[op as usize];
                appraisal.surprise += self.prior.surprise(op);
                writable &= self.grammar.has(op);
            }
            Token::Constant(value) => {
                appraisal.cost += 1;
                writable &= f64::is_finite(value);
            }
            Token::Input(_) => appraisal.cost += 1,
        };
        if self.classes {
            self.grammar.spell(&tree.clone().boundary(), &mut count);
        } else {
            self.grammar.spell(tree, &mut count);
        }
        writable.then_some(appraisal)
    }

    /// What a fitted tree's constants take off its appraised surprise.
    pub fn relief(&self, tree: &Tree) -> f64 {
        if self.classes { 0.0 } else { self.prior.plain_angles(tree, &self.grammar) }
    }

    /// Whether the tree is proved to agree with all that is known.
    pub fn permit(&self, tree: &Tree) -> bool {
        self.constraints.as_ref().is_none_or(|constraints| constraints.permit(&self.write(tree)))
    }

    /// The formula that the user sees.
    pub fn write(&self, tree: &Tree) -> Expr {
        let tree = self.units.outward(tree.clone());
        self.grammar.write(&if self.classes { tree.boundary() } else { tree }, &self.inputs)
    }

    /// The tree of a formula, in the search's units, unless it uses something that is no feature.
    pub fn read(&self, expr: &Expr) -> Option<Tree> {
        Tree::read(expr, &self.inputs).map(|tree| self.units.inward(tree))
    }
}
