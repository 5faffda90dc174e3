//! Interval arithmetic.
//!
//! Invariant: an interval holds every value but NaN that the floating-point formula can take. The bounds
//! are rounded as the values are, which keeps exact zeros exact. -0 counts as less than 0, so that 1/x
//! is positive for x in [0, 5], while 1/(2 - x) takes both signs for x in [2, 5], as it does on a table.

use super::real::{Real, arithmetic};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// Proved to be a continuous real function throughout: no pole, and no root or logarithm of a negative.
    pub defined: bool,
}

impl Interval {
    pub const ALL: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    /// The values of a formula that is NaN throughout.
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, defined: false };

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high, defined: true }
    }

    pub const fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    /// From a lowest and a highest value, where `None` is unbounded. It is empty if either is NaN.
    pub fn between((low, high): (Option<f64>, Option<f64>)) -> Self {
        let range = Self::new(low.unwrap_or(f64::NEG_INFINITY) + 0.0, high.unwrap_or(f64::INFINITY));
        if range.low.is_nan() || range.high.is_nan() { Self::EMPTY } else { range }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The smallest interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        let defined = self.defined && other.defined;
        Self {
            low: libm::fminimum(self.low, other.low),
            high: libm::fmaximum(self.high, other.high),
            defined,
        }
    }

    /// The part that lies in both, which may be empty.
    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high), ..self }
    }

    /// A point to halve the interval at. Toward an unbounded end, repeated halving moves out geometrically.
    pub fn middle(self) -> f64 {
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => self.low.midpoint(self.high),
            (true, false) => self.low + 1.0 + 3.0 * self.low.abs(),
            (false, true) => self.high - 1.0 - 3.0 * self.high.abs(),
            (false, false) => 0.0,
        }
    }

    pub fn halves(self) -> [Self; 2] {
        let middle = self.middle();
        [Self { high: middle, ..self }, Self { low: middle, ..self }]
    }

    /// The hull of those values that aren't NaN.
    fn around(values: [f64; 4]) -> Self {
        let points = values.into_iter().filter(|value| !value.is_nan()).map(Self::point);
        points.reduce(Self::hull).unwrap_or(Self::EMPTY)
    }

    /// The result of an operator that is monotone in each operand, whichever way.
    fn corners(self, other: Self, op: fn(f64, f64) -> f64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        // Where a corner is 0/0 or the like, the values just inside it stand for it.
        let corner = |a: (f64, f64), b: (f64, f64)| match op(a.0, b.0) {
            value if value.is_nan() => op(libm::nextafter(a.0, a.1), libm::nextafter(b.0, b.1)),
            value => value,
        };
        let [a, b] = [self, other].map(|side| [(side.low, side.high), (side.high, side.low)]);
        Self::around([corner(a[0], b[0]), corner(a[0], b[1]), corner(a[1], b[0]), corner(a[1], b[1])])
            .defined_if(self.defined && other.defined)
    }

    fn defined_if(self, condition: bool) -> Self {
        Self { defined: self.defined && condition, ..self }
    }

    fn rising(self, function: fn(f64) -> f64) -> Self {
        if self.is_empty() {
            self
        } else {
            Self { low: function(self.low), high: function(self.high), ..self }
        }
    }

    /// Allows for a library function that is off by a last digit. 0 and ±1 are limits that none crosses.
    fn widened(self) -> Self {
        let exact = |bound: f64| bound == 0.0 || bound.abs() == 1.0 || bound.is_infinite();
        let low = if exact(self.low) { self.low } else { self.low.next_down() };
        let high = if exact(self.high) { self.high } else { self.high.next_up() };
        Self { low, high, ..self }
    }

    /// The part that a root or logarithm accepts.
    fn not_negative(self) -> Self {
        match self {
            _ if self.high < 0.0 => Self::EMPTY,
            _ if self.low < 0.0 => Self { low: -0.0, high: self.high, defined: false },
            _ => self,
        }
    }

    /// A sine or cosine, given an angle where it is 1.
    fn wave(self, function: fn(f64) -> f64, crest: f64) -> Self {
        if self.is_empty() {
            return self;
        }
        let slack = 4.0 * f64::EPSILON * self.low.abs().max(self.high.abs());
        let reaches = |angle: f64| {
            ((self.low - slack - angle) / TAU).ceil() <= ((self.high + slack - angle) / TAU).floor()
        };
        let (first, last) = (function(self.low), function(self.high));
        let ends = Self::around([first, last, first, last]).widened();
        let unbounded = !slack.is_finite();
        let low = if unbounded || reaches(crest + PI) { -1.0 } else { ends.low };
        let high = if unbounded || reaches(crest) { 1.0 } else { ends.high };
        Self { low, high, ..self }
    }

    fn whole_power(self, exponent: f64) -> Self {
        let base = if exponent % 2.0 == 0.0 { self.abs() } else { self };
        let has_pole = exponent < 0.0 && base.contains(0.0);
        let power = if has_pole && base.has_both_signs() {
            Self::ALL
        } else {
            base.corners(Self::point(exponent), libm::pow).widened()
        };
        power.defined_if(!has_pole)
    }

    fn has_both_signs(self) -> bool {
        self.low.is_sign_negative() && self.high.is_sign_positive()
    }
}

