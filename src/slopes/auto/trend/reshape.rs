//! Tries plainer stories in place of what the search found.
//!
//! The search places curves only roughly, so a line with a wave or a cubic often gets in ahead of the sigmoid
//! that it imitates. Their values are nearly the same, but the imitation turns where the target doesn't. A
//! stray line or input does the same harm wherever a curve has leveled off.

use super::factor::Factor;
use super::menu::Menu;
use super::pursuit::Pursuit;
use super::regression::Regression;
use super::settle::{INDEPENDENT, NEEDLESS_LINE};
use super::term::{Term, units_of};
use std::rc::Rc;

/// A rival is worth adjusting if, roughly placed, it does this share of what the term did.
const PROMISING: f64 = 0.7;
/// A turn is a claim, so a plainer story wins unless it is behind by this much χ².
const BENEFIT_OF_THE_DOUBT: f64 = 3.0;
/// A rival is adjusted for as long as a step gains this much χ².
const LEAST_GAIN: f64 = 2.0;
/// A feature is stray if it has less than this share of the largest weight in its line.
const STRAY: f64 = 0.1;
/// A trend of more curves than this is an approximation, which no tidying will make true.
const MOST_CURVES_TO_TIDY: usize = 5;

/// The trend as it stood before a change was tried.
pub struct Snapshot {
    terms: Vec<Term>,
    regression: Regression,
    cost: f64,
}

impl Pursuit<'_> {
    pub fn snapshot(&self) -> Snapshot {
        // Straight lines are free in the search, but a story that needs none is plainer.
        let terms = self.terms.iter().zip(self.evidence_of_terms());
        let lines = terms.filter(|(term, _)| term.is_line()).map(|(_, evidence)| evidence.min(NEEDLESS_LINE));
        let cost = self.cost() + lines.sum::<f64>();
        Snapshot { terms: self.terms.clone(), regression: self.regression.clone(), cost }
    }

    pub fn restore(&mut self, snapshot: Snapshot) {
        (self.terms, self.regression) = (snapshot.terms, snapshot.regression);
    }

    /// Goes back to `other`, unless the trend now costs less than that and `allowance`.
    pub fn keep_better(&mut self, other: Snapshot, allowance: f64) {
        if self.snapshot().cost >= other.cost + allowance {
            self.restore(other);
        }
    }

    /// Sets a curve that levels off against each single curve among the terms from number `first` on.
    pub async fn reshape(&mut self, first: usize) {
        let curves: Vec<_> = self.terms[first..].iter().filter_map(Term::curve).cloned().collect();
        for unit in curves.iter().filter(|unit| unit.factor.may_imitate()) {
            self.crew.breathe().await;
            let is_it = |term: &Term| term.curve().is_some_and(|other| Rc::ptr_eq(unit, other));
            let Some(index) = self.terms.iter().position(is_it).filter(|_| !self.is_exact()) else {
                continue;
            };
            let (old, price, before) = (&unit.factor, self.terms[index].price, self.snapshot());
            self.remove(index);
            let Some(rival) = self.rival(old, self.regression.squares - before.regression.squares) else {
                self.restore(before);
                continue;
            };
            let price = price + (rival.price() - old.price()) * self.ties(old.columns());
            let unit = self.unit(rival);
            self.regression.extend(self.crew, vec![self.column([&unit])]).await;
            self.regression.solve();
            self.terms.push(Term { units: vec![unit.clone()], price: price.max(1.0) });
            self.adjust_unit(unit, &self.turning_features(), LEAST_GAIN).await;
            self.drop_idle().await;
            self.keep_better(before, BENEFIT_OF_THE_DOUBT);
        }
    }

    /// The best curve along the line of a factor that was just removed, if it makes up most of that loss.
    fn rival(&self, old: &Factor, loss: f64) -> Option<Factor> {
        let (weights, bins, profile) = self.profile_along(old.weights.clone())?;
        let dishes = Menu::of_rivals(&weights, &bins).dishes.into_iter();
        let others = dishes.filter(|dish| dish.factor.shape != old.shape && self.may_use(&dish.factor));
        let (gain, dish) =
            others.map(|dish| (profile.gain(&dish.values), dish)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (gain > PROMISING * loss.min(profile.most_gain())).then_some(dish.factor)
    }

    /// Once the search is over, tries the curves that level off without their stray inputs, and then without
    /// the straight lines beside them. `freedom` is each column's.
    pub async fn tidy(&mut self, freedom: &[f64]) {
        if self.chosen() > MOST_CURVES_TO_TIDY {
            return;
        }
        self.reshape(0).await;
        let curves: Vec<_> = self.terms.iter().filter(|term| term.levels_off()).cloned().collect();
        if curves.is_empty() {
            return;
        }
        self.polish().await;
        for index in 0..self.terms.len() {
            let Some(unit) = self.terms[index].curve().cloned() else { continue };
            let mut factor = unit.factor.clone();
            let largest = factor.weights.iter().fold(0.0, |largest, (_, weight)| weight.abs().max(largest));
            factor.weights.retain(|(_, weight)| weight.abs() >= STRAY * largest);
            let strays = unit.factor.weights.len() - factor.weights.len();
            if strays > 0 && factor.is_tame() {
                let before = self.snapshot();
                self.replace_unit(&unit, factor);
                self.polish().await;
                self.keep_better(before, BENEFIT_OF_THE_DOUBT + NEEDLESS_LINE * strays as f64);
            }
        }
        for index in (0..self.terms.len()).rev() {
            let is_beside =
                |column| freedom[column] > INDEPENDENT && curves.iter().any(|curve| curve.has(column));
            if self.terms[index].is_line() && self.terms[index].columns().all(is_beside) {
                let before = self.snapshot();
                self.remove(index);
                self.polish().await;
                self.keep_better(before, NEEDLESS_LINE);
            }
        }
    }

    /// Adjusts every factor closely.
    async fn polish(&mut self) {
        for unit in units_of(&self.terms).into_iter().filter(|unit| unit.factor.is_adjustable()) {
            self.adjust_unit(unit, &[], LEAST_GAIN).await;
        }
    }
}
