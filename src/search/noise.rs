//! Notices noise that grows with the target, as most instruments' does, and weights the rows for it.
//!
//! With even weights the few largest rows would decide the fit, and a long formula could learn their noise.
//! The noise's variance is taken to be in proportion to floor² + value², where the value is that of the best
//! formula so far. Weights from the target itself would favor the rows whose noise happens to shrink it.

use super::fitting::{Fitter, Sample, lanes::Spread};
use super::front::Front;
use super::problem::Problem;

/// The floors that are tried, as shares of the largest value.
const FLOORS: [f64; 7] = [0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4];
/// The nats that uneven weights must save, in all and on each row. R² counts all rows alike, so only a
/// flagrant case is worth departing from it.
const EVIDENCE: [f64; 2] = [5.0, 0.2];
/// The same for any change of the weights, since that sets the islands back.
const CHANGE: [f64; 2] = [3.0, 0.05];
/// The share of the target's variance that a formula may leave, for its errors to be taken as noise.
const MOST_UNEXPLAINED: f64 = 0.1;
pub const RELATIVE_NOTE: &str = "The errors grow with the target, so formulas were fitted to their relative errors. R² still counts all rows alike.";

impl Problem<'_> {
    /// Gives the sample the weights that suit the errors of the front's best tree. Returns whether they changed.
    pub fn reweigh(&mut self, front: &Front, fitter: &mut Fitter) -> bool {
        let (sample, count) = (&self.sample, self.sample.count);
        let best = front.best(self.price()).filter(|best| !sample.classes && !sample.is_exact(best.misfit));
        let Some(best) = best else { return false };
        fitter.load(&best.tree, sample);
        let values = &fitter.program.result()[..count];
        let errors: Vec<_> =
            values.iter().zip(&sample.target).map(|(value, y)| f64::from(y - value)).collect();
        let deviation = f64::from(Spread::of(&sample.target).deviation);
        let unexplained =
            errors.iter().map(|error| error * error).sum::<f64>() / (count as f64 * deviation * deviation);

        let charge = |[fixed, each]: [f64; 2]| fixed + each * count as f64;
        let nats = |weights: &[f32], is_relative: bool| {
            improbability(&errors, weights) + if is_relative { charge(EVIDENCE) } else { 0.0 }
        };
        let floors = FLOORS.iter().filter(|_| self.is_relative || unexplained < MOST_UNEXPLAINED);
        let relative = floors.map(|&floor| (relative_weights(values, floor), true));
        let mut least = nats(&sample.weights, self.is_relative) - charge(CHANGE);
        let mut chosen: Option<(Sample, bool)> = None;
        for (weights, is_relative) in relative.chain([(vec![1.0; count], false)]) {
            let nats = nats(&weights, is_relative);
            if nats < least {
                (least, chosen) = (nats, Some((sample.weighted(weights), is_relative)));
            }
        }
        chosen.map(|chosen| (self.sample, self.is_relative) = chosen).is_some()
    }
}

fn relative_weights(values: &[f32], floor: f64) -> Vec<f32> {
    let floor = floor * f64::from(values.iter().fold(0.0, |most: f32, value| most.max(value.abs())));
    values
        .iter()
        .map(|&value| f64::from(value) / floor)
        .map(|size| (1.0 / (1.0 + size * size)) as f32)
        .collect()
}

/// The negative log likelihood of normal errors whose variances are in proportion to 1/weight.
fn improbability(errors: &[f64], weights: &[f32]) -> f64 {
    let (mut squares, mut logs) = (0.0, 0.0);
    for (error, &weight) in errors.iter().zip(weights) {
        squares += f64::from(weight) * error * error;
        logs += libm::log(weight.into());
    }
    (errors.len() as f64 * libm::log(squares) - logs) / 2.0
}