/// Zero times an unbounded end is zero, since that end stands for ever larger numbers.
fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 * a.signum() * b.signum() } else { a * b }
}

arithmetic!(Interval, |a, b|
    Add::add => a.corners(b, |a, b| a + b),
    Sub::sub => a.corners(b, |a, b| a - b),
    Mul::mul => a.corners(b, product),
    Div::div => if b.has_both_signs() && !a.is_empty() {
        Self::ALL.defined_if(false)
    } else {
        a.corners(b, |a, b| a / b).defined_if(!b.contains(0.0))
    },
);

impl std::ops::Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }
}

impl Real for Interval {
    fn constant(value: f64) -> Self {
        Self::point(value)
    }

    fn square(self) -> Self {
        self.abs().rising(|x| x * x)
    }

    fn pow(self, exponent: Self) -> Self {
        if self.is_empty() || exponent.is_empty() {
            return Self::EMPTY;
        }
        let fixed = exponent.low == exponent.high && exponent.low.is_finite();
        if fixed && exponent.low.fract() == 0.0 {
            return self.whole_power(exponent.low).defined_if(exponent.defined);
        }
        let of_size = |base: Self| base.abs().corners(exponent, libm::pow).widened();
        if self.low.is_sign_negative() && (!fixed || self.low.is_infinite()) {
            // A negative base has powers of either sign wherever the exponent is whole.
            let size = of_size(self);
            return size.hull(-size).defined_if(self.low == 0.0 && exponent.low > 0.0);
        }
        of_size(self.not_negative()).defined_if(self.low > 0.0 || exponent.low > 0.0)
    }

    fn sqrt(self) -> Self {
        self.not_negative().rising(f64::sqrt)
    }

    fn exp(self) -> Self {
        self.rising(libm::exp).widened()
    }

    fn log(self) -> Self {
        self.not_negative().rising(libm::log).widened().defined_if(self.low > 0.0)
    }

    fn sin(self) -> Self {
        self.wave(libm::sin, FRAC_PI_2)
    }

    fn cos(self) -> Self {
        self.wave(libm::cos, 0.0)
    }

    fn tanh(self) -> Self {
        self.rising(libm::tanh).widened()
    }

    fn abs(self) -> Self {
        match self {
            _ if self.has_both_signs() => Self { low: 0.0, high: self.high.max(-self.low), ..self },
            _ if self.low.is_sign_negative() => -self,
            _ => self,
        }
    }

    fn least(self, other: Self) -> Self {
        self.corners(other, f64::least)
    }

    fn greatest(self, other: Self) -> Self {
        self.corners(other, f64::greatest)
    }

    /// A kink at an end of the interval doesn't count, since no slope inside is affected.
    fn sign(self) -> Self {
        match self {
            _ if self.low >= 0.0 && self.high > 0.0 => Self::point(1.0),
            _ if self.high <= 0.0 && self.low < 0.0 => Self::point(-1.0),
            _ => Self::new(-1.0, 1.0),
        }
    }
}
