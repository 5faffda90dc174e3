//! The trend: one model of the whole table, a short sum of products of simple curves.
//!
//! It finds the inputs that matter, holds each fixed while it looks at another, and lets every row help
//! with every slope, which is what noisy tables and tables of many inputs need.

mod adjust;
mod factor;
mod groups;
mod link;
mod menu;
mod pairs;
mod palette;
mod propose;
mod pursuit;
mod regression;
mod reshape;
mod reweigh;
mod settle;
mod slants;
mod term;

use super::Reading;
use super::algebra::dot;
use super::axis::Axis;
use super::sample::Sample;
use crate::crew::Crew;
use factor::Factor;
pub use link::{Kind, Link};
use palette::Palette;
use pursuit::Pursuit;
pub use pursuit::ROUNDING;

/// The rounds after which links are compared, and until which two classes get only the plainest shapes.
const TRIAL_ROUNDS: usize = 3;
/// What the log must gain to be preferred, in units of χ².
const LOG_PRICE: f64 = 10.0;
const MOST_ROUNDS: usize = 30;
/// A trend of fewer terms than this is seldom an imitation.
const FEWEST_TERMS_FOR_RIVALS: usize = 3;
/// With less noise than this, in standard units, local fits mend an imitation. With more inputs, the rivals take
/// long and seldom win.
const LEAST_NOISE_FOR_RIVALS: f64 = 0.02;
const MOST_INPUTS_FOR_RIVALS: usize = 6;

pub struct Trend {
    pub link: Link,
    factors: Vec<Factor>,
    /// Each is a product of factors.
    terms: Vec<Vec<usize>>,
    coefficients: Vec<f64>,
    /// See [`term::Term::price`].
    prices: Vec<f64>,
    /// One for each of the sample's columns.
    pub inputs: Vec<Role>,
    /// The typical residual, in the response's units.
    pub scatter: f64,
    pub spare_rows: usize,
    /// How many numbers were fitted, apart from the controls.
    pub settings: usize,
    /// The inputs whose waves were left out, as noise dominates.
    pub straightened: Vec<usize>,
    /// The two columns in which the residuals have the clearest pattern, if they have one.
    pub unexplained_pair: Option<[usize; 2]>,
    /// For each of the sample's rows, how much larger its residual would be had it been left out.
    pub optimism: Vec<f64>,
}

/// One column's part in the trend.
pub struct Role {
    /// Whether there is evidence that the target goes with it.
    pub matters: bool,
    /// The share of its variance that the other inputs leave unexplained.
    pub freedom: f64,
    pub spread: f64,
    /// See [`Pursuit::ties`].
    pub ties: f64,
    /// The slope of its straight line, if that was too weak to keep.
    faint_slope: f64,
    /// The variance that a straight line's slope would have. No slope is known better.
    least_variance: f64,
    /// The factors and the terms that it is in.
    factors: Vec<usize>,
    terms: Vec<usize>,
    /// Of those terms' coefficients: each row up to the diagonal, with what lies beyond folded in.
    covariance: Vec<Vec<f64>>,
}

impl Trend {
    /// A draft, fitted to fewer rows, saves most of the search.
    pub async fn fit(crew: Crew<'_>, sample: &Sample<'_>, draft: Option<&Self>) -> Self {
        let freedom = super::overlap::freedom(crew, sample).await;
        let mut links = Link::candidates(&sample.target);
        let draft = draft.filter(|draft| links.iter().any(|link| link.kind == draft.link.kind));
        links.retain(|link| draft.is_none_or(|draft| link.kind == draft.link.kind));
        let cost = |pursuit: &Pursuit| pursuit.cost() + f64::from(pursuit.link.kind == Kind::Log) * LOG_PRICE;
        let mut best = None;
        for link in links {
            if best.as_ref().is_some_and(Pursuit::is_exact) {
                break;
            }
            let palette =
                if link.kind == Kind::Odds && draft.is_none() { Palette::Plain } else { Palette::Full };
            let mut pursuit = Pursuit::new(crew, sample, link, palette, draft).await;
            advance(&mut pursuit, TRIAL_ROUNDS).await;
            if best.as_ref().is_none_or(|best| cost(&pursuit) < cost(best)) {
                best = Some(pursuit);
            }
        }
        let mut pursuit = best.expect("there is a link");
        pursuit.widen();
        advance(&mut pursuit, MOST_ROUNDS).await;
        for palette in Palette::RIVALS {
            if draft.is_none() && may_be_imitation(&pursuit) {
                let mut rival = Pursuit::new(crew, sample, pursuit.link, palette, None).await;
                advance(&mut rival, MOST_ROUNDS).await;
                if rival.cost() < pursuit.cost() {
                    pursuit = rival;
                }
            }
        }
        pursuit.settle(&freedom).await
    }

