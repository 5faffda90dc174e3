//! A table's rows that have a target, in an order that depends only on their values.
//!
//! Invariant: the order is a fixed shuffle of the sorted rows. It survives a change of units, ties
//! broken by it favor no direction, and its first rows are a fair sample.

use super::batch;
use crate::crew::Crew;
use crate::table::Column;
use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::borrow::Cow;

/// The most rows that are sorted between two breaths.
const SORTED_AT_ONCE: usize = 1 << 17;
const NANOSECONDS_TO_SORT_A_ROW: f64 = 60.0;
/// How many rows are looked at to cut the sorting into even shares.
const ROWS_SURVEYED: usize = 1000;

/// Rows have the table's numbers. A number that isn't finite is missing.
pub struct Cloud<'a> {
    pub inputs: Vec<&'a Column>,
    pub target: Cow<'a, [f64]>,
    pub order: Vec<usize>,
}

impl<'a> Cloud<'a> {
    /// The target is a column of numbers.
    pub async fn new(crew: Crew<'_>, inputs: Vec<&'a Column>, target: Cow<'a, Column>) -> Self {
        let crew = batch::if_worth_sharing(crew, target.rows() as f64 * NANOSECONDS_TO_SORT_A_ROW);
        let columns: Vec<&Column> = inputs.iter().copied().chain([&*target]).collect();
        let mut mine = rows_to_sort(crew, columns[0], &target);
        sort(crew, &mut mine, &columns).await;
        let sorted = batch::join(crew, mine.into_iter().map(|(_, row)| row).collect()).await;
        let mut order: Vec<_> = sorted.into_iter().map(|row| row as usize).collect();
        crew.breathe().await;
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
        let target = match target {
            Cow::Borrowed(column) => column.numbers().unwrap_or_default().into(),
            Cow::Owned(column) => column.numbers().unwrap_or_default().to_vec().into(),
        };
        Self { inputs, target, order }
    }

    /// How many rows have a target.
    pub fn rows(&self) -> usize {
        self.order.len()
    }

    /// How many rows the table has.
    pub fn table_rows(&self) -> usize {
        self.target.len()
    }

    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.target[row].is_finite()
    }

    /// Half of each of a column's first `count` known values. Differences of halves can't overflow.
    pub fn first_halves(&self, values: &[f64], count: usize) -> Vec<f64> {
        self.order.iter().map(|&row| values[row] / 2.0).filter(|half| half.is_finite()).take(count).collect()
    }

    /// Half of a column's lowest and highest value. The first is the greater if there is no value.
    pub fn half_range(&self, values: &[f64]) -> (f64, f64) {
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for (&value, target) in values.iter().zip(&*self.target) {
            if (value < low || value > high) && value.is_finite() && target.is_finite() {
                (low, high) = (low.min(value), high.max(value));
            }
        }
        (low / 2.0 + 0.0, high / 2.0 + 0.0) // Adding zero turns −0 into 0.
    }
}

/// This member's share of the rows, as `(scratch, row)`. Each takes one stretch of the first column's values.
fn rows_to_sort(crew: Crew<'_>, first: &Column, target: &Column) -> Vec<(u64, u32)> {
    let rows = target.rows();
    let mut mine = Vec::with_capacity(rows / crew.size());
    let mut keys = 0..=u64::MAX;
    if crew.size() > 1 {
        let surveyed = (0..rows).step_by(rows / ROWS_SURVEYED + 1);
        let mut sample: Vec<(u64, u32)> = surveyed.map(|row| (first.sort_key(row), 0)).collect();
        sample.sort_unstable();
        let end = |rank: usize| sample.get(rank * sample.len() / crew.size()).map_or(u64::MAX, |pair| pair.0);
        match (crew.rank(), end(crew.rank())) {
            (0, _) => keys = 0..=end(1),
            (_, u64::MAX) => return mine,
            (rank, before) => keys = before + 1..=end(rank + 1),
        }
    }
    let is_mine = |&row: &usize| keys.contains(&first.sort_key(row)) && !target.is_missing(row);
    mine.extend((0..rows).filter(is_mine).map(|row| (0, row as u32)));
    mine
}

/// Sorts `(scratch, row)` pairs by one column after another, and says whether any two rows are equal.
pub(super) async fn sort(crew: Crew<'_>, rows: &mut [(u64, u32)], columns: &[&Column]) -> bool {
    let mut ties = vec![(0, rows.len())];
    let mut since_breath = 0;
    for column in columns {
        for (mut start, end) in std::mem::take(&mut ties) {
            let run = &mut rows[start..end];
            run.iter_mut().for_each(|(key, row)| *key = column.sort_key(*row as usize));
            let mut pieces = Vec::new();
            let mut next = Some(&mut *run);
            while let Some(piece) = next.take().or_else(|| pieces.pop()) {
                since_breath += piece.len();
                if piece.len() > SORTED_AT_ONCE {
                    let (low, _, high) = piece.select_nth_unstable(piece.len() / 2);
                    pieces.extend([low, high]);
                } else {
                    piece.sort_unstable();
                }
                if since_breath > SORTED_AT_ONCE {
                    since_breath = 0;
                    crew.breathe().await;
                }
            }
            for tie in run.chunk_by(|a, b| a.0 == b.0) {
                if tie.len() > 1 {
                    ties.push((start, start + tie.len()));
                }
                start += tie.len();
            }
        }
    }
    !ties.is_empty()
}

/// Adds one more number to the hash of a row, which is the same on every machine.
#[inline]
pub(super) fn hashed(hash: u64, bits: u64) -> u64 {
    (hash ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_crew_finds_the_same_order_however_the_first_column_is_tied() {
        let column =
            |value: fn(f64) -> f64| Column::number("", (0..70_000).map(f64::from).map(value).collect());
        let target = column(|row| row / (row % 9.0));
        for first in
            [column(libm::sin), column(|row| row % 2.0), column(|row| 1.0 / (row % 7.0 / 6.0).floor())]
        {
            let order = |workers| {
                crate::crew::run(workers, async |crew| {
                    Cloud::new(crew, vec![&first], Cow::Borrowed(&target)).await.order
                })
            };
            let values =
                |order: Vec<usize>| order.into_iter().map(|row| [&first, &target].map(|c| c.sort_key(row)));
            assert!(values(order(1)).eq(values(order(4))));
        }
    }
}
