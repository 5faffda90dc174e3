//! The scale on which the target is fitted. Every link rises with the target, so it keeps each direction.

use crate::slopes::auto::algebra::{mean, variance};
use crate::table::order::quantile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Plain,
    /// Turns products of the inputs into sums, and evens out noise that grows with the target.
    Log,
    /// For a target of two values: the log odds of the higher.
    Odds,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub kind: Kind,
    /// Divides the target first, so that no square overflows. A negative target's is negative.
    size: f64,
    center: f64,
    spread: f64,
}

impl Link {
    /// The links worth trying on a target, the plainest first.
    pub fn candidates(target: &[f64]) -> Vec<Self> {
        let (low, high) =
            target.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (low.min(y), high.max(y)));
        let size = high.abs().max(low.abs()).max(f64::MIN_POSITIVE);
        if low < high && target.len() >= 10 && target.iter().all(|&y| y == low || y == high) {
            return vec![Self {
                kind: Kind::Odds,
                size,
                center: low / size,
                spread: high / size - low / size,
            }];
        }
        let standardized = |kind, size| {
            let raw = Self { kind, size, center: 0.0, spread: 1.0 };
            let values: Vec<_> = target.iter().map(|&y| raw.response(y)).collect();
            let center = quantile(&values, 0.5);
            // The spread of the bulk, so that one wild value can't make all the rest look constant.
            let bulk =
                quantile(&values.iter().map(|value| (value - center).abs()).collect::<Vec<_>>(), 0.9) / 1.6;
            let spread = bulk.max(1e-6 * variance(&values).sqrt()).max(1e-8 * center.abs()).max(1e-150);
            Self { kind, size, center, spread: spread.copysign(size) }
        };
        let mut links = vec![standardized(Kind::Plain, size)];
        let nearest_zero = low.abs().min(high.abs()) / size;
        if (low > 0.0 || high < 0.0) && (1e-150..0.5).contains(&nearest_zero) {
            links.push(standardized(Kind::Log, size.copysign(low)));
        }
        links
    }

    /// A target in standard units, or as 0 or 1.
    #[inline]
    pub fn response(&self, target: f64) -> f64 {
        let relative = target / self.size;
        let linked = if self.kind == Kind::Log { libm::log(relative.max(1e-300)) } else { relative };
        (linked - self.center) / self.spread
    }

    /// The response that a sum of terms predicts, and its derivative by that sum.
    #[inline]
    pub fn predict(&self, sum: f64) -> (f64, f64) {
        if self.kind != Kind::Odds {
            return (sum, 1.0);
        }
        let odds = libm::exp(sum.clamp(-200.0, 200.0));
        (odds / (1.0 + odds), odds / (1.0 + odds) / (1.0 + odds))
    }

    /// The target that has this response.
    pub fn target(&self, response: f64) -> f64 {
        let linked = response * self.spread + self.center;
        self.size * if self.kind == Kind::Log { libm::exp(linked) } else { linked }
    }

    /// The derivative of the target by the response.
    #[inline]
    pub fn rate(&self, response: f64) -> f64 {
        self.spread * if self.kind == Kind::Log { self.target(response) } else { self.size }
    }

    /// The mean log of [`Self::rate`], without which fits on different links can't be compared.
    pub fn stretch(&self, responses: &[f64]) -> f64 {
        let own = if self.kind == Kind::Log { mean(responses) * self.spread + self.center } else { 0.0 };
        own + libm::log(self.spread.abs())
    }
}
