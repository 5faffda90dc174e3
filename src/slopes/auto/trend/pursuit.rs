//! Builds the trend term by term: propose many, add those that pay their price, drop those that no longer do.
//!
//! Prices and evidence are in units of χ². A term's price grows with the number of terms like it that
//! could have been chosen, which is what keeps noise out.

use super::Trend;
use super::factor::{Factor, Shape};
use super::link::{Kind, Link};
use super::menu::Menu;
use super::palette::Palette;
use super::regression::{Offer, Regression};
use super::term::{Term, Unit, take_over};
use crate::crew::Crew;
use crate::slopes::auto::algebra::add_mix;
use crate::slopes::auto::sample::Sample;
use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

/// Residuals of this variance, in standard units, are rounding.
pub const ROUNDING: f64 = 1e-14;
/// The most terms that are kept only to hold their inputs fixed.
const MOST_CONTROLS: usize = 160;
/// The evidence at which a straight line makes its input worth a closer look.
const NOTICEABLE: f64 = 9.0;
/// The first rounds, in which a slanted curve is also tried by itself.
const ROUNDS_WITH_SLANTS: usize = 2;
/// It must be among this many of the most promising terms.
const FRONT_RUNNERS: usize = 4;
/// Classes that overlap leave a χ² of about 1 for each row, and those that don't less than this.
const SEPARATED: f64 = 0.2;
/// The most that ties multiply a price by.
const MOST_TIES: f64 = 6.0;
/// What the search may spend for each pair of inputs that matter.
const PASSES_PER_PAIR: f64 = 5000.0;
/// A cap on passes × rows.
const MOST_WORK: f64 = 2e9;

pub struct Pursuit<'a> {
    pub crew: Crew<'a>,
    pub sample: &'a Sample<'a>,
    pub link: Link,
    pub palette: Palette,
    pub responses: Rc<[f64]>,
    /// The square root of each row's weight. The regression's columns are multiplied by it.
    pub roots: Rc<[f64]>,
    /// One for each column of the regression.
    pub terms: Vec<Term>,
    pub regression: Regression,
    /// By column, made when first needed.
    menus: Vec<OnceCell<Menu>>,
    /// The work done so far, in passes over a column. Time would differ between machines.
    passes: Cell<f64>,
    pub rounds: usize,
    pub finished: bool,
}

impl<'a> Pursuit<'a> {
    pub async fn new(
        crew: Crew<'a>,
        sample: &'a Sample<'a>,
        link: Link,
        palette: Palette,
        draft: Option<&Trend>,
    ) -> Self {
        let (numbers, categories): (Vec<_>, Vec<_>) =
            sample.varying().partition(|&column| sample.columns[column].is_number());
        let mut controls: Vec<_> =
            numbers.iter().map(|&column| Factor::on(column, Shape::Polynomial(1))).collect();
        for column in categories {
            let slots = &sample.columns[column].bins.centers[1..];
            controls.extend(slots.iter().map(|&slot| Factor::on(column, Shape::Slot(slot as u8))));
        }
        // Where there are too many inputs to hold all fixed, each must earn its place like any other term.
        let most = (sample.len() / 2).clamp(sample.len().saturating_sub(2).min(8), MOST_CONTROLS);
        controls.truncate(if numbers.len() <= most { most } else { 0 });
        let units = controls.into_iter().map(|factor| vec![Unit::new(factor, sample)]);
        let mut terms: Vec<_> =
            [vec![]].into_iter().chain(units).map(|units| Term { units, price: 0.0 }).collect();
        if let Some(draft) = draft {
            take_over(draft, sample, &mut terms);
        }
        let responses = sample.target.iter().map(|&target| link.response(target)).collect();
        let (roots, regression) = (Rc::default(), Regression::new(vec![]));
        let menus = sample.columns.iter().map(|_| OnceCell::new()).collect();
        let mut pursuit = Self {
            crew,
            sample,
            link,
            palette,
            responses,
            roots,
            terms,
            regression,
            menus,
            passes: Cell::new(0.0),
            rounds: 0,
            finished: false,
        };
        pursuit.reweigh(2).await;
        pursuit.adjust().await;
        pursuit
    }

