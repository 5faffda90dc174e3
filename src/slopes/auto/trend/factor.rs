//! The curves that the trend's terms are products of.

use crate::slopes::auto::algebra::{add_scaled, product};
use crate::slopes::auto::axis::Scale;
use crate::slopes::auto::sample::Sample;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// `shape(bias + Σ weight · feature)`. With one input it is a curve, with several a ridge, and with their
/// squares and products a ring or a saddle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factor {
    pub shape: Shape,
    pub bias: f64,
    pub weights: Line,
}

/// Features, each with its weight.
pub type Line = Vec<(Feature, f64)>;

/// One of the sample's columns, or the product of two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Feature {
    Input(usize),
    Product(usize, usize),
}

impl Feature {
    pub fn product(first: usize, second: usize) -> Self {
        Self::Product(first.min(second), first.max(second))
    }

    pub fn columns(self) -> [usize; 2] {
        match self {
            Self::Input(column) => [column; 2],
            Self::Product(a, b) => [a, b],
        }
    }

    pub fn values<'a>(self, sample: &'a Sample) -> Cow<'a, [f64]> {
        match self {
            Self::Input(column) => sample.columns[column].values.as_slice().into(),
            Self::Product(a, b) => product(&sample.columns[a].values, &sample.columns[b].values).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// The Legendre polynomial of this degree.
    Polynomial(u8),
    /// This power of an input whose tails the axis has drawn in, as it was before.
    Uncompressed(u8),
    Log,
    Exp,
    Sigmoid,
    Bump,
    Wave,
    Hinge,
    /// A hinge with a round corner.
    Ramp,
    Step,
    /// Whether a category is in this slot.
    Slot(u8),
}

impl Shape {
    /// The value and the derivative.
    #[inline(never)]
    pub fn at(self, z: f64) -> (f64, f64) {
        match self {
            Self::Polynomial(degree) => {
                let (mut before, mut value, mut slope) = (1.0, z, 1.0);
                for k in (2..=degree).map(f64::from) {
                    slope = k * value + z * slope;
                    (before, value) = (value, ((2.0 * k - 1.0) * z * value - (k - 1.0) * before) / k);
                }
                (value, slope)
            }
            Self::Uncompressed(power) => {
                let sinh = libm::sinh(z);
                let cosh = (1.0 + sinh * sinh).sqrt();
                if power == 1 { (sinh, cosh) } else { (sinh * sinh, 2.0 * sinh * cosh) }
            }
            Self::Log => (libm::log(z.max(1e-9)), 1.0 / z.max(1e-9)),
            Self::Exp => [libm::exp(z); 2].into(),
            Self::Sigmoid => {
                let value = 1.0 / (1.0 + libm::exp(-z));
                (value, value * (1.0 - value))
            }
            Self::Bump => {
                let value = libm::exp(-z * z);
                (value, -2.0 * z * value)
            }
            Self::Wave => libm::sincos(z),
            Self::Hinge => (z.max(0.0), (z > 0.0).into()),
            Self::Ramp => {
                let tail = libm::exp(-z.abs());
                (z.max(0.0) + libm::log(1.0 + tail), if z > 0.0 { 1.0 } else { tail } / (1.0 + tail))
            }
            Self::Step => ((z > 0.0).into(), 0.0),
            Self::Slot(slot) => ((z == f64::from(slot)).into(), 0.0),
        }
    }

    /// What the search pays for choosing this shape among its like, in units of χ².
    pub fn price(self) -> f64 {
        match self {
            Self::Polynomial(degree) | Self::Uncompressed(degree) => 1.5 * f64::from(degree - 1),
            Self::Log | Self::Exp | Self::Slot(_) => 2.0,
            Self::Sigmoid => 9.0,
            Self::Bump | Self::Wave | Self::Hinge => 12.0,
            Self::Ramp => 18.0,
            // A step has no slope, so where a steep curve would do as well it hides the direction.
            Self::Step => 18.0,
        }
    }
}

impl Factor {
    pub fn on(column: usize, shape: Shape) -> Self {
        Self { shape, bias: 0.0, weights: vec![(Feature::Input(column), 1.0)] }
    }

