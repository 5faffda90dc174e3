//! Iteratively reweighted least squares: toward a logistic regression for two classes, and otherwise toward a
//! fit that wild rows can't pull about.

use super::link::Kind;
use super::pursuit::Pursuit;
use super::regression::Regression;
use crate::slopes::auto::algebra::{dot, product};
use crate::table::order::quantile;

/// The farthest that one step asks a row's log odds to move.
const LONGEST_STEP: f64 = 8.0;
/// A miss is wild if it is this many times the size that nine in ten are within.
const WILD: f64 = 2.5;
const COLUMNS_AT_ONCE: usize = 8;

impl Pursuit<'_> {
    /// Takes `steps` steps, or over twice as many for two classes, as their fit settles more slowly.
    pub async fn reweigh(&mut self, steps: usize) {
        let is_odds = self.link.kind == Kind::Odds;
        for _ in 0..if is_odds { 2 * steps + 1 } else { steps } {
            let (roots, working) = if is_odds { self.logistic_step() } else { self.robust_step() };
            if !is_odds && *roots == *self.roots {
                return;
            }
            self.regression = Regression::new(product(&roots, &working));
            self.roots = roots.into();
            for terms in self.terms.chunks(COLUMNS_AT_ONCE) {
                let columns = terms.iter().map(|term| self.column(&term.units)).collect();
                self.regression.extend(self.crew, columns).await;
            }
            self.regression.solve();
        }
    }

    /// The square roots of the rows' weights, and the values to fit.
    fn logistic_step(&self) -> (Vec<f64>, Vec<f64>) {
        // A doubt of one row in all keeps the odds finite where the classes don't overlap.
        let doubt = 0.5 / self.sample.len() as f64;
        let step = |(sum, response): (f64, &f64)| {
            let (predicted, rate) = self.link.predict(sum);
            let miss = doubt + response * (1.0 - 2.0 * doubt) - predicted;
            let weight = rate.max(miss.abs() / LONGEST_STEP).max(1e-6);
            (weight.sqrt(), sum + miss / weight)
        };
        self.sums().into_iter().zip(&*self.responses).map(step).unzip()
    }

    /// The same for numbers.
    fn robust_step(&self) -> (Vec<f64>, Vec<f64>) {
        let rows = self.sums().into_iter().zip(&*self.responses);
        let misses: Vec<_> = rows.map(|(sum, response)| (response - sum).abs()).collect();
        let typical = (dot(&misses, &misses) / misses.len() as f64).sqrt();
        let wild = (WILD * quantile(&misses, 0.9)).max(1e-3 * typical.min(1.0)).max(1e-6);
        (misses.iter().map(|miss| (wild / miss).min(1.0)).collect(), self.responses.to_vec())
    }
}
