//! Finds the best way to cut some rows in two on one column.

use super::votes::{Tally, Votes};
use super::{Condition, Test};
use crate::table::{Column, MISSING, Values, order::sorted_by};

/// Says of every row, seen in learning or not, whether it goes left.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cut {
    pub column: usize,
    left: Left,
    missing_goes_left: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Left {
    /// Any threshold from the first number up to, but not including, the second cuts the same way.
    Between(f64, f64),
    AtMost(f64),
    /// By code.
    Among(Vec<bool>),
}

impl Cut {
    #[inline]
    pub fn goes_left(&self, columns: &[&Column], row: u32) -> bool {
        match (&self.left, &columns[self.column].values) {
            (Left::Between(limit, _) | Left::AtMost(limit), Values::Number(values)) => {
                let value = values[row as usize];
                if value.is_finite() { value <= *limit } else { self.missing_goes_left }
            }
            (Left::Among(left), Values::Category { codes, .. }) => {
                left.get(codes[row as usize] as usize).copied().unwrap_or(self.missing_goes_left)
            }
            _ => unreachable!("a cut is made for its column"),
        }
    }

    /// Settles on the threshold that is shortest to print.
    pub fn shortened(mut self) -> Self {
        if let Left::Between(low, high) = self.left {
            self.left = Left::AtMost(shortest_between(low, high));
        }
        self
    }

    /// The condition for one side of a shortened cut. It names only the categories, and the gaps, that
    /// `rows` have.
    pub fn condition(&self, columns: &[&Column], left_side: bool, rows: &[u32]) -> Condition {
        let column = columns[self.column];
        let test = match (&self.left, &column.values) {
            (&Left::AtMost(limit), _) if left_side => Test::AtMost(limit),
            (&Left::AtMost(limit), _) => Test::Above(limit),
            (Left::Among(left), Values::Category { labels, codes }) => {
                let mut seen = vec![false; labels.len()];
                for code in rows.iter().map(|&row| codes[row as usize]).filter(|&code| code != MISSING) {
                    seen[code as usize] = true;
                }
                let named = (0..labels.len()).filter(|&code| seen[code] && left[code] == left_side);
                Test::In(named.map(|code| labels[code].clone()).collect())
            }
            _ => unreachable!("a cut is shortened before it is shown"),
        };
        let or_missing =
            self.missing_goes_left == left_side && rows.iter().any(|&row| column.is_missing(row as usize));
        Condition { column: column.name.clone(), test, or_missing }
    }
}

/// The number of fewest digits that is at least `low` and below `high`.
fn shortest_between(low: f64, high: f64) -> f64 {
    let rounded = |value: f64, decimals: usize| format!("{value:.decimals$e}").parse().unwrap_or(low);
    let rounder_first = (0..17).flat_map(|digits| [low / 2.0 + high / 2.0, low].map(|x| rounded(x, digits)));
    [0.0].into_iter().chain(rounder_first).find(|value| (low..high).contains(value)).unwrap_or(low)
}

/// Some rows, sorted by each column in turn with its gaps last.
#[derive(Clone)]
pub(super) struct Subset<'a> {
    pub columns: &'a [&'a Column],
    orders: Vec<Vec<u32>>,
}