    /// With repeats.
    pub fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.weights.iter().flat_map(|&(feature, _)| feature.columns())
    }

    pub fn has(&self, column: usize) -> bool {
        self.weights.iter().any(|(feature, _)| feature.columns().contains(&column))
    }

    /// The input, if the factor is a curve of one.
    pub fn only_input(&self) -> Option<usize> {
        if let [(Feature::Input(column), _)] = self.weights[..] { Some(column) } else { None }
    }

    pub fn weight(&self, feature: Feature) -> f64 {
        self.weights.iter().find(|&&(other, _)| other == feature).map_or(0.0, |&(_, weight)| weight)
    }

    #[inline]
    pub fn argument(&self, point: &[f64]) -> f64 {
        self.weights.iter().fold(self.bias, |sum, &(feature, weight)| match feature {
            Feature::Input(column) => sum + weight * point[column],
            Feature::Product(a, b) => sum + weight * point[a] * point[b],
        })
    }

    /// The slope along an input, given the shape's derivative at the point.
    #[inline]
    pub fn slope(&self, input: usize, scale: &Scale, point: &[f64], derivative: f64) -> f64 {
        let rate = self.rate(input, point);
        // Between levels only the plainest curves can be trusted, so the others get the change across them.
        if !scale.levels.is_empty() && !matches!(self.shape, Shape::Polynomial(..=2)) {
            let [low, high] = scale.adjacent_levels(point[input]);
            let (argument, bend) = (self.argument(point), self.weight(Feature::Product(input, input)));
            let at = |step: f64| self.shape.at(argument + step * (rate + step * bend)).0;
            if low < high {
                return (at(high - point[input]) - at(low - point[input])) / (high - low);
            }
        }
        rate * derivative
    }

    /// The derivative of the argument by one input.
    #[inline]
    fn rate(&self, input: usize, point: &[f64]) -> f64 {
        let only_if = |column: usize, value: f64| if column == input { value } else { 0.0 };
        self.weights.iter().fold(0.0, |sum, &(feature, weight)| match feature {
            Feature::Input(column) => sum + only_if(column, weight),
            Feature::Product(a, b) => sum + weight * (only_if(a, point[b]) + only_if(b, point[a])),
        })
    }

    pub fn arguments(&self, sample: &Sample) -> Vec<f64> {
        let mut sums = vec![self.bias; sample.len()];
        for &(feature, weight) in &self.weights {
            add_scaled(&mut sums, weight, &feature.values(sample));
        }
        sums
    }

    /// Whether it can turn the target's direction more than once.
    pub fn is_wavy(&self) -> bool {
        !matches!(
            self.shape,
            Shape::Polynomial(..=2) | Shape::Uncompressed(_) | Shape::Log | Shape::Exp | Shape::Slot(_)
        )
    }

    /// Whether it could be standing in for a curve that levels off.
    pub fn may_imitate(&self) -> bool {
        matches!(self.shape, Shape::Polynomial(2..=3) | Shape::Wave | Shape::Bump | Shape::Hinge)
    }

    /// Whether moving its line can change more than its coefficient would.
    pub fn is_adjustable(&self) -> bool {
        match self.shape {
            Shape::Polynomial(_) => self.only_input().is_none(),
            Shape::Uncompressed(_) | Shape::Slot(_) => false,
            _ => true,
        }
    }

    /// The most that the argument can differ from the bias.
    fn reach(&self) -> f64 {
        self.weights.iter().map(|(_, weight)| weight.abs()).sum()
    }

    /// A quick wave that is only luck does far more harm to slopes than to values, so it costs more.
    pub fn price(&self) -> f64 {
        let roughness =
            if matches!(self.shape, Shape::Wave | Shape::Bump) { self.reach().min(15.0) } else { 0.0 };
        self.shape.price() + 0.6 * roughness
    }

    /// Whether it stays finite and smooth wherever the inputs may be.
    pub fn is_tame(&self) -> bool {
        let reach = self.reach();
        match self.shape {
            Shape::Log => {
                let lowest = |&(feature, weight): &(Feature, f64)| match feature {
                    Feature::Product(a, b) if a == b => weight.min(0.0),
                    _ => -weight.abs(),
                };
                self.bias + self.weights.iter().map(lowest).sum::<f64>() > 2e-4 * reach
            }
            Shape::Exp => self.bias.abs() + reach < 40.0,
            // Anything narrower would only be fitting single rows.
            Shape::Bump => reach < 30.0,
            Shape::Wave => reach < 100.0,
            _ => self.bias.abs() + reach < 1e5,
        }
    }
}
