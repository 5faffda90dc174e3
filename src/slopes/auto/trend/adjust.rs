//! Moves, stretches and turns the factors that the search placed only roughly.

use super::factor::{Factor, Shape};
use super::pursuit::{Pursuit, Unit};
use crate::slopes::auto::algebra::{add_scaled, product};
use std::rc::Rc;

/// The evidence that one more input needs to join a factor's line.
const TURNING_PRICE: f64 = 12.0;
const MOST_TURNING_INPUTS: usize = 16;
const MOST_STEPS: usize = 4;

impl Pursuit<'_> {
    pub async fn adjust(&mut self) {
        let mut units: Vec<Rc<Unit>> = Vec::new();
        for unit in self.terms.iter().flat_map(|term| &term.units) {
            if unit.factor.is_adjustable() && !units.iter().any(|other| Rc::ptr_eq(unit, other)) {
                units.push(unit.clone());
            }
        }
        let active = self.active();
        let numbers =
            (0..active.len()).filter(|&column| active[column] && self.sample.columns[column].is_number());
        let numbers: Vec<_> = numbers.take(MOST_TURNING_INPUTS).collect();
        for mut unit in units {
            for step in 0..MOST_STEPS {
                self.crew.breathe().await;
                let before = self.regression.squares;
                let Some(better) = self.improve(&unit, if step == 0 { &numbers } else { &[] }).await else {
                    break;
                };
                unit = better;
                let gain = self.evidence(before, self.regression.squares, self.regression.spare_rows());
                if gain < 0.02 * self.sample.len() as f64 {
                    break;
                }
            }
        }
    }

    /// Replaces a unit by a better one, if one is found.
    async fn improve(&mut self, unit: &Rc<Unit>, other_inputs: &[usize]) -> Option<Rc<Unit>> {
        let mut carrier = vec![0.0; self.sample.len()];
        for (term, &coefficient) in self.terms.iter().zip(&self.regression.coefficients) {
            if term.units.iter().any(|other| Rc::ptr_eq(unit, other)) {
                let rest = term.units.iter().filter(|other| !Rc::ptr_eq(unit, other));
                add_scaled(&mut carrier, coefficient, &self.column(rest));
            }
        }
        let factor = &unit.factor;
        let is_sharp =
            || unit.values.iter().filter(|value| (0.05..0.95).contains(*value)).count() < carrier.len() / 10;
        if factor.shape == Shape::Step || (factor.shape == Shape::Sigmoid && is_sharp()) {
            let step = self.best_step(unit, &carrier).and_then(|step| self.try_factor(unit, step));
            if step.is_some() || factor.shape == Shape::Step {
                return step;
            }
        }
        let (bias, weights) = self.gauss_newton(factor, &carrier, other_inputs).await?;
        [1.0, 0.3].into_iter().find_map(|share| {
            let moved = |&(column, change): &(usize, f64)| {
                (column, factor.weight(column).unwrap_or(0.0) + share * change)
            };
            let weights = weights.iter().map(moved).collect();
            self.try_factor(unit, Factor { shape: factor.shape, bias: factor.bias + share * bias, weights })
        })
    }

    /// The changes to a factor's bias and weights that would fit best if their effect were linear.
    async fn gauss_newton(
        &self,
        factor: &Factor,
        carrier: &[f64],
        other_inputs: &[usize],
    ) -> Option<(f64, Vec<(usize, f64)>)> {
        let slopes = factor.arguments(self.sample).into_iter().map(|z| factor.shape.at(z).1);
        let by_bias: Vec<_> = slopes.zip(carrier).map(|(slope, carrier)| slope * carrier).collect();
        let by_weight = |column: usize| product(&by_bias, &self.sample.columns[column].values);
        let mut trial = self.regression.clone();
        let mut columns: Vec<_> = factor.columns().collect();
        columns.iter().for_each(|&column| trial.push(by_weight(column)));
        trial.push(by_bias.clone());
        trial.solve();
        let bias_at = trial.columns.len() - 1;

        let mut offers = Vec::new();
        for &column in other_inputs.iter().filter(|column| !columns.contains(column)) {
            self.crew.breathe().await;
            offers.push((trial.offer(by_weight(column)), column));
        }
        while let Some(best) = (0..offers.len())
            .max_by(|&a, &b| offers[a].0.gain().total_cmp(&offers[b].0.gain()))
            .filter(|&best| self.evidence_of_gain(offers[best].0.gain(), &trial) > TURNING_PRICE)
        {
            let (offer, column) = offers.remove(best);
            trial.accept(offer, offers.iter_mut().map(|(offer, _)| offer));
            columns.push(column);
        }
        if self.evidence(self.regression.squares, trial.squares, trial.spare_rows()) < 2.0 {
            return None;
        }
        trial.find_coefficients();
        let bias = trial.coefficients.remove(bias_at);
        Some((bias, columns.into_iter().zip(trial.coefficients.split_off(self.terms.len())).collect()))
    }

    /// The step along a unit's line that fits best while all coefficients stay as they are.
    fn best_step(&self, unit: &Unit, carrier: &[f64]) -> Option<Factor> {
        let mut rows: Vec<_> = unit.factor.arguments(self.sample).into_iter().zip(0..carrier.len()).collect();
        rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut saved, mut best) = (0.0, None);
        for pair in rows.windows(2) {
            let [(below, row), (above, _)] = [pair[0], pair[1]];
            let if_off = self.regression.residuals[row] + carrier[row] * unit.values[row];
            saved += carrier[row] * (carrier[row] - 2.0 * if_off);
            if below < above && best.is_none_or(|(most, _)| saved > most) {
                best = Some((saved, (below + above) / 2.0));
            }
        }
        let weights = unit.factor.weights.clone();
        best.map(|(_, edge)| Factor { shape: Shape::Step, bias: unit.factor.bias - edge, weights })
    }

    fn try_factor(&mut self, old: &Rc<Unit>, factor: Factor) -> Option<Rc<Unit>> {
        if !factor.is_tame() {
            return None;
        }
        let new = Unit::new(factor, self.sample);
        let mut terms = self.terms.clone();
        let mut regression = self.regression.clone();
        regression.replace(terms.iter_mut().enumerate().filter_map(|(index, term)| {
            *term.units.iter_mut().find(|unit| Rc::ptr_eq(unit, old))? = new.clone();
            Some((index, self.column(&term.units)))
        }));
        regression.solve();
        let margin = if new.factor.shape == old.factor.shape { 1e-6 } else { Shape::Step.price() / 2.0 };
        (self.evidence(self.regression.squares, regression.squares, regression.spare_rows()) > margin).then(
            || {
                (self.terms, self.regression) = (terms, regression);
                new
            },
        )
    }
}
