//! The arithmetic that the operator table is written in, so that one row serves numbers, SIMD lanes,
//! intervals and formulas alike.

use std::ops::{Add, Div, Mul, Neg, Sub};

pub trait Real:
    Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    fn constant(value: f64) -> Self;
    fn square(self) -> Self;
    fn pow(self, exponent: Self) -> Self;
    fn sqrt(self) -> Self;
    fn exp(self) -> Self;
    fn log(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn tanh(self) -> Self;
    fn abs(self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
    /// The slope of `abs`: -1 or 1, and at zero whatever suits the type.
    fn sign(self) -> Self;
}

impl Real for f64 {
    fn constant(value: f64) -> Self {
        value
    }

    fn square(self) -> Self {
        self * self
    }

    fn pow(self, exponent: Self) -> Self {
        // C's `pow` makes 1 of NaN^0 and 1^NaN, which would give a class to a row with a missing value.
        if self.is_nan() || exponent.is_nan() { Self::NAN } else { libm::pow(self, exponent) }
    }

    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    fn exp(self) -> Self {
        libm::exp(self)
    }

    fn log(self) -> Self {
        libm::log(self)
    }

    fn sin(self) -> Self {
        libm::sin(self)
    }

    fn cos(self) -> Self {
        libm::cos(self)
    }

    fn tanh(self) -> Self {
        libm::tanh(self)
    }

    fn abs(self) -> Self {
        Self::abs(self)
    }

    fn least(self, other: Self) -> Self {
        // Languages differ on whether min(0, -0) is -0, so here it never is.
        libm::fminimum(self, other) + 0.0
    }

    fn greatest(self, other: Self) -> Self {
        libm::fmaximum(self, other) + 0.0
    }

    fn sign(self) -> Self {
        if self == 0.0 { 0.0 } else { self.signum() }
    }
}

/// Implements binary operator traits, one to a row.
macro_rules! arithmetic {
    ($type:ty, |$a:ident, $b:ident| $($trait:ident::$method:ident => $how:expr),* $(,)?) => {
        $(impl std::ops::$trait for $type {
            type Output = Self;

            #[inline]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $how
            }
        })*
    };
}
pub(super) use arithmetic;
