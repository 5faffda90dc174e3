//! Moves, stretches and turns the factors that the search placed only roughly.

use super::factor::{Factor, Feature, Shape};
use super::palette::Palette;
use super::pursuit::Pursuit;
use super::term::{Unit, units_of};
use crate::slopes::auto::algebra::{add_scaled, product};
use crate::table::order::ranking;
use std::rc::Rc;

/// The evidence that one more input needs to join a factor's line.
const TURNING_PRICE: f64 = 14.0;
const MOST_STEPS: usize = 4;
/// The χ² for each row that a step must gain for another to follow.
const WORTHWHILE_GAIN: f64 = 0.02;
/// How long a factor is left alone after a first step gained less.
const ROUNDS_OF_REST: usize = 3;

impl Pursuit<'_> {
    pub async fn adjust(&mut self) {
        let mut units = units_of(&self.terms);
        units.retain(|unit| unit.factor.is_adjustable() && unit.rests_until.get() <= self.rounds);
        let features = self.turning_features();
        for unit in units {
            self.adjust_unit(unit, &features, WORTHWHILE_GAIN * self.sample.len() as f64).await;
        }
    }

    /// What may join a factor's line.
    pub fn turning_features(&self) -> Vec<Feature> {
        if self.palette == Palette::Separate {
            return Vec::new();
        }
        let active = self.active();
        super::slants::features(&self.sample.numbers().filter(|&column| active[column]).collect::<Vec<_>>())
    }

    /// Takes a few steps, for as long as each gains `least_gain` in χ².
    pub async fn adjust_unit(&mut self, mut unit: Rc<Unit>, features: &[Feature], least_gain: f64) {
        for step in 0..MOST_STEPS {
            self.crew.breathe().await;
            let before = self.regression.squares;
            unit = self.improve(&unit, if step == 0 { features } else { &[] }).await.unwrap_or(unit);
            if self.evidence(before, self.regression.squares, self.regression.spare_rows()) < least_gain {
                unit.rests_until.set(self.rounds + if step == 0 { ROUNDS_OF_REST } else { 0 });
                break;
            }
        }
    }

    /// Replaces a unit by a better one, if one is found.
    async fn improve(&mut self, unit: &Rc<Unit>, other_features: &[Feature]) -> Option<Rc<Unit>> {
        let mut carrier = vec![0.0; self.sample.len()];
        for (term, &coefficient) in self.terms.iter().zip(&self.regression.coefficients) {
            if term.units.iter().any(|other| Rc::ptr_eq(unit, other)) {
                let rest = term.units.iter().filter(|other| !Rc::ptr_eq(unit, other));
                add_scaled(&mut carrier, coefficient, &self.column(rest));
            }
        }
        let factor = &unit.factor;
        // A step can be moved but not turned, so one across several inputs stays a sigmoid for longer.
        let most_on_ramp = carrier.len() / if factor.only_input().is_some() { 10 } else { 60 };
        let is_sharp =
            || unit.values.iter().filter(|value| (0.05..0.95).contains(*value)).count() < most_on_ramp;
        if factor.shape == Shape::Step || (factor.shape == Shape::Sigmoid && is_sharp()) {
            let step = self.best_step(unit, &carrier).and_then(|step| self.try_factor(unit, step));
            if step.is_some() || factor.shape == Shape::Step {
                return step;
            }
        }
        let (bias, weights) = self.gauss_newton(unit, &carrier, other_features).await?;
        [1.0, 0.3].into_iter().find_map(|share| {
            let moved =
                |&(feature, change): &(Feature, f64)| (feature, factor.weight(feature) + share * change);
            let weights = weights.iter().map(moved).collect();
            self.try_factor(unit, Factor { shape: factor.shape, bias: factor.bias + share * bias, weights })
        })
    }

    /// The changes to a factor's bias and weights that would fit best if their effect were linear.
    async fn gauss_newton(
        &self,
        unit: &Unit,
        carrier: &[f64],
        other_features: &[Feature],
    ) -> Option<(f64, Vec<(Feature, f64)>)> {
        let (factor, by_bias) = (&unit.factor, product(&unit.slopes, carrier));
        self.spend(((factor.weights.len() + other_features.len() + 2) * (self.terms.len() + 8)) as f64);
        let by_weight = |feature: Feature| product(&by_bias, &feature.values(self.sample));
        let mut columns: Vec<_> = factor.weights.iter().map(|&(feature, _)| feature).collect();
        let mut others: Vec<_> =
            other_features.iter().copied().filter(|other| !columns.contains(other)).collect();
        let own = columns.iter().copied().map(by_weight).chain([by_bias.clone()]);
        let mut trial = self.regression.clone();
        let mut offers =
            trial.offers(self.crew, own.chain(others.iter().copied().map(by_weight)).collect()).await;
        (0..=columns.len()).for_each(|_| trial.accept(&mut offers, 0));
        let bias_at = trial.columns.len() - 1;

        let price = |feature: Feature| TURNING_PRICE * self.ties(feature.columns().into_iter());
        while let Some(best) = (0..offers.len())
            .max_by(|&a, &b| offers[a].gain().total_cmp(&offers[b].gain()))
            .filter(|&best| self.evidence_of_gain(offers[best].gain(), &trial) > price(others[best]))
        {
            trial.accept(&mut offers, best);
            columns.push(others.remove(best));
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
        let places = unit.factor.arguments(self.sample);
        let (mut saved, mut best) = (0.0, None);
        for pair in ranking(&places).windows(2) {
            let (row, below, above) = (pair[0], places[pair[0]], places[pair[1]]);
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
        if !factor.is_tame() || !self.may_use(&factor) {
            return None;
        }
        let before = (self.terms.clone(), self.regression.clone());
        let new = self.replace_unit(old, factor);
        let margin = if new.factor.shape == old.factor.shape { 1e-6 } else { Shape::Step.price() / 2.0 };
        if self.evidence(before.1.squares, self.regression.squares, self.regression.spare_rows()) > margin {
            return Some(new);
        }
        (self.terms, self.regression) = before;
        None
    }

    /// Puts a factor in a unit's place in every term.
    pub fn replace_unit(&mut self, old: &Rc<Unit>, factor: Factor) -> Rc<Unit> {
        let new = self.unit(factor);
        let mut changes = Vec::new();
        for index in 0..self.terms.len() {
            if let Some(unit) = self.terms[index].units.iter_mut().find(|unit| Rc::ptr_eq(unit, old)) {
                *unit = new.clone();
                changes.push((index, self.column(&self.terms[index].units)));
            }
        }
        self.regression.replace(changes);
        self.regression.solve();
        new
    }
}
