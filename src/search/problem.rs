//! What all the islands of one goal work on.

use super::fitting::Sample;
use super::front::{Front, Fronts};
use super::outliers::SetAside;
use super::prior::Probes;
use super::rules::Rules;
use super::tree::Tree;

/// A target is lawful if a tree saves this many nats on each row, which is an R² of 0.96.
const LAWFUL_NATS: f64 = 1.6;

/// One target to be explained: a number, or one class against the rest.
pub struct Problem<'a> {
    pub rules: &'a Rules,
    /// The training rows, or a sample of them, by which all islands' finds are compared.
    pub sample: Sample,
    pub set_aside: Option<SetAside>,
    /// The table's row for each that was sampled.
    pub table_rows: Vec<u32>,
    /// Whether the sample is weighted for noise that grows with the target.
    pub is_relative: bool,
    pub probes: Probes,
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

    /// Whether some tree may have this score on the sample.
    pub fn may_score(&self, fronts: &Fronts, score: f64) -> bool {
        let (sample, misfit) = (&self.sample, fronts.smooth.misfit());
        if sample.classes {
            // A row is wrong only at a cost of log 2 nats or more, and few cost ten times that.
            let errors = ((misfit + sample.null_loss / 2.0) / 7.0 - 5.0).min(fronts.sharp.misfit());
            return errors <= (1.0 - score) * sample.count as f64;
        }
        // R² counts all rows alike, so a weighted loss says little about it.
        sample.is_exact(misfit)
            || (self.is_relative && score < 1.0)
            || misfit <= sample.nats(1.3 * (1.0 - score) * sample.null_loss)
    }

    /// Whether the front's best tree leaves so little error that the target may follow an exact law.
    pub fn seems_lawful(&self, front: &Front) -> bool {
        !self.sample.classes && front.misfit() < -LAWFUL_NATS * self.sample.count as f64
    }
}
