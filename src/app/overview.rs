//! What an input's directions come to, for choosing and ordering the inputs.

use crate::directions::InputDirections;
use crate::slopes::Sign;

/// The signs that an input's rules give or, without rules, its commonest sign.
pub fn signs(input: &InputDirections) -> Vec<Sign> {
    let given = |&sign: &Sign| match &input.model {
        Some(model) => model.rules.iter().any(|rule| rule.sign() == sign),
        None => input.counts.iter().max() == Some(&input.counts[sign as usize]),
    };
    Sign::ALL.into_iter().filter(given).collect()
}

/// Whether the target rises or falls with the input somewhere.
pub fn has_direction(input: &InputDirections) -> bool {
    signs(input).iter().any(|sign| matches!(sign, Sign::Rises | Sign::Falls))
}
