//! Shortlists the terms most likely to help: mostly a term already in the trend, times one more factor.

use super::factor::{Factor, Shape};
use super::menu::{Dish, Profile};
use super::pursuit::{Pursuit, Term, Unit};
use crate::slopes::auto::algebra::product;
use crate::slopes::auto::sample::Bins;
use crate::table::order::sorted_by;
use std::rc::Rc;

const MOST_FACTORS: usize = 5;
/// With at most this many inputs, products of three or more are tried without a lead.
pub const MOST_INPUTS_IN_GROUPS: usize = 14;
/// A cap on rows × terms × inputs in a wide search.
const MOST_WORK: usize = 60_000_000;

pub struct Proposal {
    pub factors: Vec<Factor>,
    price: f64,
    /// Estimated evidence over price.
    promise: f64,
}

/// What prices depend on, as the trend now stands.
pub struct Market<'a> {
    pursuit: &'a Pursuit<'a>,
    pub active: Vec<bool>,
    /// Each once.
    units: Vec<Rc<Unit>>,
    /// The sum of squares that one unit of χ² stands for.
    pub noise: f64,
    base_price: f64,
    /// For choosing an active input, and for bringing in another.
    input_prices: [f64; 2],
}

impl Pursuit<'_> {
    /// A wide search also tries inputs that have shown no effect, in products.
    pub async fn propose(&self, wide: bool) -> Vec<Term> {
        if self.room() == 0 {
            return Vec::new();
        }
        let market = Market::new(self);
        let (sample, active) = (self.sample, &market.active);
        let varying: Vec<_> = sample.varying().collect();
        let parents = market.parents(wide && varying.len() <= MOST_INPUTS_IN_GROUPS);
        let strangers_welcome = if wide { MOST_WORK / (sample.len() * varying.len()).max(1) } else { 0 };
        let mut proposals = Vec::new();
        for (rank, parent) in parents.iter().enumerate() {
            let column = self.column(parent);
            let (pulls, masses) = (product(&column, &self.regression.residuals), product(&column, &column));
            for &input in varying.iter().filter(|&&input| active[input] || rank <= strangers_welcome) {
                if !parent.iter().any(|unit| unit.factor.only_input() == Some(input)) {
                    self.spend(3.0);
                    let sums = sample.columns[input].bins.sums(&pulls, &masses);
                    proposals.extend(market.extensions(parent, input, sums));
                }
                if input % 64 == 0 {
                    self.crew.breathe().await;
                }
            }
            self.crew.breathe().await;
        }
        proposals.extend(market.along_slants().await);
        if wide {
            proposals.extend(market.in_pairs().await);
            proposals.extend(market.in_groups().await);
            proposals.extend(market.along_diagonals().await);
        }

        let proposals = sorted_by(proposals, |proposal| -proposal.promise);
        let wanted = (8 + 3 * active.iter().filter(|&&active| active).count()).min(32);
        let mut units = market.units.clone();
        let mut terms: Vec<Term> = Vec::new();
        for proposal in proposals.into_iter().take_while(|proposal| proposal.promise > 0.3) {
            if terms.len() < wanted
                && !terms.iter().any(|term| is_product(&term.units, proposal.factors.iter()))
            {
                let unit = |factor: Factor| {
                    units.iter().find(|unit| unit.factor == factor).cloned().unwrap_or_else(|| {
                        units.push(self.unit(factor));
                        units[units.len() - 1].clone()
                    })
                };
                terms.push(Term {
                    units: proposal.factors.into_iter().map(unit).collect(),
                    price: proposal.price,
                });
            }
        }
        terms
    }
}

fn is_product<'a>(units: &[Rc<Unit>], mut factors: impl ExactSizeIterator<Item = &'a Factor>) -> bool {
    units.len() == factors.len() && factors.all(|factor| units.iter().any(|unit| unit.factor == *factor))
}

impl<'a> Market<'a> {
    fn new(pursuit: &'a Pursuit<'a>) -> Self {
        let active = pursuit.active();
        let units = pursuit.units();
        let twice_log = |count: usize| 2.0 * libm::log(count.max(1) as f64);
        let input_prices = [
            twice_log(active.iter().filter(|&&active| active).count()) / 2.0,
            4.0 + twice_log(pursuit.sample.varying().count()),
        ];
        let base_price = (twice_log(pursuit.sample.len()) / 2.0).max(5.5);
        Self { pursuit, active, units, noise: pursuit.noise(), base_price, input_prices }
    }

    pub fn pursuit(&self) -> &'a Pursuit<'a> {
        self.pursuit
    }

