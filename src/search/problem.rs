//! What all the islands of one goal work on.

use super::fitting::{PENALTIES, Sample};
use super::front::{Front, Fronts};
use super::rules::Rules;
use super::tree::Tree;

/// One target to be explained: a number, or one class against the rest.
pub struct Problem<'a> {
    pub rules: &'a Rules,
    /// The training rows, or a sample of them, by which all islands' finds are compared.
    pub sample: Sample,
    /// Rows that the table could have had, on which a formula should stay sane.
    pub probes: Sample,
    /// The user's formulas and terms.
    pub starts: &'a [Tree],
    pub terms: &'a [Tree],
}

impl Problem<'_> {
    /// The nats that a node must save to be worth its place. With many rows a negligible gain is
    /// significant, so the price rises with them.
    pub fn price(&self) -> f64 {
        let base = if self.sample.classes { 0.8 } else { 1.1 };
        base + 0.0003 * self.sample.count as f64
    }

    /// Whether some tree has about this score on the sample.
    pub fn may_score(&self, fronts: &Fronts, score: f64) -> bool {
        let count = self.sample.count as f64;
        let least = |front: &Front| front.entries().last().map_or(f64::INFINITY, |entry| entry.value);
        if self.sample.classes {
            // A row is wrong only at a cost of log 2 nats or more, and few cost ten times that.
            let nats = least(&fronts.smooth) + self.sample.null_loss / 2.0;
            least(&fronts.sharp).min((nats - PENALTIES) / 7.0) <= (1.0 - score) * count
        } else {
            least(&fronts.smooth) - PENALTIES <= self.sample.nats(1.1 * (1.0 - score) * self.sample.null_loss)
        }
    }

    /// Whether the front's best tree leaves so little error that the target may follow an exact law.
    pub fn seems_lawful(&self, front: &Front) -> bool {
        let least = front.entries().last().map_or(0.0, |entry| entry.value);
        !self.sample.classes && least < -1.5 * self.sample.count as f64
    }
}
