//! Turns the search's terms into a trend, with errors that hold where the noise is uneven.
//!
//! The search takes the noise to be the same everywhere. Here each term is tried again against the
//! sandwich covariance, built from leave-one-out residuals, so one that rests on a few loud rows is dropped.

use super::factor::Shape;
use super::link::Kind;
use super::pursuit::{Pursuit, ROUNDING};
use super::term::{Term, units_of};
use super::{Role, Trend};
use crate::slopes::auto::algebra::{add_scaled, dot, mean, product, variance};
use std::rc::Rc;

/// The share of tables in which some input that has no effect is taken to have a straight one.
const FALSE_ALARMS: f64 = 0.02;
/// The share of its price that a term must still earn.
const SECOND_TRIAL: f64 = 0.5;
/// A control can go only if its input is about this free of the others.
pub const INDEPENDENT: f64 = 0.7;
/// A line beside a curve in the same input isn't needed if it has less evidence than this.
pub const NEEDLESS_LINE: f64 = 4.0;
/// A curve that levels off keeps its direction, so its tail's slope is known better than a line's would be.
const TAIL_VARIANCE: f64 = 0.01;

/// Noise dominates if it is more than this share of the target's variance.
const NOISE_DOMINATES: f64 = 0.6;
const CLEAR_TREND: f64 = 12.0;
/// Waves that earn this many times their price are reported all the same.
const OVERWHELMING: f64 = 3.0;

/// The degrees of freedom that a setting found by search is counted as.
const SEARCH_COST: f64 = 1.8;

type Matrix = Vec<Vec<f64>>;

