//! The curves that the trend's terms are products of.

use crate::slopes::auto::algebra::add_scaled;
use crate::slopes::auto::sample::Sample;

/// A shape along a line through the inputs: `shape(bias + Σ weight · input)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub shape: Shape,
    pub bias: f64,
    pub weights: Vec<(usize, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
    Step,
    /// Whether a category is in this slot.
    Slot(u8),
}

impl Shape {
    /// The value and the derivative.
    #[inline]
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
            Self::Exp => (libm::exp(z), libm::exp(z)),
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
            Self::Step => ((z > 0.0).into(), 0.0),
            Self::Slot(slot) => ((z == f64::from(slot)).into(), 0.0),
        }
    }

    /// What the search pays for choosing this shape among its like, in units of χ².
    pub fn price(self) -> f64 {
        match self {
            Self::Polynomial(degree) | Self::Uncompressed(degree) => f64::from(degree - 1),
            Self::Log | Self::Exp | Self::Slot(_) => 2.0,
            Self::Sigmoid => 6.0,
            Self::Bump | Self::Wave | Self::Hinge => 9.0,
            // A step has no slope, so where a steep curve would do as well it hides the direction.
            Self::Step => 16.0,
        }
    }
}

impl Factor {
    pub fn on(column: usize, shape: Shape) -> Self {
        Self { shape, bias: 0.0, weights: vec![(column, 1.0)] }
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.weights.iter().map(|&(column, _)| column)
    }

    pub fn weight(&self, column: usize) -> Option<f64> {
        self.weights.iter().find(|&&(other, _)| other == column).map(|&(_, weight)| weight)
    }

    #[inline]
    pub fn argument(&self, point: &[f64]) -> f64 {
        self.weights.iter().fold(self.bias, |sum, &(column, weight)| sum + weight * point[column])
    }

    pub fn arguments(&self, sample: &Sample) -> Vec<f64> {
        let mut sums = vec![self.bias; sample.len()];
        for &(column, weight) in &self.weights {
            add_scaled(&mut sums, weight, &sample.columns[column].values);
        }
        sums
    }

    /// Whether moving its line can change more than its coefficient would.
    pub fn is_adjustable(&self) -> bool {
        match self.shape {
            Shape::Polynomial(_) => self.weights.len() > 1,
            Shape::Uncompressed(_) | Shape::Slot(_) => false,
            _ => true,
        }
    }

    /// Whether it stays finite and smooth wherever the inputs may be.
    pub fn is_tame(&self) -> bool {
        let reach: f64 = self.weights.iter().map(|(_, weight)| weight.abs()).sum();
        match self.shape {
            Shape::Log => self.bias > 1.0002 * reach,
            Shape::Exp => self.bias.abs() + reach < 40.0,
            _ => self.bias.abs() + reach < 1e5,
        }
    }
}
