//! The order of numbers and of a column's cells.
//!
//! Each sort of a new type adds kilobytes to the download, so these all sort pairs of whole numbers.

use super::{Column, Values};

impl Column {
    /// A whole number that sorts as the cell does, with missing cells last.
    pub fn sort_key(&self, row: usize) -> u64 {
        match &self.values {
            _ if self.is_missing(row) => u64::MAX,
            Values::Category { codes, .. } => codes[row].into(),
            Values::Number(values) => number_key(values[row]),
        }
    }
}

/// A whole number that sorts as the value does.
pub fn number_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits(); // Adding zero turns −0 into 0.
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

fn keyed(values: &[f64]) -> Vec<(u64, u32)> {
    values.iter().map(|&value| number_key(value)).zip(0..).collect()
}

/// The positions of some numbers, from the lowest to the highest. Ties keep their order.
#[inline(never)]
pub fn ranking(values: &[f64]) -> Vec<usize> {
    let mut keyed = keyed(values);
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, position)| position as usize).collect()
}

/// Some items, from the lowest key to the highest. Ties keep their order.
pub fn sorted_by<T>(items: Vec<T>, key: impl FnMut(&T) -> f64) -> Vec<T> {
    let order = ranking(&items.iter().map(key).collect::<Vec<_>>());
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|position| items[position].take()).collect()
}

/// The value that `share` of some values are below. There must be one.
#[inline(never)]
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let rank = ((values.len() - 1) as f64 * share).round() as usize;
    let (_, position) = *keyed(values).select_nth_unstable(rank).1;
    values[position as usize]
}
