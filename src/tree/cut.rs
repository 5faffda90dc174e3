//! A cut of the rows in two on one column, and the conditions that describe its sides.

use super::condition::rounded;
use super::{Condition, Learner, Test};
use crate::table::{Column, MISSING, Values};

/// Says of every row, seen in learning or not, whether it goes left.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cut {
    pub column: usize,
    pub left: Left,
    pub missing_goes_left: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Left {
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
    pub fn condition(&self, learner: &Learner, left_side: bool, rows: &[u32]) -> Condition {
        let column = learner.columns[self.column];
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
        Condition {
            column: column.name.clone(),
            test,
            or_missing,
            is_date: learner.dates.contains(&column.name),
        }
    }
}

/// The number of fewest digits that is at least `low` and below `high`.
fn shortest_between(low: f64, high: f64) -> f64 {
    let rounder_first = (1..=17).flat_map(|digits| [low / 2.0 + high / 2.0, low].map(|x| rounded(x, digits)));
    [0.0].into_iter().chain(rounder_first).find(|value| (low..high).contains(value)).unwrap_or(low)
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
