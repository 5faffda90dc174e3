//! Proposes factors that depend on several inputs at once, through a line or a quadratic form.

use super::factor::{Factor, Feature, Line, Shape};
use super::menu::{Menu, Profile};
use super::pairs::top_singular;
use super::propose::{Market, Proposal};
use super::pursuit::Pursuit;
use crate::slopes::auto::algebra::{centered, dot, product, variance};
use crate::slopes::auto::sample::Bins;

const MOST_INPUTS: usize = 16;
/// With more inputs than this, a quadratic form has only their squares.
const MOST_INPUTS_IN_PRODUCTS: usize = 5;
/// A feature is left out of a direction if it has less than this share of the largest one's part.
const MINOR: f64 = 0.25;
/// The rows that place the bins along a line.
const ROWS_SURVEYED: usize = 320;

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
        let numbers = sample.numbers();
        let active: Vec<_> = numbers.clone().filter(|&column| self.active[column]).collect();
        let few = active.len() < 2 && numbers.clone().count() <= MOST_INPUTS;
        let features = features(&if few { numbers.collect() } else { active });
        let lines = features.iter().filter(|feature| matches!(feature, Feature::Input(_))).count();
        if lines < 2 {
            return Vec::new();
        }
        let (mut columns, mut lengths) = (Vec::new(), Vec::new());
        for feature in &features {
            let column = centered(feature.values(sample).into());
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

    /// The best factor of a weighted sum of features, if they come from more than one input.
    pub fn along(&self, weights: Line) -> Option<Proposal> {
        let mut columns = weights.iter().flat_map(|(feature, _)| feature.columns());
        let first = columns.next()?;
        columns.find(|&column| column != first)?;
        let (weights, bins, profile) = self.pursuit().profile_along(weights)?;
        let menu = self.stands_out(&profile, &bins).then(|| Menu::for_line(&weights, &bins))?;
        let (gain, dish) = self.best_dish(&mut menu.dishes.iter(), &profile)?;
        Some(self.proposal(vec![dish.factor.clone()], gain))
    }
}

impl Pursuit<'_> {
    /// The line, scaled so that the rows have a spread of 1 along it, its bins, and the residuals in those.
    #[inline(never)]
    pub fn profile_along(&self, weights: Line) -> Option<(Line, Bins, Profile)> {
        let mut line = Factor { shape: Shape::Hinge, bias: 0.0, weights };
        let mut places = line.arguments(self.sample);
        let spread = Some(variance(&places).sqrt()).filter(|&spread| spread > 1e-100)?;
        line.weights.iter_mut().for_each(|(_, weight)| *weight /= spread);
        places.iter_mut().for_each(|place| *place /= spread);
        let (bins, roots) = (Bins::new(&places, ROWS_SURVEYED, false), &self.roots);
        let sums = bins.sums(&product(roots, &self.regression.residuals), &product(roots, roots));
        let profile = Profile::new(sums, &[vec![1.0; bins.centers.len()], bins.centers.clone()]);
        Some((line.weights, bins, profile))
    }
}
