//! Predicts what it costs to pin a fitted constant, if the others may make up for it.
//!
//! Near a fit the loss is a quadratic bowl, so the answer needs no pass over the rows.

use super::{Fitter, LEAST_DAMPING};
use nalgebra::DMatrix;

#[derive(Clone)]
pub struct Bowl {
    pub constants: Vec<f64>,
    covariance: DMatrix<f64>,
}

/// The demand that a constant equal `value`, or `value` times another constant.
#[derive(Clone, Copy)]
pub struct Pin {
    pub constant: usize,
    pub value: f64,
    pub times: Option<usize>,
}

impl Fitter {
    /// The bowl around the loaded tree's constants, if it has any.
    pub fn bowl(&mut self) -> Option<Bowl> {
        let last = self.program.free.len().checked_sub(1).filter(|_| self.loss.is_finite())?;
        let normal = self.normal();
        let mut covariance = normal.damped(|_| LEAST_DAMPING)?.inverse();
        // Undoes the centering, on the rows and then on the columns.
        for _ in 0..2 {
            for column in 0..=last {
                covariance[(last, column)] -= covariance.column(column).dot(&normal.centers);
            }
            covariance.transpose_mut();
        }
        self.program.work += 2000 + 20 * (last as u64 + 1).pow(3);
        Some(Bowl { constants: self.program.constants(), covariance })
    }
}

impl Bowl {
    pub fn new(constants: Vec<f64>, covariance: DMatrix<f64>) -> Self {
        Self { constants, covariance }
    }

    /// How the constant of this index varies with the pinned quantity.
    fn link(&self, pin: Pin, index: usize) -> f64 {
        let other = pin.times.map_or(0.0, |other| pin.value * self.covariance[(index, other)]);
        self.covariance[(index, pin.constant)] - other
    }

    fn variance(&self, pin: Pin) -> f64 {
        let other = pin.times.map_or(0.0, |other| pin.value * self.link(pin, other));
        (self.link(pin, pin.constant) - other).max(1e-300)
    }

    fn goal(&self, pin: Pin) -> f64 {
        pin.value * pin.times.map_or(1.0, |other| self.constants[other])
    }

    /// The rise in the loss.
    pub fn price(&self, pin: Pin) -> f64 {
        let gap = self.constants[pin.constant] - self.goal(pin);
        gap * gap / self.variance(pin)
    }

    pub fn impose(&mut self, pin: Pin) {
        let (gap, variance) = (self.constants[pin.constant] - self.goal(pin), self.variance(pin));
        let links: Vec<_> = (0..self.constants.len()).map(|index| self.link(pin, index)).collect();
        for (row, link) in links.iter().enumerate() {
            self.constants[row] -= link * gap / variance;
            for (column, other) in links.iter().enumerate() {
                self.covariance[(row, column)] -= link * other / variance;
            }
        }
        self.constants[pin.constant] = self.goal(pin);
        if pin.times.is_none() {
            self.covariance.row_mut(pin.constant).fill(0.0);
            self.covariance.column_mut(pin.constant).fill(0.0);
        }
    }

    /// A direction along which the loss rises slowly, mixed from one random number for each constant.
    pub fn direction(&self, mut random: impl FnMut() -> f64) -> Vec<f64> {
        let count = self.constants.len();
        let mut direction = vec![0.0; count];
        for column in 0..count {
            let share = random() / self.covariance[(column, column)].sqrt();
            (0..count).for_each(|row| direction[row] += share * self.covariance[(row, column)]);
        }
        direction
    }
}