    /// Roughly how long a prediction takes.
    pub fn nanoseconds(&self) -> f64 {
        15.0 * (self.inputs.len() + self.factors.len() + self.terms.len()) as f64
    }

    /// The response predicted at a point.
    pub fn predict(&self, point: &[f64], scratch: &mut Scratch) -> f64 {
        self.link.predict(self.sum(point, scratch)).0
    }

    fn sum(&self, point: &[f64], scratch: &mut Scratch) -> f64 {
        scratch.factors.clear();
        scratch.factors.extend(self.factors.iter().map(|factor| factor.shape.at(factor.argument(point))));
        let value = |term: &Vec<usize>| term.iter().map(|&factor| scratch.factors[factor].0).product::<f64>();
        self.terms.iter().zip(&self.coefficients).map(|(term, coefficient)| coefficient * value(term)).sum()
    }

    /// The prediction and the slopes at a point, with their variances.
    pub fn read(&self, axes: &[Axis], point: &[f64], reading: &mut Reading, scratch: &mut Scratch) {
        let (level, rate) = self.link.predict(self.sum(point, scratch));
        reading.level = level;
        let Scratch { factors, factor_slopes, term_slopes } = scratch;
        factor_slopes.resize(factors.len(), 0.0);
        for (input, (role, axis)) in self.inputs.iter().zip(axes).enumerate() {
            let Some(scale) = axis.scale() else { continue };
            for &index in &role.factors {
                factor_slopes[index] = self.factors[index].slope(input, scale, point, factors[index].1);
            }
            let (mut slope, mut variance) = (role.faint_slope, 0.0);
            term_slopes.clear();
            for (&term, covariance) in role.terms.iter().zip(&role.covariance) {
                let by_product_rule = |(value, slope): (f64, f64), &factor: &usize| {
                    (value * factors[factor].0, slope * factors[factor].0 + value * factor_slopes[factor])
                };
                let own = self.terms[term].iter().fold((1.0, 0.0), by_product_rule).1;
                term_slopes.push(own);
                slope += self.coefficients[term] * own;
                variance += own * dot(covariance, term_slopes);
            }
            role.factors.iter().for_each(|&index| factor_slopes[index] = 0.0);
            reading.slopes[input] = rate * slope;
            reading.variances[input] = rate * rate * variance.max(role.least_variance);
        }
    }
}

/// Room for evaluating a trend without allocating.
#[derive(Default)]
pub struct Scratch {
    /// Each one's value, and its derivative by its argument.
    factors: Vec<(f64, f64)>,
    /// Along one input. They are all 0 between inputs.
    factor_slopes: Vec<f64>,
    term_slopes: Vec<f64>,
}

fn may_be_imitation(pursuit: &Pursuit) -> bool {
    // Classes that plain shapes separate have nothing left to find.
    pursuit.palette != Palette::Plain
        && pursuit.chosen() >= FEWEST_TERMS_FOR_RIVALS
        && pursuit.noise().sqrt() > LEAST_NOISE_FOR_RIVALS
        && pursuit.active_count() <= MOST_INPUTS_FOR_RIVALS
}

async fn advance(pursuit: &mut Pursuit<'_>, until: usize) {
    while !pursuit.finished && pursuit.rounds < until {
        pursuit.crew.report("Fitting the trend", pursuit.rounds as f64 / MOST_ROUNDS as f64);
        pursuit.round().await;
    }
}