    /// Adds, adjusts and drops terms once.
    pub async fn round(&mut self) {
        let before = self.cost();
        self.rounds += 1;
        let mut progressed = false;
        // The wide search is slow, so it waits until the narrow one has nothing to offer.
        for wide in [self.rounds == 1, true] {
            if !progressed && !self.is_exact() {
                let proposals = self.propose(wide).await;
                // One curve across several inputs may do what takes many products, once it is adjusted.
                let is_slanted =
                    |term: &&Term| term.curve().is_some_and(|unit| unit.factor.only_input().is_none());
                let slanted = proposals
                    .iter()
                    .take(FRONT_RUNNERS)
                    .find(is_slanted)
                    .filter(|_| self.rounds <= ROUNDS_WITH_SLANTS)
                    .cloned();
                let start = self.snapshot();
                self.take_on(proposals).await;
                if let Some(slanted) = slanted.filter(|_| !self.is_exact()) {
                    let with_all = self.snapshot();
                    self.restore(start);
                    self.take_on(vec![slanted]).await;
                    self.keep_better(with_all, 0.0);
                }
                progressed =
                    self.cost() < before - 1.0 - 0.01 * self.sample.len().min(1000) as f64 * self.fullness();
            }
        }
        self.finished = !progressed || self.is_exact() || self.is_spent();
        self.reweigh(1).await;
    }

    async fn take_on(&mut self, proposals: Vec<Term>) {
        let first_new = self.terms.len();
        self.add(proposals).await;
        self.adjust().await;
        self.reshape(first_new).await;
        self.drop_idle().await;
    }

    pub fn may_use(&self, factor: &Factor) -> bool {
        self.palette.has(factor, self.link.kind)
    }

    /// Lets the search go on with every shape, unless the plain ones have all but separated the classes.
    pub fn widen(&mut self) {
        if self.palette == Palette::Plain && self.regression.squares > SEPARATED * self.sample.len() as f64 {
            (self.palette, self.finished) = (Palette::Full, false);
        }
    }

    pub fn spend(&self, passes: f64) {
        self.passes.set(self.passes.get() + passes);
    }

    /// With few inputs the search gives up early, as local fits do the rest better and sooner.
    fn is_spent(&self) -> bool {
        let active = self.active_count().max(2) as f64;
        let rows = self.sample.len() as f64;
        let allowance = PASSES_PER_PAIR * active * active
            + 20.0 * self.sample.columns.len() as f64 * self.terms.len() as f64;
        self.passes.get() * rows > (allowance * rows.max(1000.0)).min(MOST_WORK)
    }

    pub fn unit(&self, factor: Factor) -> Rc<Unit> {
        self.spend(if factor.is_adjustable() { 60.0 } else { 20.0 });
        Unit::new(factor, self.sample)
    }

    /// What multiplies the price of a term in these columns. Rows that share a value often share a batch,
    /// a year or a recipe, and its luck with it, so they are fewer witnesses than they seem.
    pub fn ties(&self, columns: impl Iterator<Item = usize>) -> f64 {
        let numbers =
            columns.map(|column| &self.sample.columns[column]).filter(|variable| variable.is_number());
        let ties = numbers.map(|variable| variable.bins.ties).reduce(f64::min).unwrap_or(1.0);
        ties.min(self.sample.len() as f64 / 60.0).clamp(1.0, MOST_TIES)
    }

    pub fn menu(&self, column: usize) -> &Menu {
        self.menus[column].get_or_init(|| Menu::for_column(column, &self.sample.columns[column]))
    }

    /// The variance of the weighted residuals.
    pub fn noise(&self) -> f64 {
        match self.link.kind {
            Kind::Odds => 1.0,
            _ => self.regression.squares / self.regression.spare_rows().max(1) as f64 + ROUNDING,
        }
    }

    pub fn is_exact(&self) -> bool {
        self.regression.squares <= 100.0 * ROUNDING * self.sample.len() as f64
    }

    /// How many more terms may be added. With few inputs, local fits do the rest better and sooner.
    pub fn room(&self) -> usize {
        let by_rows = self.regression.spare_rows().saturating_sub(2 + self.sample.len() / 3);
        (12 * self.active_count()).clamp(20, 120).saturating_sub(self.chosen()).min(by_rows)
    }

    /// How many terms there are, apart from the controls.
    pub fn chosen(&self) -> usize {
        self.terms.iter().filter(|term| term.price > 0.0).count()
    }

    fn fullness(&self) -> f64 {
        let chosen = self.chosen();
        chosen as f64 / (chosen + self.room()).max(1) as f64
    }