    /// The products worth extending: each term, and each term less one factor.
    fn parents(&self, all_pairs: bool) -> Vec<Vec<Rc<Unit>>> {
        let mut parents: Vec<Vec<Rc<Unit>>> = Vec::new();
        let mut include = |units: Vec<Rc<Unit>>| {
            let known = |other: &Vec<_>| is_product(other, units.iter().map(|unit| &unit.factor));
            if units.len() < MOST_FACTORS && !parents.iter().any(known) {
                parents.push(units);
            }
        };
        for term in
            self.pursuit.terms.iter().filter(|term| all_pairs || term.columns().all(|at| self.active[at]))
        {
            include(term.units.clone());
            (0..term.units.len())
                .for_each(|skipped| include([&term.units[..skipped], &term.units[skipped + 1..]].concat()));
        }
        let lines = self.units.iter().filter(|unit| all_pairs && unit.factor.shape == Shape::Polynomial(1));
        for (count, first) in lines.clone().enumerate() {
            lines.clone().take(count).for_each(|second| include(vec![first.clone(), second.clone()]));
        }
        parents
    }

    fn factor_price(&self, factor: &Factor) -> f64 {
        let reused = self.units.iter().any(|unit| unit.factor == *factor);
        let used = (0..self.active.len()).filter(|&column| factor.columns().any(|other| other == column));
        let inputs: f64 = used.map(|column| self.input_prices[usize::from(!self.active[column])]).sum();
        let turning = 3.0 * (factor.weights.len() - 1) as f64;
        if reused && factor.is_adjustable() {
            3.0 + self.input_prices[0]
        } else {
            factor.price() + inputs + turning
        }
    }

    pub fn proposal(&self, factors: Vec<Factor>, gain: f64) -> Proposal {
        let ties = |factor: &Factor| self.pursuit.ties(factor.columns());
        let base = self.base_price * self.pursuit.ties(factors.iter().flat_map(Factor::columns));
        let price = base + factors.iter().map(|factor| self.factor_price(factor) * ties(factor)).sum::<f64>();
        Proposal { factors, price, promise: self.promise(gain, price) }
    }

    /// Above 1 it grows with the surplus, so that a strong term isn't ranked low for being dear.
    fn promise(&self, gain: f64, price: f64) -> f64 {
        let evidence = gain / self.noise;
        if evidence > price { 1.0 + evidence - price } else { evidence / price }
    }

    pub fn best_dish<'d>(
        &self,
        dishes: impl Iterator<Item = &'d Dish>,
        profile: &Profile,
    ) -> Option<(f64, &'d Dish)> {
        let surplus = |&(gain, dish): &(f64, &Dish)| gain / self.noise - dish.factor.price();
        dishes.map(|dish| (profile.gain(&dish.values), dish)).max_by(|a, b| surplus(a).total_cmp(&surplus(b)))
    }

    /// The best plain factor, the best one in use and the best other to multiply `parent` by.
    fn extensions(&self, parent: &[Rc<Unit>], input: usize, sums: [Vec<f64>; 2]) -> Vec<Proposal> {
        let bins = &self.pursuit.sample.columns[input].bins;
        let factors = || parent.iter().map(|unit| &unit.factor);
        let of_input = |unit: &&Rc<Unit>| unit.factor.only_input() == Some(input);
        let (mut present, mut degree) = (Vec::new(), 0);
        for term in &self.pursuit.terms {
            if term.units.len() <= parent.len() + 1
                && parent.iter().all(|unit| term.units.iter().any(|other| Rc::ptr_eq(unit, other)))
            {
                if term.units.len() == parent.len() {
                    present.push(vec![1.0; bins.centers.len()]);
                } else if let Some(unit) = term.units.iter().find(of_input) {
                    present.push(Dish::of(&unit.factor, bins).values);
                    if let Shape::Polynomial(own) = unit.factor.shape {
                        degree = degree.max(own);
                    }
                }
            }
        }
        let profile = Profile::new(sums, present.iter().map(Vec::as_slice));
        let is_plain = |dish: &&Dish| match dish.factor.shape {
            Shape::Polynomial(own) => own <= degree.max(1) + 2,
            shape => matches!(shape, Shape::Slot(_) | Shape::Uncompressed(_)),
        };
        let dishes = &self.pursuit.menu(input).dishes;
        let in_use = self.units.iter().filter(of_input).filter(|unit| unit.factor.is_adjustable());
        let in_use: Vec<_> = in_use.map(|unit| Dish::of(&unit.factor, bins)).collect();
        let mut best = vec![
            self.best_dish(dishes.iter().filter(is_plain), &profile),
            self.best_dish(in_use.iter(), &profile),
        ];
        if self.stands_out(&profile, bins) || (parent.is_empty() && self.active[input]) {
            best.push(self.best_dish(dishes.iter().filter(|dish| dish.factor.is_adjustable()), &profile));
        }
        let worthwhile = best.into_iter().flatten().filter(|(gain, _)| *gain > 2.0 * self.noise);
        worthwhile
            .map(|(gain, dish)| self.proposal(factors().chain([&dish.factor]).cloned().collect(), gain))
            .collect()
    }

    /// Whether the bins differ by more than noise would make them.
    pub fn stands_out(&self, profile: &Profile, bins: &Bins) -> bool {
        let count = bins.centers.len() as f64;
        profile.most_gain() / self.noise > count + 2.0 * (2.0 * count).sqrt()
    }
}
