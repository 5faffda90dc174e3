//! Any method's signs, and what each counts for in a model.
//!
//! Nearby rows share their noise, so a hundred of them that agree are not a hundred witnesses. Two
//! things keep that noise out of the models. A row votes for a sign only as far as its own slope stands
//! clear of its error, so no number of weak signs adds up to a rule. And a split must put right more rows
//! than one neighborhood holds.

use super::DirectionOptions;
use crate::slopes::auto::{self, Strength};
use crate::slopes::{Cloud, Doubt, Estimates, Mark, Method, Sign};

/// The share of the rows that a split must put right.
const SPLIT_SHARE: f32 = 0.01;
const FEWEST_ROWS_FOR_A_SPLIT: usize = 3;
/// A row starts to vote for its sign at this many standard errors, and votes fully one later.
const CONVINCING: f32 = 2.0;
/// What an unconvinced row holds against either sign. It is small so that the narrow band in which a
/// slope crosses zero isn't worth a leaf.
const RESERVATION: f32 = 0.15;
/// What "unknown" scores on a row that has a sign. It wins where under 60% of the signs agree.
const MIXED: f32 = 0.2;
/// Settles between steady and unknown, and is too small to buy a split.
const LEANING: f32 = 0.01;

/// The signs along each input asked for.
pub struct Signs {
    pub estimates: Vec<Estimates>,
    /// Alongside the estimates, if the method knows them.
    strengths: Option<Vec<Vec<Strength>>>,
    /// The inputs that models may split on.
    pub columns: Vec<usize>,
    /// About how many rows share one stroke of luck, beyond what the strengths allow for.
    shared_rows: usize,
}

impl Signs {
    pub fn weighed(found: auto::Found) -> Self {
        let columns = if found.relevant.is_empty() { vec![0] } else { found.relevant };
        let shared_rows = FEWEST_ROWS_FOR_A_SPLIT;
        Self { estimates: found.estimates, strengths: Some(found.strengths), columns, shared_rows }
    }

    pub fn plain(cloud: &Cloud, estimates: Vec<Estimates>, options: &DirectionOptions) -> Self {
        let inputs = cloud.inputs.len();
        let neighborhood = if options.method == Method::Tube { options.tube.size } else { 6 * inputs };
        let shared_rows = neighborhood.min(cloud.rows() / 10).max(FEWEST_ROWS_FOR_A_SPLIT);
        Self { estimates, strengths: None, columns: (0..inputs).collect(), shared_rows }
    }

    /// What a split must add to the scores of so many rows.
    pub fn price(&self, rows: usize) -> f32 {
        // Putting one row right turns its score from −1 to 1.
        2.0 * (SPLIT_SHARE * rows as f32).max(self.shared_rows as f32)
    }

    /// What a row gives to each label, in the order of [`Sign::ALL`].
    pub fn scores(&self, index: usize, row: usize) -> [f32; 4] {
        let mark = self.estimates[index].marks[row];
        let strength = match (&self.strengths, mark.sign()) {
            (Some(strengths), _) => strengths[index][row].standard_errors(),
            (None, Sign::Rises) => f32::INFINITY,
            (None, Sign::Falls) => f32::NEG_INFINITY,
            // The tube calls steady whatever fails its test, which is no evidence of steadiness.
            (None, Sign::Steady) => return [-0.5, -0.5, 0.5, 0.0],
            (None, Sign::Unknown) => return [0.0, 0.0, 0.0, LEANING],
        };
        let conviction = (strength.abs() - CONVINCING).clamp(0.0, 1.0);
        let support = |strength: f32| match strength {
            ..0.0 => (strength / CONVINCING - RESERVATION).max(-1.0),
            _ => (strength - CONVINCING).clamp(-RESERVATION, 1.0),
        };
        match (mark, mark.doubt()) {
            (_, Some(Doubt::MissingInput | Doubt::MissingOtherInput)) => [0.0, 0.0, 0.0, LEANING],
            (Mark::STEADY, _) if strength.is_infinite() => [
                support(strength).min(0.0),
                support(-strength).min(0.0),
                2.0 * RESERVATION,
                -2.0 * RESERVATION,
            ],
            (Mark::STEADY, _) => [support(strength), support(-strength), LEANING, 0.0],
            _ => [support(strength), support(-strength), -conviction / 2.0, LEANING.max(MIXED * conviction)],
        }
    }
}
