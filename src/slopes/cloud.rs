//! The rows that have a target, in an order that depends only on their values.
//!
//! Invariant: the order is a fixed shuffle of the sorted rows. It survives a change of units, ties
//! broken by it favor no direction, and its first rows are a fair sample.

use super::{Doubt, Estimates, Explanation};
use crate::crew::Crew;
use crate::table::{Column, Values};
use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The place of a row that was left out.
const NOWHERE: u32 = u32::MAX;
/// The most rows that are sorted between two breaths.
const SORTED_AT_ONCE: usize = 1 << 17;

pub struct Cloud {
    /// In the table's units. Every missing number is NaN.
    pub inputs: Vec<Column>,
    /// Finite.
    pub target: Vec<f64>,
    /// The table's row for each of the cloud's.
    origins: Vec<usize>,
    /// The cloud's row for each of the table's. Identical rows share one, so they get the same answer.
    places: Vec<u32>,
}

impl Cloud {
    pub async fn new(crew: Crew<'_>, inputs: &[&Column], target: &Column) -> Self {
        let columns: Vec<_> = inputs.iter().copied().chain([target]).collect();
        let kept = (0..target.rows()).filter(|&row| !target.is_missing(row));
        let mut sorted: Vec<_> = kept.map(|row| (0, row as u32)).collect();
        let repeats = sort(crew, &mut sorted, &columns).await;

        let mut shuffle: Vec<_> = (0..sorted.len() as u32).collect();
        shuffle.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
        crew.breathe().await;
        let mut origins = vec![0; sorted.len()];
        let mut places = vec![NOWHERE; target.rows()];
        let mut shared_place = NOWHERE;
        for ((&(_, row), &place), repeat) in sorted.iter().zip(&shuffle).zip(repeats) {
            origins[place as usize] = row as usize;
            if !repeat {
                shared_place = place;
            }
            places[row as usize] = shared_place;
        }

        let mut taken = Vec::new();
        for input in inputs {
            crew.breathe().await;
            let mut column = input.take(&origins);
            if let Values::Number(values) = &mut column.values {
                values.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
            }
            taken.push(column);
        }
        let target = target.numbers().expect("the caller turns classes into numbers");
        Self { inputs: taken, target: origins.iter().map(|&row| target[row]).collect(), origins, places }
    }

    pub fn rows(&self) -> usize {
        self.target.len()
    }

    /// How many of the table's rows have no target.
    pub fn rows_left_out(&self) -> usize {
        self.places.len() - self.rows()
    }

    /// The cloud's row for a row of the table, unless that was left out.
    pub fn place(&self, table_row: usize) -> Option<usize> {
        self.places.get(table_row).filter(|&&place| place != NOWHERE).map(|&place| place as usize)
    }

    /// The table's row for a row of the cloud.
    pub fn origin(&self, row: usize) -> usize {
        self.origins[row]
    }

    pub fn in_table_order(&self, estimates: &Estimates) -> Estimates {
        let mut ordered = Estimates::unknown(self.places.len(), Doubt::MissingTarget);
        for (row, &place) in self.places.iter().enumerate().filter(|&(_, &place)| place != NOWHERE) {
            ordered.slopes[row] = estimates.slopes[place as usize];
            ordered.marks[row] = estimates.marks[place as usize];
        }
        ordered
    }

    pub fn with_table_rows(&self, mut explanation: Explanation) -> Explanation {
        let members = explanation.members.iter_mut().map(|member| &mut member.row);
        for row in members.chain(explanation.simplices.iter_mut().flatten()) {
            *row = self.origins[*row];
        }
        explanation
    }
}

/// Sorts `(scratch, row)` pairs by one column after another, and says which rows equal the one before.
pub(super) async fn sort(crew: Crew<'_>, rows: &mut [(u64, u32)], columns: &[&Column]) -> Vec<bool> {
    let mut repeats = vec![false; rows.len()];
    let mut ties = vec![(0, rows.len())];
    for column in columns {
        let mut still_tied = Vec::new();
        let mut since_breath = 0;
        for (mut start, end) in ties {
            let run = &mut rows[start..end];
            run.iter_mut().for_each(|(key, row)| *key = column.sort_key(*row as usize));
            since_breath += run.len();
            let mut pieces = vec![&mut *run];
            while let Some(piece) = pieces.pop() {
                if piece.len() > SORTED_AT_ONCE {
                    let (low, _, high) = piece.select_nth_unstable(piece.len() / 2);
                    pieces.extend([low, high]);
                } else {
                    piece.sort_unstable();
                }
                if since_breath > SORTED_AT_ONCE {
                    crew.breathe().await;
                }
            }
            since_breath %= SORTED_AT_ONCE;
            for tie in run.chunk_by(|a, b| a.0 == b.0) {
                if tie.len() > 1 {
                    still_tied.push((start, start + tie.len()));
                }
                start += tie.len();
            }
        }
        ties = still_tied;
    }
    for (start, end) in ties.into_iter().filter(|(start, end)| start < end) {
        repeats[start + 1..end].fill(true);
    }
    repeats
}
