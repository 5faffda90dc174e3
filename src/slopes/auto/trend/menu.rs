//! The factors on offer along one line through the inputs, and a quick estimate of what each would gain.
//!
//! Everything here works on sums over a few dozen bins, so it costs the same for any number of rows.

use super::factor::{Factor, Feature, Shape};
use crate::slopes::auto::algebra::{add_scaled, dot, product};
use crate::slopes::auto::sample::{Bins, Variable};
use std::f64::consts::FRAC_PI_4;

const HIGHEST_DEGREE: u8 = 12;
/// With fewer values than this, an input can show no shape that a low polynomial lacks.
const FEWEST_BINS_FOR_SHAPES: usize = 6;

pub struct Menu {
    pub dishes: Vec<Dish>,
}

pub struct Dish {
    pub factor: Factor,
    /// At the center of each bin.
    pub values: Vec<f64>,
}

impl Menu {
    pub fn for_column(column: usize, variable: &Variable) -> Self {
        let Some(scale) = variable.axis.scale() else {
            let slots = variable.bins.centers.iter().map(|&slot| (Shape::Slot(slot as u8), 0.0, 1.0));
            return Self::new(&[(Feature::Input(column), 1.0)], &variable.bins, slots.collect());
        };
        let degrees = 1..=HIGHEST_DEGREE.min(variable.bins.edges.len() as u8);
        let mut shapes: Vec<_> = degrees.map(|degree| (Shape::Polynomial(degree), 0.0, 1.0)).collect();
        if scale.compressed {
            shapes.extend([1, 2].map(|power| (Shape::Uncompressed(power), scale.middle, scale.radius)));
        }
        if variable.bins.centers.len() > 2 {
            for side in [1.0, -1.0] {
                shapes.extend([
                    (Shape::Log, 1.02, side),
                    (Shape::Log, 1.3, side),
                    (Shape::Exp, 0.0, 3.0 * side),
                ]);
            }
        }
        shapes.extend(placed_shapes(&variable.bins, variable.variance.sqrt()));
        Self::new(&[(Feature::Input(column), 1.0)], &variable.bins, shapes)
    }

    /// For a line across several inputs, along which the rows have a spread of 1.
    pub fn for_line(weights: &[(Feature, f64)], bins: &Bins) -> Self {
        let mut shapes = vec![(Shape::Polynomial(2), 0.0, 0.4), (Shape::Polynomial(3), 0.0, 0.4)];
        shapes.extend([0.7, -0.7, -2.0].map(|rate| (Shape::Exp, 0.0, rate)));
        shapes.push((Shape::Log, 0.3, 1.0));
        shapes.extend(placed_shapes(bins, 1.0));
        Self::new(weights, bins, shapes)
    }

    /// Curves that level off, placed more finely than in the other menus. The line is as above.
    pub fn of_rivals(weights: &[(Feature, f64)], bins: &Bins) -> Self {
        let mut shapes = Vec::new();
        if bins.centers.len() >= FEWEST_BINS_FOR_SHAPES {
            shapes.extend([0.7, -0.7, 2.0, -2.0].map(|rate| (Shape::Exp, 0.0, rate)));
            for edge in bins.spaced_edges(12) {
                let mut place = |shape, rates: &[f64]| {
                    shapes.extend(rates.iter().map(|&rate| (shape, -edge * rate, rate)))
                };
                place(Shape::Sigmoid, &[2.5, 5.0, 10.0]);
                place(Shape::Ramp, &[4.0]);
                place(Shape::Bump, &[0.7, 1.6]);
            }
        }
        Self::new(weights, bins, shapes)
    }

    /// Each shape comes with a bias and a rate along the line.
    fn new(line: &[(Feature, f64)], bins: &Bins, shapes: Vec<(Shape, f64, f64)>) -> Self {
        // The waves of one rate come together, and are all mixes of the same sines and cosines.
        let (mut wave_rate, mut waves) = (0.0, Vec::new());
        let mut dishes = Vec::with_capacity(shapes.len());
        for (shape, bias, rate) in shapes {
            let values = if shape == Shape::Wave {
                if std::mem::replace(&mut wave_rate, rate) != rate {
                    waves = bins.centers.iter().map(|center| shape.at(rate * center)).collect();
                }
                let (sine, cosine) = shape.at(bias);
                waves.iter().map(|wave| wave.0 * cosine + wave.1 * sine).collect()
            } else {
                bins.centers.iter().map(|center| shape.at(bias + rate * center).0).collect()
            };
            let weights = line.iter().map(|&(feature, weight)| (feature, rate * weight)).collect();
            let factor = Factor { shape, bias, weights };
            dishes.extend(factor.is_tame().then_some(Dish { factor, values }));
        }
        Self { dishes }
    }
}

