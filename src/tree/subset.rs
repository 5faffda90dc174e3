//! Finds the best way to cut some rows in two on one column.

use super::cut::{Cut, Left};
use super::votes::{Tally, Votes};
use crate::table::{Column, Values, order::ranking};

/// About how many thresholds are tried across a column, before those near the best one are.
const COARSE_THRESHOLDS: usize = 48;
/// Each closer look is this many times as fine.
const ZOOM: usize = 6;

/// Some of the rows of some columns, sorted by each column in turn with its gaps last.
#[derive(Clone)]
pub(super) struct Subset<'a> {
    pub columns: &'a [&'a Column],
    orders: Vec<Vec<u32>>,
}

impl<'a> Subset<'a> {
    /// All the rows. There must be a column.
    pub fn new(columns: &'a [&'a Column]) -> Self {
        let order = |column: &&Column| {
            let mut keyed: Vec<(u64, u32)> =
                (0..column.rows()).map(|row| (column.sort_key(row), row as u32)).collect();
            keyed.sort_unstable();
            keyed.into_iter().map(|(_, row)| row).collect()
        };
        Self { columns, orders: columns.iter().map(order).collect() }
    }

    pub fn rows(&self) -> &[u32] {
        &self.orders[0]
    }

    pub fn filter(&self, keep: &dyn Fn(u32) -> bool) -> Self {
        let mut is_kept = vec![false; self.columns[0].rows()];
        self.rows().iter().for_each(|&row| is_kept[row as usize] = keep(row));
        let kept = |order: &Vec<u32>| {
            // No branch, as it would be a toss-up.
            let (mut kept, mut count) = (vec![0; order.len()], 0);
            for &row in order {
                kept[count] = row;
                count += usize::from(is_kept[row as usize]);
            }
            kept.truncate(count);
            kept
        };
        Self { columns: self.columns, orders: self.orders.iter().map(kept).collect() }
    }

    pub fn side(&self, cut: &Cut, left_side: bool) -> Self {
        self.filter(&|row| cut.goes_left(self.columns, row) == left_side)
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
        let sizes = min_rows..=order.len().saturating_sub(min_rows);
        let merit = |left: &Tally| if sizes.contains(&left.rows) { merit(left) } else { f32::NEG_INFINITY };
        let mut best = None;
        for gaps_go_left in [false, true].into_iter().take(if missing.is_empty() { 1 } else { 2 }) {
            let start = votes.tally(if gaps_go_left { missing } else { &[] });
            // What learning never saw follows the crowd.
            let is_crowd = |rows: usize| 2 * (start.rows + rows) > order.len();
            let sweep = Sweep { rows: present, votes, start: &start, merit: &merit };
            let found = match &self.columns[column].values {
                Values::Number(values) => sweep.best_threshold(values),
                Values::Category { labels, codes } => sweep.best_categories(codes, labels.len(), &is_crowd),
            };
            let cut = |(merit, rows, left): Found| {
                let missing_goes_left = if missing.is_empty() { is_crowd(rows) } else { gaps_go_left };
                (merit, Cut { column, left, missing_goes_left })
            };
            keep_higher(&mut best, found.map(cut));
        }
        best
    }
}

pub(super) fn keep_higher(best: &mut Option<(f32, Cut)>, offer: Option<(f32, Cut)>) {
    if offer.as_ref().map(|offer| offer.0) > best.as_ref().map(|best| best.0) {
        *best = offer;
    }
}

/// Moves rows to the left side in turn, and watches its merit.
struct Sweep<'a> {
    /// Sorted by the column, and without its gaps.
    rows: &'a [u32],
    votes: &'a Votes,
    /// What is on the left before any of the rows.
    start: &'a Tally,
    merit: &'a dyn Fn(&Tally) -> f32,
}

/// A left side's merit, how many of the sweep's rows it has, and which.
type Found = (f32, usize, Left);

impl Sweep<'_> {
    fn best_threshold(&self, values: &[f64]) -> Option<Found> {
        let value = |place: usize| values[self.rows[place] as usize];
        let (count, mut highest, mut best) = (self.rows.len(), f32::NEG_INFINITY, None);
        // The best threshold so far has from `from` to `until` rows on its left. `base` sums `based` of them.
        let (mut from, mut until, mut base, mut based) = (0, count, self.start.clone(), 0);
        let finer = |&stride: &usize| (stride > 1).then(|| stride.div_ceil(ZOOM));
        for stride in std::iter::successors(Some(count / COARSE_THRESHOLDS + 1), finer) {
            self.votes.add(&self.rows[based..from], &mut base);
            based = from;
            let mut tally = base.clone();
            let (mut taken, mut next, last) = (from, from + stride, until.min(count));
            while next < last {
                if value(next - 1) == value(next) {
                    next += self.rows[next..].partition_point(|&row| values[row as usize] == value(next));
                    continue;
                }
                self.votes.add(&self.rows[taken..next], &mut tally);
                let merit = (self.merit)(&tally);
                if merit > highest {
                    best = Some((merit, next, Left::Between(value(next - 1), value(next))));
                    (highest, from, until) = (merit, taken, last.min(next + stride));
                }
                (taken, next) = (next, next + stride);
            }
        }
        best
    }

    fn best_categories(
        &self,
        codes: &[u32],
        labels: usize,
        is_crowd: &dyn Fn(usize) -> bool,
    ) -> Option<Found> {
        let groups: Vec<_> = self.rows.chunk_by(|&a, &b| codes[a as usize] == codes[b as usize]).collect();
        let tallies: Vec<_> = groups.iter().map(|rows| self.votes.tally(rows)).collect();
        let order_by = |label| ranking(&tallies.iter().map(|tally| -tally.mean(label)).collect::<Vec<_>>());
        let (mut highest, mut best) = (f32::NEG_INFINITY, None);
        // With two labels, the best subset is a prefix of the groups in order of their mean score for one of
        // them (Breiman and others, 1984). With more, each label's order is tried.
        for label in 0..self.start.labels_scored() {
            let (order, mut tally) = (order_by(label), self.start.clone());
            for taken in 1..order.len() {
                tally.join(&tallies[order[taken - 1]]);
                let merit = (self.merit)(&tally);
                if merit > highest {
                    (highest, best) = (merit, Some((label, taken, tally.rows - self.start.rows)));
                }
            }
        }
        let (label, taken, rows) = best?;
        let mut left = vec![is_crowd(rows); labels];
        for (rank, group) in order_by(label).into_iter().enumerate() {
            left[codes[groups[group][0] as usize] as usize] = rank < taken;
        }
        Some((highest, rows, Left::Among(left)))
    }
}
