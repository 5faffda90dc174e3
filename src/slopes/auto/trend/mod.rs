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
mod propose;
mod pursuit;
mod regression;
mod settle;
mod slants;

use super::Reading;
use super::algebra::dot;
use super::axis::Axis;
use super::sample::Sample;
use crate::crew::Crew;
use factor::{Factor, Feature, Shape};
pub use link::{Kind, Link};
use pursuit::Pursuit;
pub use pursuit::ROUNDING;

/// The rounds after which links are compared.
const TRIAL_ROUNDS: usize = 3;
/// What the log must gain to be preferred, in units of χ².
const LOG_PRICE: f64 = 10.0;
const MOST_ROUNDS: usize = 30;

pub struct Trend {
    pub link: Link,
    factors: Vec<Factor>,
    /// Each is a product of factors.
    terms: Vec<Vec<usize>>,
    coefficients: Vec<f64>,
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
    /// The terms that it is in, and the covariance of their coefficients.
    terms: Vec<usize>,
    covariance: Vec<Vec<f64>>,
}

impl Trend {
    pub async fn fit(crew: Crew<'_>, sample: &Sample<'_>) -> Self {
        let freedom = super::overlap::freedom(crew, sample).await;
        let mut trials = Vec::new();
        for link in Link::candidates(&sample.target) {
            let mut pursuit = Pursuit::new(crew, sample, link).await;
            advance(&mut pursuit, TRIAL_ROUNDS).await;
            let exact = pursuit.is_exact();
            trials.push(pursuit);
            if exact {
                break;
            }
        }
        let cost = |pursuit: &Pursuit| pursuit.cost() + f64::from(pursuit.link.kind == Kind::Log) * LOG_PRICE;
        let mut pursuit =
            trials.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there is a link");
        advance(&mut pursuit, MOST_ROUNDS).await;
        pursuit.settle(&freedom).await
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
        for (input, (role, axis)) in self.inputs.iter().zip(axes).enumerate() {
            let Some(scale) = axis.scale() else { continue };
            let Scratch { factors, slopes } = scratch;
            let span = (!scale.levels.is_empty()).then(|| scale.adjacent_levels(point[input]));
            let factor_slope = |index: usize| {
                let factor = &self.factors[index];
                let weight = factor.rate(input, point);
                match span {
                    // Between levels only the plainest curves can be trusted.
                    Some([low, high])
                        if low < high
                            && !matches!(factor.shape, Shape::Polynomial(..=2) | Shape::Slot(_)) =>
                    {
                        let (argument, bend) =
                            (factor.argument(point), factor.weight(Feature::Product(input, input)));
                        let at = |step: f64| factor.shape.at(argument + step * (weight + step * bend)).0;
                        (at(high - point[input]) - at(low - point[input])) / (high - low)
                    }
                    _ => weight * factors[index].1,
                }
            };
            let term_slope = |&term: &usize| {
                let by_product_rule = |(value, slope): (f64, f64), &factor: &usize| {
                    (value * factors[factor].0, slope * factors[factor].0 + value * factor_slope(factor))
                };
                self.terms[term].iter().fold((1.0, 0.0), by_product_rule).1
            };
            slopes.clear();
            slopes.extend(role.terms.iter().map(term_slope));
            let slope: f64 =
                role.terms.iter().zip(&*slopes).map(|(&term, slope)| self.coefficients[term] * slope).sum();
            let variance: f64 =
                role.covariance.iter().zip(&*slopes).map(|(row, slope)| slope * dot(row, slopes)).sum();
            reading.slopes[input] = rate * (slope + role.faint_slope);
            reading.variances[input] = rate * rate * variance.max(role.least_variance);
        }
    }
}

/// Room for evaluating a trend without allocating.
#[derive(Default)]
pub struct Scratch {
    factors: Vec<(f64, f64)>,
    slopes: Vec<f64>,
}

async fn advance(pursuit: &mut Pursuit<'_>, until: usize) {
    while !pursuit.finished && pursuit.rounds < until {
        pursuit.crew.report("Fitting the trend", pursuit.rounds as f64 / MOST_ROUNDS as f64);
        pursuit.round().await;
    }
}
