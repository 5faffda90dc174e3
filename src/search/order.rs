//! Sorts by way of whole-number keys, which is fast and compiles to one sorting routine.

use crate::table::order::number_key;

/// The indexes below `count` by rising key, and in their own order where keys are equal.
pub fn order(count: usize, key: impl Fn(usize) -> f32) -> Vec<usize> {
    // A single-precision key leaves the lowest 29 bits of its double free for the index.
    const INDEX: u64 = (1 << 29) - 1;
    let mut keys: Vec<_> =
        (0..count).map(|index| number_key(key(index).into()) & !INDEX | index as u64).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| (key & INDEX) as usize).collect()
}
