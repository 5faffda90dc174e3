//! Proposes factors that depend on several inputs at once, through a line or a quadratic form.

use super::factor::{Factor, Feature, Shape};
use super::menu::{Menu, Profile};
use super::pairs::top_singular;
use super::propose::{Market, Proposal};
use crate::slopes::auto::algebra::{centered, dot, product, variance};
use crate::slopes::auto::sample::Bins;

const MOST_INPUTS: usize = 16;
/// With more inputs than this, a quadratic form has only their squares.
const MOST_INPUTS_IN_PRODUCTS: usize = 5;
/// A feature is left out of a direction if it has less than this share of the largest one's part.
const MINOR: f64 = 0.25;

/// The inputs, their squares, and their products if there are few.
pub fn features(numbers: &[usize]) -> Vec<Feature> {
    let numbers = &numbers[..numbers.len().min(MOST_INPUTS)];
    let mut features: Vec<_> = numbers.iter().map(|&column| Feature::Input(column)).collect();
    for (count, &first) in numbers.iter().enumerate() {
        let from = if numbers.len() <= MOST_INPUTS_IN_PRODUCTS { 0 } else { count };
        features.extend(numbers[from..=count].iter().map(|&second| Feature::product(first, second)));
    }
    features
}

impl Market<'_> {
    /// Factors along the directions in which the target climbs, along the one in which the residuals bend
    /// most (the principal Hessian direction of Li, 1992), and outward from the middle.
    pub async fn along_slants(&self) -> Vec<Proposal> {
        let pursuit = self.pursuit();
        let sample = pursuit.sample;
        let numbers = sample.varying().filter(|&column| sample.columns[column].is_number());
        let active: Vec<_> = numbers.clone().filter(|&column| self.active[column]).collect();
        let few = active.len() < 2 && numbers.clone().count() <= MOST_INPUTS;
        let features = features(&if few { numbers.collect() } else { active });
        let lines = features.iter().filter(|feature| matches!(feature, Feature::Input(_))).count();
        if lines < 2 {
            return Vec::new();
        }
        let (mut columns, mut lengths) = (Vec::new(), Vec::new());
        for feature in &features {
            let column = centered(feature.values(sample));
            let length = dot(&column, &column).sqrt().max(1e-9);
            columns.push(column.iter().map(|value| value / length).collect::<Vec<_>>());
            lengths.push(length);
        }
        let pulls = product(&pursuit.roots, &pursuit.regression.residuals);
        let bends = |column: &Vec<f64>| -> Vec<f64> {
            let weighted = product(column, &pulls);
            columns[..lines].iter().map(|other| dot(other, &weighted)).collect()
        };
        let hessian: Vec<_> = columns[..lines].iter().map(bends).collect();
        let sums = pursuit.sums();
        let climb: Vec<_> = columns.iter().map(|column| dot(column, &sums)).collect();
        let is_square = |feature: &Feature| f64::from(matches!(feature, Feature::Product(a, b) if a == b));
        let outward = features.iter().map(is_square).collect();

        let mut proposals = Vec::new();
        for direction in [climb[..lines].to_vec(), climb, top_singular(&hessian).1, outward] {
            pursuit.crew.breathe().await;
            let largest = direction.iter().fold(0.0, |largest, weight| weight.abs().max(largest));
            let major = (0..direction.len()).filter(|&at| direction[at].abs() > MINOR * largest);
            proposals
                .extend(self.along(major.map(|at| (features[at], direction[at] / lengths[at])).collect()));
        }
        proposals
    }

    /// The best factor of a weighted sum of features.
    pub fn along(&self, weights: Vec<(Feature, f64)>) -> Option<Proposal> {
        let pursuit = self.pursuit();
        let mut line = Factor { shape: Shape::Hinge, bias: 0.0, weights };
        let first = line.columns().next()?;
        line.columns().find(|&column| column != first)?;
        let places = line.arguments(pursuit.sample);
        let spread = Some(variance(&places).sqrt()).filter(|&spread| spread > 1e-100)?;
        line.weights.iter_mut().for_each(|(_, weight)| *weight /= spread);
        let bins = Bins::new(&places.iter().map(|place| place / spread).collect::<Vec<_>>(), false);
        let roots = &pursuit.roots;
        let sums = bins.sums(&product(roots, &pursuit.regression.residuals), &product(roots, roots));
        let profile = Profile::new(sums, [&vec![1.0; bins.centers.len()][..], &bins.centers].into_iter());
        let menu = self.stands_out(&profile, &bins).then(|| Menu::for_line(&line.weights, &bins))?;
        let (gain, dish) = self.best_dish(menu.dishes.iter(), &profile)?;
        Some(self.proposal(vec![dish.factor.clone()], gain))
    }
}
