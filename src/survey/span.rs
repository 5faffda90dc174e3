//! Stretches of an axis, and the round numbers within them.

use serde::{Deserialize, Serialize};

/// Across, then up.
pub type Point = [f64; 2];
/// The part of a plane that is in view: across, then up.
pub type Window = [Span; 2];

/// Lifts the pen between two runs of a line's points.
pub const GAP: Point = [f64::NAN; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    /// Beyond this, a span's length could overflow.
    const FARTHEST: f64 = 1e300;

    /// The span of the finite values. Its length is positive even if they are all equal, or none.
    pub fn of(values: &[f64]) -> Self {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for &value in values {
            if value < low && value >= -Self::FARTHEST {
                low = value;
            }
            if value > high && value <= Self::FARTHEST {
                high = value;
            }
        }
        if low > high {
            return Self::UNIT;
        }
        let span = Self { low, high };
        if span.is_drawable() {
            return span;
        }
        let room = if low.abs() < 1e-280 { 1.0 } else { low.abs() / 10.0 };
        Self { low: low - room, high: high + room }
    }

    pub fn of_axis(points: &[Point], axis: usize) -> Self {
        Self::of(&points.iter().map(|point| point[axis]).collect::<Vec<_>>())
    }

    /// Like [`Span::of`], but leaves out the far tails that a pole makes.
    pub fn of_most(values: &[f64]) -> Self {
        let stride = values.len() / 4000 * 2 + 1;
        let mut some: Vec<f64> = values.iter().step_by(stride).copied().filter(|v| v.is_finite()).collect();
        some.sort_by(f64::total_cmp);
        let tail = some.len() / 25;
        let (all, most) = (Self::of(values), &some[tail..some.len() - tail]);
        let is_flat = most.first() == most.last();
        if !is_flat && all.length() > 4.0 * Self::of(most).length() { Self::of(most) } else { all }
    }

    /// Whether f64 can tell the span's pixels apart.
    pub fn is_drawable(self) -> bool {
        let size = self.low.abs().max(self.high.abs());
        self.length() > (size * 1e-12).max(1e-290) && size <= 10.0 * Self::FARTHEST
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    /// The value at `share` of the way from low to high.
    pub fn at(self, share: f64) -> f64 {
        self.low + share * self.length()
    }

    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / self.length()
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn padded(self, share: f64) -> Self {
        Self { low: self.at(-share), high: self.at(1.0 + share) }
    }

    /// The smallest of 1, 2, 5, 10, 20… that cuts the span into at most `parts`.
    pub fn round_step(self, parts: f64) -> f64 {
        let least = self.length() / parts;
        let power = libm::exp10(libm::log10(least).floor());
        [1.0, 2.0, 5.0].into_iter().map(|m| m * power).find(|&step| step >= least).unwrap_or(10.0 * power)
    }

    /// The multiples of `step` within the span.
    pub fn multiples(self, step: f64) -> Vec<f64> {
        let (first, last) =
            ((self.low / step - 1e-9).ceil() as i64, (self.high / step + 1e-9).floor() as i64);
        (first..=last).map(|count| count as f64 * step).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Span;

    #[test]
    fn any_values_give_a_drawable_span() {
        let cases: [&[f64]; 7] = [
            &[],
            &[f64::NAN],
            &[0.0, 0.0],
            &[1.8e9],
            &[f64::INFINITY, 2.0],
            &[f64::MIN, f64::MAX],
            &[1.0, 1.0 + f64::EPSILON],
        ];
        for values in cases {
            assert!(Span::of(values).is_drawable(), "{values:?}");
            assert!(Span::of_most(values).is_drawable(), "{values:?}");
        }
    }

    #[test]
    fn a_pole_does_not_stretch_the_span_of_most_values() {
        let values: Vec<_> = (-500..500).map(|step| 1.0 / (f64::from(step) + 0.001)).collect();
        assert!(Span::of(&values).high > 900.0);
        assert!(Span::of_most(&values).high < 0.1);
    }
}
