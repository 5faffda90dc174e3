//! Measures by how much a fit's loss flatters it, beside what new rows would show.

use super::{Fitter, LEAST_DAMPING, Sample, lanes};
use wide::f32x8;

const MOST_OPTIMISM: f64 = 60.0;
/// Residuals' mean size over their root mean square. Above the second, normal noise explains them better
/// than Laplace's does, and to charge more would favor a wrong formula for its uneven errors.
const HEAVY_TAILS: f64 = 0.6;
const LIGHT_TAILS: f64 = 0.76;

impl Fitter {
    /// The nats by which the loaded fit flatters itself by leaning on few rows.
    ///
    /// A row's leverage h is how far the fit follows that row's own target. Left out, the row's residual
    /// would grow by 1/(1 − h). Each constant is expected to cost some of that, and is paid for elsewhere.
    pub fn optimism(&mut self, sample: &Sample) -> f64 {
        let count = self.program.free.len();
        let Some(gram) = (count > 0).then(|| self.normal().damped(|_| LEAST_DAMPING)).flatten() else {
            return 0.0;
        };
        let (lower, mut leverages) = (gram.l_dirty(), vec![0.0; sample.rows()]);
        for row in 0..count {
            let (earlier, column) = self.jacobian.split(row);
            (0..row)
                .for_each(|index| lanes::add_scaled(column, -lower[(row, index)] as f32, &earlier[index]));
            lanes::scale(column, (1.0 / lower[(row, row)]) as f32);
            lanes::update(&mut leverages, column, column, |sum, part, _| sum + part * part);
        }
        self.program.spend((count * (count + 5) / 2 + 8) as u64);
        let mut odds = leverages.clone();
        lanes::update(&mut odds, &leverages, &leverages, |_, h, _| h / (1.0 - h).fast_max(0.02.into()));
        let reliance = f64::from(lanes::dot(&odds, &leverages));
        lanes::update(&mut odds, &self.linearized.residuals, &leverages, |odds, residual, _| {
            residual * odds * (1.0 + odds)
        });
        let left_out = f64::from(lanes::dot(&odds, &self.linearized.residuals)) / self.variance(sample);
        let nats = 1.5 * (left_out - 0.7 * count as f64).max(0.0) + 2.0 * reliance;
        nats.min(MOST_OPTIMISM)
    }

    /// The nats that the loaded fit owes to a few outliers, which squared error rewards it for following.
    ///
    /// This moves the measure halfway to the absolute error, which doesn't, by charging for residuals whose
    /// mean size is large for their root mean square.
    pub fn outlier_gain(&mut self, sample: &Sample) -> f64 {
        if sample.classes {
            return 0.0;
        }
        self.jacobian.reset(sample.rows(), 1);
        let (residuals, signs) = (&self.linearized.residuals, &mut self.jacobian[0]);
        lanes::update(signs, residuals, residuals, |_, residual, _| f32x8::ONE.copysign(residual));
        let mean_size = f64::from(lanes::dot(signs, residuals)) / sample.count as f64;
        let ratio = (mean_size / self.variance(sample).sqrt()).clamp(HEAVY_TAILS, LIGHT_TAILS);
        sample.count as f64 / 2.0 * libm::log(ratio / HEAVY_TAILS)
    }

    fn variance(&self, sample: &Sample) -> f64 {
        if sample.classes { 1.0 } else { self.loss.max(sample.floor) / sample.count as f64 }
    }
}
