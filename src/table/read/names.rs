//! Gives each column a name of its own.

use super::layout::Layout;
use crate::table::dictionary::Dictionary;
use crate::table::wording::shortened;
use crate::table::write::unguarded;

/// The name in the header, or nothing for a column that has none.
pub fn given(layout: &Layout, column: usize) -> String {
    let Some(header) = &layout.header else { return String::new() };
    let text = header.field(column).text();
    // pandas writes this for a column that had no name when it was read.
    let is_placeholder = text.strip_prefix("Unnamed: ").is_some_and(|number| number.parse::<u32>().is_ok());
    if is_placeholder { String::new() } else { single_spaced(unguarded(&text)) }
}

#[inline(never)]
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn unique(layout: &Layout, notes: &mut Vec<String>) -> Vec<String> {
    let given: Vec<_> = (0..layout.columns).map(|column| given(layout, column)).collect();
    let mut reserved = Dictionary::default();
    for name in &given {
        reserved.number(name);
    }
    // How many names have been tried for each stem, so that a thousand repeats don't each start from 1.
    let (mut stems, mut tries) = (Dictionary::default(), vec![0; given.len()]);
    let mut names = Vec::new();
    for (column, name) in given.iter().enumerate() {
        let stem = match name.as_str() {
            "" if column == 0 && layout.header.is_some() => "index".into(),
            "" => format!("column{}", column + 1),
            name => name.into(),
        };
        let number = &mut tries[stems.number(&stem)];
        names.push(loop {
            *number += 1_usize;
            let candidate = if *number == 1 { stem.clone() } else { format!("{stem}_{number}") };
            if candidate == *name || reserved.find(&candidate).is_none() {
                break candidate;
            }
        });
    }
    if layout.header.is_none() {
        notes.push("The file has no header, so the columns are named by number.".into());
    }
    let mut renamed = given.iter().zip(&names).filter(|(name, unique)| !name.is_empty() && name != unique);
    if let Some((name, unique)) = renamed.next() {
        let (name, unique) = (shortened(name), shortened(unique));
        let more = if renamed.next().is_some() { ", and likewise for other repeats" } else { "" };
        notes.push(format!("A second column named \"{name}\" became \"{unique}\"{more}."));
    }
    names
}
