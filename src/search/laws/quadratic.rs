//! Tests whether a target is a quadratic in the inputs, by fitting the whole of one.
//!
//! A squared distance has a dozen terms that nearly cancel. No few of them look like the target, so a search
//! that picks terms one by one never starts on it.

use crate::formula::Op;
use crate::search::fitting::Sample;
use crate::search::tree::Tree;
use nalgebra::{DMatrix, DVector};

const MOST_INPUTS: usize = 12;
/// The relative error that single precision leaves, and the part below which a term is that error's work.
const EXACT: f64 = 1e-5;
const NEGLIGIBLE: f64 = 1e-4;

/// A symmetric matrix of the weights of the products of two factors. The factors are the inputs, and then 1.
struct Form {
    weights: DMatrix<f64>,
    /// A weight is negligible if it is smaller than this.
    floors: DMatrix<f64>,
}

/// The quadratic that the target equals, if there is one.
pub fn exact_quadratic(sample: &Sample, work: &mut u64) -> Option<Tree> {
    let form = Form::fit(sample, work)?;
    let spellings = [form.terms(), form.squares()].map(|terms| Tree::sum(terms, 0.0).tidy());
    spellings.into_iter().min_by_key(|tree| tree.nodes().len())
}

impl Form {
    fn fit(sample: &Sample, work: &mut u64) -> Option<Self> {
        let width = sample.features.count();
        let pairs: Vec<_> = pairs(width + 1).collect();
        let rows = Some(2 * pairs.len() + 10).filter(|&rows| width <= MOST_INPUTS && rows <= sample.count)?;
        let factor =
            |at: usize, row: usize| if at == width { 1.0 } else { f64::from(sample.features[at][row]) };
        // Each row is divided by its target, as rounding is relative.
        let design = DMatrix::from_fn(rows, pairs.len(), |row, term| {
            factor(pairs[term].0, row) * factor(pairs[term].1, row) / f64::from(sample.target[row])
        });
        *work += (rows * pairs.len() * (pairs.len() + 20)) as u64;
        let (ones, gram) = (DVector::repeat(rows, 1.0), design.tr_mul(&design));
        let weights = gram.clone().cholesky()?.solve(&design.tr_mul(&ones));
        let matrix = |value: &dyn Fn(usize) -> f64| {
            DMatrix::from_fn(width + 1, width + 1, |a, b| {
                value(a.max(b) * (a.max(b) + 1) / 2 + a.min(b)) / if a == b { 1.0 } else { 2.0 }
            })
        };
        ((&design * &weights - &ones).norm() < EXACT * ones.norm()).then(|| Self {
            weights: matrix(&|term| weights[term]),
            floors: matrix(&|term| NEGLIGIBLE * ones.norm() / gram[(term, term)].sqrt()),
        })
    }

    fn size(&self) -> usize {
        self.weights.nrows()
    }

    fn counts(&self, pair: (usize, usize)) -> bool {
        self.weights[pair].abs() > self.floors[pair]
    }

    fn factor(&self, at: usize) -> Tree {
        if at + 1 == self.size() { Tree::constant(1.0) } else { Tree::input(at) }
    }

    fn terms(&self) -> Vec<(Tree, f64)> {
        let term = |(a, b)| {
            (
                self.factor(a).join(Op::Mul, self.factor(b)),
                self.weights[(a, b)] * if a == b { 1.0 } else { 2.0 },
            )
        };
        pairs(self.size()).filter(|&pair| self.counts(pair)).map(term).collect()
    }

    /// Completes the square in one input after another.
    fn squares(mut self) -> Vec<(Tree, f64)> {
        let mut squares = Vec::new();
        for pivot in 0..self.size() - 1 {
            if !self.counts((pivot, pivot)) {
                continue;
            }
            let weight = self.weights[(pivot, pivot)];
            let members = (0..self.size()).filter(|&other| self.counts((pivot, other)));
            let line: Vec<_> = members.map(|other| (other, self.weights[(pivot, other)] / weight)).collect();
            for (a, first) in &line {
                line.iter().for_each(|(b, second)| self.weights[(*a, *b)] -= weight * first * second);
            }
            let parts = line.into_iter().map(|(other, share)| (self.factor(other), share));
            squares.push((Tree::sum(parts.collect(), 0.0).power(2.0), weight));
        }
        [squares, self.terms()].concat()
    }
}

/// Each pair once, with the larger first.
pub fn pairs(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|a| (0..=a).map(move |b| (a, b)))
}
