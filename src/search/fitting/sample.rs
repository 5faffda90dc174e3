//! The rows that candidates are fitted to, in single precision, and the loss on them.
//!
//! Invariant: columns are padded to whole lanes with copies of the first row, whose weight is 0.

use super::lanes::{self, Columns, LANES};
use crate::formula::Op;

/// The share of a target's square that single precision can't resolve.
const RESOLUTION: f64 = 1e-10;

/// A fit this many nats from the floor is exact but for rounding.
const ROUNDING_NATS: f64 = 20.0;
const ROWS_PER_CONSTANT: f64 = 0.7;
const ROWS_PER_NODE: f64 = 0.05;
/// For classes, the price of the mean squared margin. It keeps a fit finite where the classes separate,
/// and favors the formula that separates them widely.
const RIDGE: f32 = 0.003;

#[derive(Clone)]
pub struct Sample {
    /// How many rows there are before padding.
    pub count: usize,
    pub features: Columns,
    /// +1 or −1 for classes.
    pub target: Vec<f32>,
    pub weights: Vec<f32>,
    pub classes: bool,
    /// The loss of the best constant.
    pub null_loss: f64,
    /// The best constant.
    pub center: f64,
    /// A numeric fit with this loss or less is exact.
    pub floor: f64,
}

/// Per-row quantities that make the loss locally a sum of squares: Σ (residual − scale·change)².
#[derive(Default)]
pub struct Linearized {
    pub scales: Vec<f32>,
    pub residuals: Vec<f32>,
    scratch: Vec<f32>,
}

impl Sample {
    /// `features` must be padded already.
    pub fn new(features: Columns, mut target: Vec<f32>, mut weights: Vec<f32>, classes: bool) -> Self {
        let count = target.len();
        let mean_weight = weights.iter().sum::<f32>() / count as f32;
        lanes::scale(&mut weights, 1.0 / mean_weight);
        target.resize(count.next_multiple_of(LANES), target[0]);
        weights.resize(target.len(), 0.0);
        let total = |of: &dyn Fn(f64) -> f64| -> f64 {
            target.iter().zip(&weights).map(|(&y, &weight)| f64::from(weight) * of(y.into())).sum()
        };
        let mean = total(&|y| y) / count as f64;
        let (center, null_loss) = if classes {
            let mean = mean.clamp(-0.9999, 0.9999);
            (libm::log((1.0 + mean) / (1.0 - mean)), total(&|y| -2.0 * libm::log((1.0 + y * mean) / 2.0)))
        } else {
            (mean, total(&|y| (y - mean) * (y - mean)).max(1e-30))
        };
        let floor = RESOLUTION * total(&|y| y * y).clamp(null_loss, 30.0 * null_loss);
        Self { count, features, target, weights, classes, null_loss, center, floor }
    }

    /// The number of rows after padding.
    pub fn rows(&self) -> usize {
        self.target.len()
    }

    /// Lays out `width` features of `count` rows, given the value of a feature on a row.
    pub fn columns(width: usize, count: usize, value: impl Fn(usize, usize) -> f32) -> Columns {
        let mut columns = Columns::default();
        columns.reset(count.next_multiple_of(LANES), width);
        for feature in 0..width {
            let cells = columns[feature].iter_mut().enumerate();
            cells.for_each(|(row, cell)| *cell = value(feature, if row < count { row } else { 0 }));
        }
        columns
    }

    pub fn take(&self, rows: &[usize]) -> Self {
        let features =
            Self::columns(self.features.count(), rows.len(), |at, row| self.features[at][rows[row]]);
        let take = |column: &[f32]| rows.iter().map(|&row| column[row]).collect();
        Self::new(features, take(&self.target), take(&self.weights), self.classes)
    }

    /// The same rows with other weights, one for each row before padding.
    pub fn weighted(&self, weights: Vec<f32>) -> Self {
        Self::new(self.features.clone(), self.target[..self.count].to_vec(), weights, self.classes)
    }

    /// A loss as a negative log likelihood, relative to that of the best constant.
    pub fn nats(&self, loss: f64) -> f64 {
        if self.classes {
            (loss - self.null_loss) / 2.0
        } else if loss.is_nan() {
            f64::INFINITY
        } else {
            self.count as f64 / 2.0 * libm::log(loss.max(self.floor) / self.null_loss)
        }
    }

