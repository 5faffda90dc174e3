//! Shortlists the terms most likely to help: mostly a term already in the trend, times one more factor.

use super::factor::{Factor, Shape};
use super::menu::{Dish, Profile};
use super::pursuit::Pursuit;
use super::term::{Term, Unit, shared_unit, units_of};
use crate::slopes::auto::algebra::product;
use crate::slopes::auto::sample::Bins;
use crate::slopes::batch::if_worth_sharing;
use crate::table::order::sorted_by;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const MOST_FACTORS: usize = 5;
/// With at most this many inputs, products of three or more are tried without a lead.
pub const MOST_INPUTS_IN_GROUPS: usize = 14;
/// A cap on rows × terms × inputs in a wide search.
const MOST_WORK: usize = 60_000_000;
const NANOSECONDS_PER_CELL: f64 = 1.5;

/// One place to look for terms.
enum Lead {
    /// A product, times a factor of any of some inputs.
    Extension(Vec<Rc<Unit>>, Vec<usize>),
    Slants,
    Pairs,
    Groups,
    Diagonal(usize),
}

impl Lead {
    /// Roughly how many passes over a column it takes, in a sample of so many.
    fn passes(&self, columns: usize) -> usize {
        match self {
            Self::Extension(_, inputs) => 2 + inputs.len(),
            Self::Slants => 60,
            Self::Pairs => 60 + columns * columns / 3,
            Self::Groups | Self::Diagonal(_) => 10,
        }
    }
}

#[derive(Serialize, Deserialize)]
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
        let leads = market.leads(wide);
        let costs: Vec<_> = leads.iter().map(|lead| lead.passes(self.sample.columns.len())).collect();
        let cells = costs.iter().sum::<usize>() as f64 * self.sample.len() as f64;
        let crew = if_worth_sharing(self.crew, cells * NANOSECONDS_PER_CELL);
        let proposals = crew.map_uneven(&costs, async |at| market.follow(&leads[at]).await).await;
        let proposals = sorted_by(proposals.into_iter().flatten().collect(), |proposal| -proposal.promise);
        let wanted = (8 + 3 * market.active.iter().filter(|&&active| active).count()).min(32);
        let mut units = market.units.clone();
        let mut terms: Vec<Term> = Vec::new();
        for proposal in proposals.into_iter().take_while(|proposal| proposal.promise > 0.3) {
            if terms.len() < wanted
                && !terms.iter().any(|term| is_product(&term.units, proposal.factors.iter()))
            {
                let unit = |factor: &Factor| shared_unit(&mut units, factor, &|| self.unit(factor.clone()));
                terms
                    .push(Term { units: proposal.factors.iter().map(unit).collect(), price: proposal.price });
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
        let units = units_of(&pursuit.terms);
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

    fn leads(&self, wide: bool) -> Vec<Lead> {
        let pursuit = self.pursuit;
        let varying: Vec<_> = pursuit.sample.varying().collect();
        let mut leads = vec![Lead::Slants];
        if wide {
            leads.extend([Lead::Pairs, Lead::Groups]);
            leads.extend((0..self.diagonals()).map(Lead::Diagonal));
        }
        let strangers_welcome =
            if wide { MOST_WORK / (pursuit.sample.len() * varying.len()).max(1) } else { 0 };
        for (rank, parent) in
            self.parents(wide && varying.len() <= MOST_INPUTS_IN_GROUPS).into_iter().enumerate()
        {
            let mut inputs = varying.clone();
            inputs.retain(|&input| {
                (self.active[input] || rank <= strangers_welcome)
                    && !parent.iter().any(|unit| unit.factor.only_input() == Some(input))
            });
            pursuit.spend(pursuit.terms.len() as f64 / 2.0 + 4.0 + 3.0 * inputs.len() as f64);
            leads.push(Lead::Extension(parent, inputs));
        }
        leads
    }

    async fn follow(&self, lead: &Lead) -> Vec<Proposal> {
        match lead {
            Lead::Slants => self.along_slants().await,
            Lead::Pairs => self.in_pairs().await,
            Lead::Groups => self.in_groups().await.into_iter().collect(),
            Lead::Diagonal(flips) => self.along_diagonal(*flips).into_iter().collect(),
            Lead::Extension(parent, inputs) => {
                let Pursuit { crew, sample, regression, .. } = self.pursuit;
                let column = self.pursuit.weighted_product(&mut parent.iter());
                let (pulls, masses) = (product(&column, &regression.residuals), product(&column, &column));
                let mut proposals = Vec::new();
                for (done, &input) in inputs.iter().enumerate() {
                    let sums = sample.columns[input].bins.sums(&pulls, &masses);
                    proposals.extend(self.extensions(parent, input, sums));
                    if done % 64 == 63 {
                        crew.breathe().await;
                    }
                }
                proposals
            }
        }
    }

    /// The products worth extending: each term, and each term less one factor.
    fn parents(&self, all_pairs: bool) -> Vec<Vec<Rc<Unit>>> {
        let mut parents: Vec<Vec<Rc<Unit>>> = Vec::new();
        let mut include = |units: Vec<Rc<Unit>>| {
            let known = |other: &Vec<_>| is_product(other, units.iter().map(|unit| &unit.factor));
            let is_allowed = units.iter().all(|unit| self.pursuit.may_use(&unit.factor));
            if is_allowed && units.len() < MOST_FACTORS && !parents.iter().any(known) {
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
        let used = (0..self.active.len()).filter(|&column| factor.has(column));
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
        dishes: &mut dyn Iterator<Item = &'d Dish>,
        profile: &Profile,
    ) -> Option<(f64, &'d Dish)> {
        let surplus = |&(gain, dish): &(f64, &Dish)| gain / self.noise - dish.factor.price();
        let dishes = dishes.filter(|dish| self.pursuit.may_use(&dish.factor));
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
        let profile = Profile::new(sums, &present);
        let is_plain = |dish: &&Dish| match dish.factor.shape {
            Shape::Polynomial(own) => own <= degree.max(1) + 2,
            shape => matches!(shape, Shape::Slot(_) | Shape::Uncompressed(_)),
        };
        let dishes = &self.pursuit.menu(input).dishes;
        let in_use = self.units.iter().filter(of_input).filter(|unit| unit.factor.is_adjustable());
        let in_use: Vec<_> = in_use.map(|unit| Dish::of(&unit.factor, bins)).collect();
        let mut best = vec![
            self.best_dish(&mut dishes.iter().filter(is_plain), &profile),
            self.best_dish(&mut in_use.iter(), &profile),
        ];
        if self.stands_out(&profile, bins) || (parent.is_empty() && self.active[input]) {
            best.push(
                self.best_dish(&mut dishes.iter().filter(|dish| dish.factor.is_adjustable()), &profile),
            );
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
