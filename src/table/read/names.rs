//! Gives each column a name of its own.

use super::layout::Layout;
use crate::table::wording::shortened;
use crate::table::write::unguarded;
use rustc_hash::{FxHashMap, FxHashSet};

/// The name in the header, or nothing for a column that has none.
pub fn given(layout: &Layout, column: usize) -> String {
    let Some(header) = &layout.header else { return String::new() };
    let text = header.field(column).text();
    // pandas writes this for a column that had no name when it was read.
    let is_placeholder = text.strip_prefix("Unnamed: ").is_some_and(|number| number.parse::<u32>().is_ok());
    if is_placeholder {
        String::new()
    } else {
        unguarded(&text).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

pub fn unique(layout: &Layout, notes: &mut Vec<String>) -> Vec<String> {
    let given: Vec<_> = (0..layout.columns).map(|column| given(layout, column)).collect();
    let reserved: FxHashSet<&str> = given.iter().map(String::as_str).collect();
    let mut last_number = FxHashMap::<String, usize>::default();
    let mut renamed = Vec::new();
    let mut names = Vec::new();
    for (column, name) in given.iter().enumerate() {
        let base = match name.as_str() {
            "" if column == 0 && layout.header.is_some() => "index".into(),
            "" => format!("column{}", column + 1),
            name => name.into(),
        };
        let number = last_number.entry(base.clone()).or_insert(0);
        let unique = loop {
            *number += 1;
            let candidate = if *number == 1 { base.clone() } else { format!("{base}_{number}") };
            if candidate == *name || !reserved.contains(candidate.as_str()) {
                break candidate;
            }
        };
        if !name.is_empty() && unique != *name {
            renamed.push((name, unique.clone()));
        }
        names.push(unique);
    }
    if layout.header.is_none() {
        notes.push("The file has no header, so the columns are named by number.".into());
    }
    if let Some((name, unique)) = renamed.first() {
        let more = if renamed.len() > 1 { ", and likewise for other repeats" } else { "" };
        notes.push(format!(
            "A second column named \"{}\" became \"{}\"{more}.",
            shortened(name),
            shortened(unique)
        ));
    }
    names
}