impl Dish {
    /// A factor of one column that is already in use.
    pub fn of(factor: &Factor, bins: &Bins) -> Self {
        let value = |center: &f64| factor.shape.at(factor.bias + factor.weights[0].1 * center).0;
        Self { factor: factor.clone(), values: bins.centers.iter().map(value).collect() }
    }
}

fn placed_shapes(bins: &Bins, spread: f64) -> Vec<(Shape, f64, f64)> {
    let count = bins.centers.len();
    let mut shapes = Vec::new();
    if count < FEWEST_BINS_FOR_SHAPES {
        return shapes;
    }
    let mut place = |shape, at: f64, rate: f64| shapes.push((shape, -at * rate / spread, rate / spread));
    for (edge, side) in bins.spaced_edges(16).flat_map(|edge| [(edge, 1.0), (edge, -1.0)]) {
        place(Shape::Hinge, edge, side);
        place(Shape::Step, edge, side);
    }
    for edge in bins.spaced_edges(8) {
        [4.0, -4.0, 12.0].into_iter().for_each(|rate| place(Shape::Sigmoid, edge, rate));
        [1.2, 3.0].into_iter().for_each(|rate| place(Shape::Bump, edge, rate));
    }
    // In radians per standard deviation, up to about four bins a period.
    for frequency in (2..count * 5 / 8).map(|step| 0.7 * step as f64) {
        shapes.extend((0..4).map(|phase| (Shape::Wave, FRAC_PI_4 * f64::from(phase), frequency / spread)));
    }
    shapes
}

/// The residuals along one line, as seen through a term that a factor would multiply.
pub struct Profile {
    /// Each bin's sum of the term times the residual, and of the term squared.
    pulls: Vec<f64>,
    masses: Vec<f64>,
    /// What the trend can already do here: an orthonormal basis, each vector times the masses.
    taken: Vec<Vec<f64>>,
}

impl Profile {
    pub fn new([mut pulls, masses]: [Vec<f64>; 2], present: &[Vec<f64>]) -> Self {
        let (mut basis, mut taken): (Vec<Vec<f64>>, Vec<Vec<f64>>) = Default::default();
        for values in present {
            let whole = dot(values, &product(values, &masses));
            let mut values = values.clone();
            for (vector, weighted) in basis.iter().zip(&taken) {
                let overlap = dot(&values, weighted);
                add_scaled(&mut values, -overlap, vector);
            }
            let left = dot(&values, &product(&values, &masses));
            if left > 1e-9 * whole {
                values.iter_mut().for_each(|value| *value /= left.sqrt());
                let weighted = product(&values, &masses);
                let pull = dot(&values, &pulls);
                add_scaled(&mut pulls, -pull, &weighted);
                basis.push(values);
                taken.push(weighted);
            }
        }
        Self { pulls, masses, taken }
    }

    /// The fall in the sum of squares from a free constant in every bin.
    pub fn most_gain(&self) -> f64 {
        self.pulls
            .iter()
            .zip(&self.masses)
            .filter(|(_, mass)| **mass > 0.0)
            .map(|(pull, mass)| pull * pull / mass)
            .sum()
    }

    pub fn gain(&self, values: &[f64]) -> f64 {
        let whole: f64 = values.iter().zip(&self.masses).map(|(value, mass)| value * value * mass).sum();
        let overlaps = self.taken.iter().map(|weighted| dot(values, weighted));
        let left = overlaps.fold(whole, |left, overlap| left - overlap * overlap);
        let pull = dot(values, &self.pulls);
        if left > 1e-7 * whole { pull * pull / left } else { 0.0 }
    }
}
