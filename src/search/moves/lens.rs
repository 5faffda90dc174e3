//! Predicts, without fitting, how much a new term at one site of a tree would lower the loss.
//!
//! To first order, adding c·t to a subtree adds c·g·t to the result, where g is the subtree's adjoint. The
//! gain is that of regressing the residual on g·t beside the derivatives by the tree's other constants, so
//! that those may adjust. With the derivatives made orthonormal once, a term takes a few dot products.

use crate::search::fitting::lanes::{self, Columns};

/// A column with less than this share of its square outside the basis is taken to lie within it.
const INDEPENDENT: f32 = 2e-6;

#[derive(Default)]
pub struct Lens {
    /// The orthonormal basis, then what it leaves of the goal, then room for one direction.
    columns: Columns,
    /// By basis column: the caller's tag, and its original's parts along the basis up to itself.
    origins: Vec<(usize, Vec<f32>)>,
    /// The goal's parts along the basis.
    goal: Vec<f32>,
    /// What a term is multiplied by to give its effect.
    pub gains: Vec<f32>,
    products: Vec<f32>,
}

impl Lens {
    pub fn reset(&mut self, rows: usize) {
        self.columns.reset(rows, 0);
        self.gains.resize(rows, 0.0);
        self.origins.clear();
    }

    pub fn width(&self) -> usize {
        self.origins.len()
    }

    /// Lets a constant adjust, whose derivative `fill` provides.
    pub fn allow(&mut self, tag: usize, fill: impl FnOnce(&mut [f32])) {
        let (square, mut parts) = self.push_orthogonal(fill);
        let column = &mut self.columns[self.origins.len()];
        let left = lanes::dot(column, column);
        if left > 0.01 * INDEPENDENT * square && left.is_finite() && left > 1e-30 {
            lanes::scale(column, 1.0 / left.sqrt());
            parts.push(left.sqrt());
            self.origins.push((tag, parts));
        } else {
            self.columns.truncate(self.origins.len());
        }
    }

    /// Sets what the terms should explain. No more constants may be allowed after this.
    pub fn aim(&mut self, fill: impl FnOnce(&mut [f32])) {
        self.goal = self.push_orthogonal(fill).1;
        self.columns.push();
        self.products.resize(self.width() + 2, 0.0);
    }

    /// What the adjusting constants leave unexplained.
    pub fn residuals(&self) -> &[f32] {
        &self.columns[self.width()]
    }

    /// Returns the new column's square and its parts along the basis, which are taken out of it.
    fn push_orthogonal(&mut self, fill: impl FnOnce(&mut [f32])) -> (f32, Vec<f32>) {
        let (basis, column) = self.columns.push();
        fill(column);
        let square = lanes::dot(column, column);
        let mut parts = Vec::with_capacity(self.origins.len() + 1);
        for index in 0..self.origins.len() {
            parts.push(lanes::dot(column, &basis[index]));
            lanes::add_scaled(column, -parts[index], &basis[index]);
        }
        (square, parts)
    }

    /// The fall in the loss that this term would bring, and its weight.
    pub fn gain(&mut self, term: &[f32]) -> (f32, f32) {
        let width = self.width();
        lanes::multiply(&mut self.columns[width + 1], &self.gains, term);
        lanes::dots(&self.columns[width + 1], self.columns.from(0), &mut self.products);
        let (along, square) = (self.products[width], self.products[width + 1]);
        let left = square - self.products[..width].iter().map(|part| part * part).sum::<f32>();
        if left > INDEPENDENT * square && square.is_finite() && square > 1e-30 {
            // The margin keeps rounding errors from flattering a term that is nearly in the basis.
            let weight = along / (left + 0.25 * INDEPENDENT * square);
            (weight * along, weight)
        } else {
            (0.0, 0.0)
        }
    }

    /// The term's weight, and the change in each adjusting constant by its tag.
    pub fn solve(&mut self, term: &[f32]) -> (f64, Vec<(usize, f64)>) {
        let weight = f64::from(self.gain(term).1);
        let left = |(&goal, &part): (&f32, &f32)| f64::from(goal) - weight * f64::from(part);
        let mut left: Vec<_> = self.goal.iter().zip(&self.products).map(left).collect();
        let mut changes = Vec::with_capacity(self.width());
        for (index, (tag, parts)) in self.origins.iter().enumerate().rev() {
            let change = left[index] / f64::from(parts[index]);
            left.iter_mut().zip(parts).for_each(|(left, &part)| *left -= change * f64::from(part));
            changes.push((*tag, change));
        }
        (weight, changes)
    }
}