    /// Minus twice the log likelihood, with the terms' prices.
    pub fn cost(&self) -> f64 {
        let rows = self.sample.len() as f64;
        let misfit = match self.link.kind {
            Kind::Odds => self.regression.squares,
            _ => {
                rows * (libm::log(self.regression.squares / rows + ROUNDING)
                    + 2.0 * self.link.stretch(&self.responses))
            }
        };
        misfit + self.terms.iter().map(|term| term.price).sum::<f64>()
    }

    /// The χ² that a fall in the sum of squares amounts to, allowing for how little a few rows say about
    /// the noise.
    pub fn evidence(&self, before: f64, after: f64, spare_rows: usize) -> f64 {
        let floor = ROUNDING * self.sample.len() as f64;
        match self.link.kind {
            Kind::Odds => before - after,
            _ => (spare_rows as f64 - 0.5).max(0.0) * libm::log((before + floor) / (after.max(0.0) + floor)),
        }
    }

    pub fn evidence_of_gain(&self, gain: f64, regression: &Regression) -> f64 {
        self.evidence(
            regression.squares,
            regression.squares - gain,
            regression.spare_rows().saturating_sub(1),
        )
    }

    pub fn evidence_of_terms(&self) -> Vec<f64> {
        let (squares, spare_rows) = (self.regression.squares, self.regression.spare_rows());
        self.regression
            .losses()
            .iter()
            .map(|loss| self.evidence(squares + loss, squares, spare_rows))
            .collect()
    }

    /// Which columns have shown an effect so far.
    pub fn active(&self) -> Vec<bool> {
        let mut active = vec![false; self.sample.columns.len()];
        let noticeable = NOTICEABLE + libm::log(active.len() as f64);
        for (term, evidence) in self.terms.iter().zip(self.evidence_of_terms()) {
            term.columns().for_each(|column| active[column] |= term.price > 0.0 || evidence > noticeable);
        }
        active
    }

    pub fn active_count(&self) -> usize {
        self.active().iter().filter(|&&active| active).count()
    }

    /// The weighted product of some units.
    pub fn column<'u>(&self, units: impl IntoIterator<Item = &'u Rc<Unit>>) -> Vec<f64> {
        self.spend(self.terms.len() as f64 / 2.0 + 4.0); // Most columns go on to meet all the others.
        self.weighted_product(&mut units.into_iter())
    }

    /// The same, for work that only one member does. All must count the same passes.
    pub fn weighted_product(&self, units: &mut dyn Iterator<Item = &Rc<Unit>>) -> Vec<f64> {
        let mut column = self.roots.to_vec();
        for unit in units {
            column.iter_mut().zip(&unit.values).for_each(|(value, factor)| *value *= factor);
        }
        column
    }

    async fn add(&mut self, mut proposals: Vec<Term>) {
        let columns = proposals.iter().map(|term| self.column(&term.units)).collect();
        let mut offers = self.regression.offers(self.crew, columns).await;
        let mut first_surplus = 0.0;
        for _ in 0..self.room() {
            let surplus = |(offer, term): (&Offer, &Term)| {
                self.evidence_of_gain(offer.gain(), &self.regression) - term.price
            };
            let best =
                offers.iter().zip(&proposals).map(surplus).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            // A much weaker term may only be patching what adjusting the first will mend.
            let Some((best, surplus)) = best.filter(|&(_, surplus)| surplus > 0.1 * first_surplus) else {
                break;
            };
            first_surplus = f64::max(first_surplus, surplus);
            self.regression.accept(&mut offers, best);
            self.terms.push(proposals.remove(best));
        }
        self.regression.solve();
    }

    pub async fn drop_idle(&mut self) {
        loop {
            self.crew.breathe().await;
            let shares =
                self.terms.iter().zip(self.evidence_of_terms()).map(|(term, evidence)| evidence / term.price);
            let idle =
                shares.enumerate().filter(|&(_, share)| share < 0.9).min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((index, _)) = idle else { break };
            self.remove(index);
        }
    }

    pub fn remove(&mut self, index: usize) {
        self.terms.remove(index);
        self.regression.remove(index);
        self.regression.solve();
    }

    /// The sum of the terms at each row.
    pub fn sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.sample.len()];
        add_mix(&mut sums, 1.0, &self.regression.coefficients, &|index| &self.regression.columns[index]);
        sums.iter_mut().zip(&*self.roots).for_each(|(sum, root)| *sum /= root);
        sums
    }
}
