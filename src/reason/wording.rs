//! Numbers and phrases for the answers' sentences.

use super::Cell;
use crate::formula::{Expr, Interval, number_text, significant};
use std::collections::BTreeMap;

/// Keeps a number that is short already, and rounds one that arithmetic has made long.
fn shortened(value: f64) -> f64 {
    let rounded = |digits: usize| significant(value, digits);
    let is_short = (rounded(11) - value).abs() <= 1e-14 * value.abs();
    0.0 + if is_short || value.abs() >= 1e5 { rounded(11) } else { rounded(6) }
}

pub(super) fn figure(value: f64) -> String {
    number_text(shortened(value))
}

/// The formula with its long constants rounded, for reading and not for computing.
pub fn readable(expr: &Expr) -> Expr {
    expr.map_constants(shortened)
}

/// The number with the fewest digits in `allowed`.
pub(super) fn roundest(allowed: Interval) -> f64 {
    let middle = allowed.middle();
    let candidates = (1..=17).map(|digits| significant(middle, digits));
    [0.0].into_iter().chain(candidates).find(|value| allowed.contains(*value)).unwrap_or(middle)
}

/// "a", "a and b", "a, b and c".
pub(super) fn listed(items: &[String]) -> String {
    crate::table::wording::listed(items, " and ")
}

pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// "age is under 41.35", leaving out an end that the range already has.
pub(super) fn stretch(name: &str, part: Interval, range: Interval) -> String {
    match (part.low > range.low, part.high < range.high) {
        (true, true) => format!("{name} is between {} and {}", figure(part.low), figure(part.high)),
        (true, false) => format!("{name} is over {}", figure(part.low)),
        (false, true) => format!("{name} is under {}", figure(part.high)),
        (false, false) => format!("{name} is anywhere in its range"),
    }
}

/// "with sex at male and year at 63, " as the start of a sentence, or nothing.
pub(super) fn with_held(held: &BTreeMap<String, Cell>) -> String {
    let parts: Vec<_> = held.iter().map(|(name, cell)| format!("{name} at {cell}")).collect();
    if parts.is_empty() { String::new() } else { format!("with {}, ", listed(&parts)) }
}
