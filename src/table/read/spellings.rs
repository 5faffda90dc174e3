//! Joins the labels that are spellings of one, such as `Red`, `red` and `RED.`.

use super::cell::plain;
use crate::table::dictionary::Dictionary;

/// Replaces each label by its commonest spelling, and returns the replacements. `rows` says how many rows
/// have the label at an index.
pub fn join<'a>(labels: &mut [Option<&'a str>], rows: &dyn Fn(usize) -> usize) -> Vec<(&'a str, &'a str)> {
    let mut keys = Dictionary::default();
    let groups: Vec<_> = labels.iter().map(|label| label.map(|label| keys.number(&key(label)))).collect();
    let mut commonest = vec![(0, ""); keys.len()];
    for (index, (label, group)) in labels.iter().zip(&groups).enumerate() {
        if let (Some(label), Some(group)) = (*label, *group) {
            commonest[group] = commonest[group].max((rows(index), label));
        }
    }
    // In "AA, Aa, aa" the case is all that there is to tell.
    if matches!(commonest[..], [(_, only)] if key(only).len() <= 2) {
        return Vec::new();
    }
    // Each program writes these its own way.
    let truths: Vec<_> =
        ["true", "false"].iter().filter_map(|&word| Some((keys.find(word)?, word))).collect();
    if truths.len() == keys.len() {
        truths.into_iter().for_each(|(group, word)| commonest[group].1 = word);
    }
    let mut changes = Vec::new();
    for (label, group) in labels.iter_mut().zip(groups) {
        if let (Some(label), Some(group)) = (label, group)
            && *label != commonest[group].1
        {
            changes.push((*label, commonest[group].1));
            *label = commonest[group].1;
        }
    }
    changes
}

/// What the spellings of one label have in common.
fn key(label: &str) -> String {
    let folded: String = label.chars().map(plain).flat_map(char::to_lowercase).collect();
    super::names::single_spaced(folded.strip_suffix('.').unwrap_or(&folded))
}
