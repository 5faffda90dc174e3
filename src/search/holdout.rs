//! Splits a table's rows into training and test rows.
//!
//! Invariant: the split depends on the target column and the share alone, never on the inputs, the
//! positive class or the seed, so every job on a table holds out the same rows.

use super::{Error, SearchOptions, random::Random};
use crate::table::{Column, Table, Values};
use serde::{Deserialize, Serialize};

/// A numeric target is stratified by this many quantiles.
const QUANTILES: usize = 8;
const QUANTILE_SAMPLE: usize = 4096;

/// Says for each row whether it is held out. Each class gives up `share` of its rows but keeps at
/// least one. A row whose target is missing is never held out.
pub fn held_out(target: &Column, share: f64) -> Vec<bool> {
    let (strata, count) = strata(target);
    let mut left = vec![0_u32; count];
    strata.iter().flatten().for_each(|&stratum| left[stratum as usize] += 1);
    // Rounding is carried from one stratum to the next, so that many small ones still add up.
    let mut owed = 0.0;
    let mut quota = |&rows: &u32| {
        owed += share * f64::from(rows);
        let taken = (owed.round() as u32).min(rows.saturating_sub(1));
        owed = (owed - f64::from(taken)).min(0.5);
        taken
    };
    let mut wanted: Vec<_> = left.iter().map(&mut quota).collect();
    let mut random = Random::new(0);
    let mut draw = |stratum: usize| {
        let held = random.below(left[stratum] as usize) < wanted[stratum] as usize;
        left[stratum] -= 1;
        wanted[stratum] -= u32::from(held);
        held
    };
    strata.iter().map(|stratum| stratum.is_some_and(|stratum| draw(stratum as usize))).collect()
}

/// Asks for the indexes of the rows that a search with these options holds out.
#[derive(Serialize, Deserialize)]
pub struct HeldOutRows(pub SearchOptions);

impl HeldOutRows {
    pub fn of(&self, table: &Table) -> Result<Vec<usize>, Error> {
        self.0.check()?;
        let held = held_out(table.column(&self.0.target)?, self.0.holdout);
        Ok((0..held.len()).filter(|&row| held[row]).collect())
    }
}

/// Each row's stratum, and how many there are.
fn strata(target: &Column) -> (Vec<Option<u32>>, usize) {
    let present = |row| !target.is_missing(row);
    match &target.values {
        Values::Category { labels, codes } => (
            codes.iter().enumerate().map(|(row, &code)| present(row).then_some(code)).collect(),
            labels.len(),
        ),
        Values::Number(values) => {
            let stride = values.len().div_ceil(QUANTILE_SAMPLE).max(1);
            let mut sample: Vec<_> =
                values.iter().copied().step_by(stride).filter(|y| y.is_finite()).collect();
            sample.sort_unstable_by(f64::total_cmp);
            let parts = (sample.len() / 4).clamp(1, QUANTILES);
            let cuts: Vec<_> = (1..parts).map(|part| sample[part * sample.len() / parts]).collect();
            // A value equal to a cut has a stratum of its own, which keeps classes coded as numbers apart.
            let stratum = |y: f64| cuts.iter().map(|&cut| u32::from(y >= cut) + u32::from(y > cut)).sum();
            (values.iter().map(|&y| y.is_finite().then(|| stratum(y))).collect(), 2 * parts)
        }
    }
}