    /// How much of a concern noise is for a misfit in nats: 1 for errors of 3% or more, and 0 below 1%. It
    /// fades, as a sudden end would reward whatever fits just enough noise to get past it.
    pub fn noisiness(&self, misfit: f64) -> f64 {
        if self.classes { 1.0 } else { (misfit / self.count as f64 + 4.5).clamp(0.0, 1.0) }
    }

    /// The nats of a numeric fit that its own freedom may account for. Each constant can put about one row right,
    /// and the other nodes a little. With few rows, a long formula would otherwise win by threading them all.
    pub fn bought_nats(&self, misfit: f64, constants: usize, cost: usize) -> f64 {
        if self.classes || (self.is_exact(misfit) && 3 * constants <= self.count) {
            return 0.0;
        }
        let rows_bought = ROWS_PER_CONSTANT * constants as f64 + ROWS_PER_NODE * cost as f64;
        rows_bought * ((-misfit).max(0.0) + rows_bought) / self.count as f64
    }

    pub fn is_exact(&self, misfit: f64) -> bool {
        !self.classes && misfit < self.nats(self.floor) + ROUNDING_NATS
    }

    /// The squared error, or the logistic deviance, of these values. It is infinite if any of them is
    /// undefined.
    pub fn loss(&self, values: &[f32], at: &mut Linearized) -> f64 {
        let Linearized { scales, residuals, scratch } = at;
        for column in [&mut *scales, residuals, scratch] {
            column.resize(self.rows(), 0.0);
        }
        let loss = if self.classes {
            self.deviance(values, at)
        } else {
            lanes::update(scales, &self.weights, values, |_, weight, _| weight.sqrt());
            lanes::update(residuals, &self.target, values, |_, y, value| y - value);
            lanes::update(residuals, scales, scales, |error, scale, _| error * scale);
            lanes::dot(residuals, residuals)
        };
        if loss.is_finite() { loss.into() } else { f64::INFINITY }
    }

    fn deviance(&self, values: &[f32], at: &mut Linearized) -> f32 {
        let Linearized { scales, residuals, scratch } = at;
        let ridge = 2.0 * RIDGE / self.count as f32;
        // With margin m and e = exp(−|m|), the loss is log(1 + e) + max(−m, 0), which can't overflow.
        lanes::update(scratch, values, values, |_, value, _| (-value.abs()).fast_max((-30.0).into()));
        Op::Exp.values_f32(scratch, scratch, scales);
        lanes::update(scales, values, values, |e, _, _| e + 1.0);
        Op::Log.values_f32(scales, scales, scratch);
        lanes::update(scratch, values, &self.target, |log, value, y| {
            2.0 * log + (value.abs() - y * value) + ridge * value * value
        });
        let loss = lanes::dot(scratch, &self.weights);
        // The chance given to the wrong class.
        lanes::multiply(residuals, values, &self.target);
        lanes::update(residuals, scales, scales, |margin, sum, _| {
            margin.simd_lt(wide::f32x8::ZERO).select(1.0.into(), sum - 1.0) / sum
        });
        // The curvature is raised on rows that are far wrong, where Newton's step would be wild.
        lanes::update(scales, residuals, residuals, |_, wrong, _| {
            (wrong * (1.05 - wrong) + ridge + 1e-9).sqrt()
        });
        lanes::update(residuals, &self.target, values, |wrong, y, value| y * wrong - ridge * value);
        lanes::update(residuals, scales, &self.weights, |slope, scale, weight| slope / scale * weight.sqrt());
        lanes::update(scales, &self.weights, values, |scale, weight, _| scale * weight.sqrt());
        loss
    }

    /// The weight of the rows whose class these log odds get wrong, or right only by a rounding error.
    pub fn errors(&self, values: &[f32]) -> f64 {
        let rows = values.iter().zip(&self.target).zip(&self.weights);
        let wrong = rows.map(|((&value, &y), &weight)| if value * y > 1e-4 { 0.0 } else { weight });
        wrong.map(f64::from).sum()
    }
}
