//! Collects a column of categories, and joins the labels that are spellings of one.

use super::cell::{Spelling, plain};
use super::record::Field;
use super::tally::Tally;
use crate::crew::Crew;
use crate::table::wording::{quoted, shortened};
use crate::table::write::unguarded;
use crate::table::{Column, MISSING, Values};
use rustc_hash::FxHashMap;

/// More labels than this are names, not categories, and are left as they are.
const MOST_JOINED: usize = 10_000;
/// How many labels are handled between breaths.
const BATCH: usize = 1 << 14;

#[derive(Default)]
pub struct Labels {
    code_of: FxHashMap<Box<str>, u32>,
    /// How many rows have each code, and the line of the first.
    uses: Vec<(usize, usize)>,
    codes: Vec<u32>,
}

impl Labels {
    #[inline]
    pub fn push(&mut self, field: &Field, line: usize) {
        let mut text = field.text();
        if !text.is_ascii() && text.contains('\u{a0}') {
            text = text.replace('\u{a0}', " ").into();
        }
        let code = self.code_of.get(&*text).copied().unwrap_or_else(|| {
            let code = self.uses.len() as u32;
            self.code_of.insert(text.into(), code);
            self.uses.push((0, line));
            code
        });
        self.uses[code as usize].0 += 1;
        self.codes.push(code);
    }

    /// Makes room for so many rows, and for many labels if most rows so far have their own.
    pub fn reserve(&mut self, rows: usize) {
        if self.uses.len() > self.codes.len() / 2 {
            self.code_of.reserve(rows.min(1 << 20));
        }
        self.codes.reserve_exact(rows.saturating_sub(self.codes.len()));
    }

    /// The texts by code, which is in order of first appearance.
    fn texts(&self) -> Vec<&str> {
        let mut texts = vec![""; self.uses.len()];
        for (text, &code) in &self.code_of {
            texts[code as usize] = text;
        }
        texts
    }

    pub async fn tally(&self, spelling: &Spelling<'_>, crew: Crew<'_>) -> Tally {
        let mut tally = Tally::default();
        for (code, (text, &(times, line))) in self.texts().into_iter().zip(&self.uses).enumerate() {
            tally.add(&spelling.read_text(text), times, || (line, text.into()));
            if tally.is_mostly_text(self.codes.len()) {
                break;
            }
            if code % BATCH == 0 {
                crew.breathe().await;
            }
        }
        tally
    }

    pub async fn finish(
        mut self,
        name: &str,
        spelling: &Spelling<'_>,
        match_case: bool,
        notes: &mut Vec<String>,
        crew: Crew<'_>,
    ) -> Column {
        let mut codes = std::mem::take(&mut self.codes);
        let texts = self.texts();
        // A dash is a label where its opposite is one.
        let dash_is_missing = spelling.missing.is_none() && !self.code_of.contains_key("+");
        let is_missing =
            |text| spelling.is_missing_label(text) || (dash_is_missing && matches!(text, "-" | "–" | "—"));
        let mut note = |text: String| notes.push(format!("In column \"{}\", {text}.", shortened(name)));
        let (mut present, mut absent) = (Vec::new(), Vec::new());
        for (code, &text) in texts.iter().enumerate() {
            if !is_missing(text) {
                present.push((unguarded(text), code));
            } else if !text.is_empty() {
                absent.push(text);
            }
            if code % BATCH == 0 {
                crew.breathe().await;
            }
        }
        if !absent.is_empty() {
            note(format!("{} counted as missing", quoted(absent, 5)));
        }
        if present.len() <= MOST_JOINED && !match_case {
            let changes = self.join_spellings(&mut present);
            if let Some((from, to)) = changes.first() {
                let more = if changes.len() > 1 { ", and likewise for other labels" } else { "" };
                note(format!("\"{}\" was read as \"{}\"{more}", shortened(from), shortened(to)));
            }
        }
        // Sorting in ever longer runs leaves time to breathe, since the sort merges the runs that it finds.
        let mut present: Vec<_> =
            present.into_iter().map(|(label, code)| (prefix(label), label, code)).collect();
        for length in [BATCH, 8 * BATCH, usize::MAX] {
            for run in present.chunks_mut(length) {
                run.sort();
                crew.breathe().await;
            }
        }
        let mut recoded = vec![MISSING; texts.len()];
        let mut labels: Vec<String> = Vec::new();
        for (index, (_, label, code)) in present.into_iter().enumerate() {
            if labels.last().is_none_or(|last| last != label) {
                labels.push(label.into());
            }
            recoded[code] = labels.len() as u32 - 1;
            if index % BATCH == 0 {
                crew.breathe().await;
            }
        }
        codes.iter_mut().for_each(|code| *code = recoded[*code as usize]);
        codes.shrink_to_fit();
        Column { name: name.into(), values: Values::Category { labels, codes } }
    }

    /// Replaces each label by its commonest spelling, and returns the replacements.
    fn join_spellings<'a>(&self, labels: &mut [(&'a str, usize)]) -> Vec<(&'a str, &'a str)> {
        let keys: Vec<_> = labels.iter().map(|(label, _)| key(label)).collect();
        let mut commonest = FxHashMap::<&str, (usize, &str)>::default();
        for (key, &(label, code)) in keys.iter().zip(&*labels) {
            let best = commonest.entry(key).or_default();
            *best = (*best).max((self.uses[code].0, label));
        }
        // In "AA, Aa, aa" the case is all that there is to tell.
        if commonest.len() == 1 && keys[0].len() <= 2 {
            return Vec::new();
        }
        // Each program writes these its own way.
        let is_boolean = commonest.keys().all(|key| matches!(*key, "true" | "false"));
        let mut changes = Vec::new();
        for (key, (label, _)) in keys.iter().zip(labels) {
            let spelling = match key.as_str() {
                "true" if is_boolean => "true",
                "false" if is_boolean => "false",
                key => commonest[key].1,
            };
            if spelling != *label {
                changes.push((std::mem::replace(label, spelling), spelling));
            }
        }
        changes
    }
}

/// Sorts as the label's first bytes do, and is much quicker to compare.
fn prefix(label: &str) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(label.bytes()).for_each(|(slot, byte)| *slot = byte);
    u128::from_be_bytes(bytes)
}

/// What the spellings of one label have in common.
fn key(label: &str) -> String {
    let folded: String = label.chars().map(plain).flat_map(char::to_lowercase).collect();
    folded
        .strip_suffix('.')
        .unwrap_or(&folded)
        .split(' ')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