impl Pursuit<'_> {
    pub async fn settle(mut self, freedom: &[f64]) -> Trend {
        self.tidy(freedom).await;
        let straightened = self.straighten();
        let (_, loudness) = self.loudness().await;
        let mut meat = self.meat(&loudness).await;
        let (covariance, evidence) = loop {
            let covariance = self.covariance(&meat).await;
            let evidence = self.robust_evidence(&covariance);
            let shares =
                self.terms.iter().zip(&evidence).map(|(term, evidence)| evidence / term.price).enumerate();
            match shares.filter(|&(_, share)| share < SECOND_TRIAL).min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((index, _)) => self.remove_with(index, &mut meat),
                None => break (covariance, evidence),
            }
        };

        let mut inputs = self.roles(&evidence, freedom);
        for index in (0..self.terms.len()).rev() {
            if self.retire_control(index, evidence[index], covariance[index][index], &mut inputs) {
                self.remove_with(index, &mut meat);
                self.crew.breathe().await;
            }
        }

        let units = units_of(&self.terms);
        let index_of = |unit| units.iter().position(|other| Rc::ptr_eq(unit, other));
        let terms = self.terms.iter().map(|term| term.units.iter().filter_map(index_of).collect()).collect();
        let factors: Vec<_> = units.iter().map(|unit| unit.factor.clone()).collect();
        let covariance = self.covariance(&meat).await;
        for (column, role) in inputs.iter_mut().enumerate() {
            role.factors = (0..factors.len()).filter(|&factor| factors[factor].has(column)).collect();
            role.terms = (0..self.terms.len()).filter(|&term| self.terms[term].has(column)).collect();
            for (count, &term) in role.terms.iter().enumerate() {
                let folded = role.terms[..count].iter().map(|&other| 2.0 * covariance[term][other]);
                role.covariance.push(folded.chain([covariance[term][term]]).collect());
            }
            if role.matters && role.terms.iter().all(|&term| self.terms[term].levels_off()) {
                role.least_variance *= TAIL_VARIANCE;
            }
        }
        let settings = self.settings();
        // Leverage counts only the coefficients, but choosing and adjusting the terms fitted some noise too.
        let search_optimism = 1.0 + SEARCH_COST * settings as f64 / self.sample.len() as f64;
        let scatter = match self.link.kind {
            Kind::Odds => mean(&self.sums().iter().map(|&sum| self.link.predict(sum).1).collect::<Vec<_>>()),
            _ => self.noise(),
        };
        Trend {
            link: self.link,
            straightened,
            settings,
            factors,
            terms,
            inputs,
            scatter: scatter.sqrt(),
            spare_rows: self.regression.spare_rows(),
            prices: self.terms.iter().map(|term| term.price).collect(),
            unexplained_pair: self.unexplained_pair().await,
            optimism: self.loudness().await.0.into_iter().map(|own| own * search_optimism).collect(),
            coefficients: self.regression.coefficients,
        }
    }

    /// Whether a term is a control that does more harm than good. If so, its input's role keeps its slope.
    fn retire_control(&self, index: usize, evidence: f64, variance: f64, inputs: &mut [Role]) -> bool {
        let term = &self.terms[index];
        let Some(column) = term.columns().next().filter(|_| term.is_line()) else { return false };
        let role = &mut inputs[column];
        if role.freedom <= INDEPENDENT {
            return false;
        }
        if !role.matters && term.units[0].factor.shape == Shape::Polynomial(1) {
            role.faint_slope = self.regression.coefficients[index];
            role.least_variance = role.least_variance.max(variance);
        }
        // A curve that levels off is spoiled by a line that it doesn't need.
        let is_curve =
            |other: &Term| other.has(column) && other.curve().is_some_and(|unit| unit.factor.is_adjustable());
        !role.matters || (evidence < NEEDLESS_LINE && self.terms.iter().any(is_curve))
    }

    /// Where noise dominates, the waves around a clear straight trend are mostly the work of something that
    /// isn't among the inputs, such as a mix of groups. Such inputs are given their trend alone.
    fn straighten(&mut self) -> Vec<usize> {
        let is_wavy = |term: &Term| term.units.iter().any(|unit| unit.factor.is_wavy());
        if self.link.kind == Kind::Odds
            || self.noise() < NOISE_DOMINATES * variance(&product(&self.responses, &self.roots))
        {
            return Vec::new();
        }
        let mut straightened = Vec::new();
        for column in self.sample.varying() {
            let bends = |term: &Term| term.price > 0.0 && term.has(column);
            if !self.terms.iter().any(|term| bends(term) && is_wavy(term)) {
                continue;
            }
            let price: f64 = self.terms.iter().filter(|term| bends(term)).map(|term| term.price).sum();
            let (before, squares, spare_rows) =
                (self.snapshot(), self.regression.squares, self.regression.spare_rows());
            while let Some(index) = self.terms.iter().position(bends) {
                self.remove(index);
            }
            let waves = self.evidence(self.regression.squares, squares, spare_rows);
            let line = self.terms.iter().position(|term| term.has(column));
            let trend = line.map_or(0.0, |line| self.evidence_of_terms()[line]);
            if trend > CLEAR_TREND && waves < OVERWHELMING * price {
                straightened.push(column);
            } else {
                self.restore(before);
            }
        }
        straightened
    }

    fn roles(&self, evidence: &[f64], freedom: &[f64]) -> Vec<Role> {
        let controls = self.terms.iter().filter(|term| term.is_line()).count().max(1);
        let gate = 2.0 * puruspe::inverfc(FALSE_ALARMS / controls as f64).powi(2);
        let weight = dot(&self.roots, &self.roots);
        let role = |(column, &freedom): (usize, &f64)| {
            let mut terms = self.terms.iter().zip(evidence).filter(|(term, _)| term.has(column));
            let variance = self.sample.columns[column].variance;
            Role {
                matters: terms.any(|(term, &evidence)| term.price > 0.0 || evidence > gate),
                freedom,
                spread: variance.sqrt(),
                ties: self.ties([column].into_iter()),
                faint_slope: 0.0,
                least_variance: self.caution() * self.noise() / (weight * variance * freedom).max(1e-30),
                factors: Vec::new(),
                terms: Vec::new(),
                covariance: Vec::new(),
            }
        };
        freedom.iter().enumerate().map(role).collect()
    }

    fn settings(&self) -> usize {
        let adjusted = units_of(&self.terms).into_iter().filter(|unit| unit.factor.is_adjustable());
        self.chosen() + adjusted.map(|unit| unit.factor.weights.len() + 1).sum::<usize>()
    }

    /// Widens errors as Student's t does.
    fn caution(&self) -> f64 {
        1.0 + 4.0 / self.regression.spare_rows().max(1) as f64
    }

    /// Each row's optimism, and an estimate of its weighted noise variance.
    async fn loudness(&self) -> (Vec<f64>, Vec<f64>) {
        let mut basis: Matrix = self.regression.columns.iter().map(|column| column.to_vec()).collect();
        let mut leverages = vec![0.0; self.sample.len()];
        for column in 0..basis.len() {
            self.crew.breathe().await;
            self.regression.factor.orthonormalize(&mut basis, column);
            leverages.iter_mut().zip(&basis[column]).for_each(|(leverage, value)| *leverage += value * value);
        }
        let optimism: Vec<_> = leverages.iter().map(|leverage| 1.0 / (1.0 - leverage).max(0.02)).collect();
        let noise = self.noise();
        // One residual says little about one row, so each is drawn toward what is usual.
        let own_share = if self.link.kind == Kind::Odds { 0.0 } else { 0.7 };
        let left_out = product(&self.regression.residuals, &optimism);
        let loudness =
            left_out.iter().map(|miss| own_share * miss * miss + (1.0 - own_share) * noise + ROUNDING);
        (optimism, loudness.collect())
    }

    async fn meat(&self, loudness: &[f64]) -> Matrix {
        let columns = &self.regression.columns;
        let mut meat = vec![vec![0.0; columns.len()]; columns.len()];
        for (index, column) in columns.iter().enumerate() {
            self.crew.breathe().await;
            let weighted = product(column, loudness);
            for other in 0..=index {
                let entry = dot(&weighted, &columns[other]);
                (meat[index][other], meat[other][index]) = (entry, entry);
            }
        }
        meat
    }

    fn remove_with(&mut self, index: usize, meat: &mut Matrix) {
        self.remove(index);
        meat.remove(index);
        meat.iter_mut().for_each(|row| _ = row.remove(index));
    }

    async fn covariance(&self, meat: &Matrix) -> Matrix {
        self.crew.breathe().await;
        let factor = &self.regression.factor;
        let inverse_column = |column: usize| {
            let mut values = factor.inverse_root(column);
            factor.backward(&mut values);
            values
        };
        let bread: Matrix = (0..meat.len()).map(inverse_column).collect();
        let caution = self.caution();
        let row = |slice: &Vec<f64>| {
            let mut half = vec![0.0; meat.len()];
            slice.iter().zip(meat).for_each(|(&amount, row)| add_scaled(&mut half, caution * amount, row));
            bread.iter().map(|other| dot(&half, other)).collect()
        };
        bread.iter().map(row).collect()
    }

    /// The lesser of each term's plain and robust evidence.
    fn robust_evidence(&self, covariance: &Matrix) -> Vec<f64> {
        let terms = self.evidence_of_terms().into_iter().zip(&self.regression.coefficients).enumerate();
        terms
            .map(|(at, (plain, coefficient))| plain.min(coefficient * coefficient / covariance[at][at].abs()))
            .collect()
    }
}