impl<'a> Subset<'a> {
    /// The first `rows` rows. There must be a column.
    pub fn new(columns: &'a [&'a Column], rows: usize) -> Self {
        let order = |column: &&Column| {
            let mut keyed: Vec<(u64, u32)> =
                (0..rows).map(|row| (column.sort_key(row), row as u32)).collect();
            keyed.sort_unstable();
            keyed.into_iter().map(|(_, row)| row).collect()
        };
        Self { columns, orders: columns.iter().map(order).collect() }
    }

    pub fn rows(&self) -> &[u32] {
        &self.orders[0]
    }

    pub fn filter(&self, keep: impl Fn(u32) -> bool) -> Self {
        let kept = |order: &Vec<u32>| order.iter().copied().filter(|&row| keep(row)).collect();
        Self { columns: self.columns, orders: self.orders.iter().map(kept).collect() }
    }

    pub fn side(&self, cut: &Cut, left_side: bool) -> Self {
        self.filter(|row| cut.goes_left(self.columns, row) == left_side)
    }

    /// The cut of one column whose left side has the highest `merit`, with that merit.
    pub fn best_cut(
        &self,
        column: usize,
        votes: &Votes,
        min_rows: usize,
        merit: &dyn Fn(&Tally) -> f32,
    ) -> Option<(f32, Cut)> {
        let order = &self.orders[column];
        let present = order.partition_point(|&row| !self.columns[column].is_missing(row as usize));
        let (present, missing) = order.split_at(present);
        let mut best: Option<(f32, Cut)> = None;
        let mut offer = |tally: &Tally, with_missing: bool, left: &dyn Fn(bool) -> Left| {
            if tally.rows < min_rows || tally.rows + min_rows > order.len() {
                return;
            }
            let merit = merit(tally);
            if best.as_ref().is_none_or(|(highest, _)| merit > *highest) {
                // What learning never saw follows the crowd.
                let crowd_is_left = 2 * tally.rows > order.len();
                let missing_goes_left = if missing.is_empty() { crowd_is_left } else { with_missing };
                best = Some((merit, Cut { column, left: left(crowd_is_left), missing_goes_left }));
            }
        };
        for with_missing in [false, true].into_iter().take(if missing.is_empty() { 1 } else { 2 }) {
            let start = votes.tally(if with_missing { missing } else { &[] });
            match &self.columns[column].values {
                Values::Number(values) => {
                    let mut tally = start;
                    for pair in present.windows(2) {
                        tally.add(votes.of(pair[0]));
                        let (low, high) = (values[pair[0] as usize], values[pair[1] as usize]);
                        if low < high {
                            offer(&tally, with_missing, &|_| Left::Between(low, high));
                        }
                    }
                }
                Values::Category { labels, codes } => {
                    let groups = present.chunk_by(|&a, &b| codes[a as usize] == codes[b as usize]);
                    for ranking in rankings(groups.collect(), votes) {
                        let mut tally = start.clone();
                        for taken in 1..ranking.len() {
                            ranking[taken - 1].iter().for_each(|&row| tally.add(votes.of(row)));
                            offer(&tally, with_missing, &|unseen_go_left| {
                                let mut left = vec![unseen_go_left; labels.len()];
                                for (rank, group) in ranking.iter().enumerate() {
                                    left[codes[group[0] as usize] as usize] = rank < taken;
                                }
                                Left::Among(left)
                            });
                        }
                    }
                }
            }
        }
        best
    }
}

/// Orders the groups by their mean score for each label in turn. With two labels, the best subset of
/// categories is a prefix of such an order (Breiman and others, 1984).
fn rankings<'a>(groups: Vec<&'a [u32]>, votes: &Votes) -> Vec<Vec<&'a [u32]>> {
    let tallies: Vec<_> = groups.iter().map(|rows| votes.tally(rows)).collect();
    let labels = tallies.first().map_or(0, |tally| 4 * tally.sums.len());
    let ranking = |label: usize| {
        let mean = |tally: &Tally| tally.sums[label / 4].as_array()[label % 4] / tally.rows as f32;
        let ranked = sorted_by((0..groups.len()).collect(), |&group| -f64::from(mean(&tallies[group])));
        ranked.into_iter().map(|group| groups[group]).collect()
    };
    (0..labels).map(ranking).collect()
}

#[cfg(test)]
mod tests {
    use super::shortest_between;
    use proptest::prelude::*;

    #[test]
    fn thresholds_are_as_short_as_the_gap_allows() {
        for (low, high, expected) in [
            (-0.31, 0.27, 0.0),
            (0.0, 1.0, 0.0),
            (1.0, 2.0, 1.0),
            (-1.0, 0.0, -0.5),
            (2.93, 3.01, 3.0),
            (2.93, 3.0, 2.96),
            (1_800_000_093.0, 1_800_000_117.0, 1_800_000_100.0),
            (1.27e-9, 1.34e-9, 1.3e-9),
            (-1e308, -1e307, -6e307),
        ] {
            let found = shortest_between(low, high);
            assert_eq!(format!("{found:e}").len(), format!("{expected:e}").len(), "{low} to {high}: {found}");
            assert!((low..high).contains(&found));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_threshold_separates_even_adjacent_numbers(low in prop::num::f64::NORMAL) {
            prop_assert_eq!(shortest_between(low, low.next_up()), low);
        }
    }
}
