//! Collects a column of categories.

use super::cell::Spelling;
use super::record::Field;
use super::spellings;
use super::tally::Tally;
use crate::crew::Crew;
use crate::table::Column;
use crate::table::coding::Coding;
use crate::table::dictionary::Dictionary;
use crate::table::wording::{quoted, shortened};
use crate::table::write::unguarded;

/// More labels than this are names, not categories, and their spellings are left as they are.
const MOST_JOINED: usize = 10_000;
/// Only so many texts are recognized when they recur, since a larger dictionary is slow to search and to
/// grow. Any other gets an entry each time, and sorting brings its entries together.
const MOST_RECOGNIZED: usize = 1 << 15;
/// How many entries are handled between breaths.
const BATCH: usize = 1 << 14;

#[derive(Default)]
pub struct Labels {
    /// Numbers the first entries.
    recognized: Dictionary,
    /// The entries' texts, end to end.
    texts: String,
    entries: Vec<Entry>,
    /// Each row's entry.
    rows: Vec<u32>,
}

struct Entry {
    /// Where its text ends in `texts`.
    end: usize,
    rows: usize,
    first_line: usize,
}

impl Labels {
    pub fn push(&mut self, field: &Field, line: usize) {
        let mut text = field.text();
        if !text.is_ascii() && text.contains('\u{a0}') {
            text =
                text.chars().map(|character| if character == '\u{a0}' { ' ' } else { character }).collect();
        }
        let next = self.entries.len();
        let entry = match next {
            ..MOST_RECOGNIZED => self.recognized.number(&text),
            _ => self.recognized.find(&text).unwrap_or(next),
        };
        if entry == next {
            self.texts += &text;
            self.entries.push(Entry { end: self.texts.len(), rows: 0, first_line: line });
        }
        self.entries[entry].rows += 1;
        self.rows.push(entry as u32);
    }

    pub fn reserve(&mut self, rows: usize) {
        self.rows.reserve_exact(rows.saturating_sub(self.rows.len()));
    }

    fn text(&self, entry: usize) -> &str {
        let start = entry.checked_sub(1).map_or(0, |previous| self.entries[previous].end);
        &self.texts[start..self.entries[entry].end]
    }

    /// Counts what the cells hold, until thousands of different ones have shown them to be text.
    pub async fn tally(&self, spelling: &Spelling<'_>, crew: Crew<'_>) -> Tally {
        let (mut tally, mut counted) = (Tally::default(), 0);
        for (index, entry) in self.entries.iter().enumerate() {
            let text = self.text(index);
            tally.add(&spelling.read_text(text), entry.rows, || (entry.first_line, text.into()));
            counted += entry.rows;
            if (index + 1) % BATCH == 0 {
                if tally.is_mostly_text(counted) {
                    break;
                }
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
        let mut rows = std::mem::take(&mut self.rows);
        rows.shrink_to_fit();
        let mut note = |text: String| notes.push(format!("In column \"{}\", {text}.", shortened(name)));
        let (mut labels, mut absent, mut seen) = (Vec::new(), Vec::new(), Dictionary::default());
        labels.reserve_exact(self.entries.len());
        for entry in 0..self.entries.len() {
            let text = self.text(entry);
            let is_missing = self.is_missing(text, spelling);
            labels.push((!is_missing).then(|| unguarded(text)));
            if is_missing && !text.is_empty() && seen.number(text) == absent.len() {
                absent.push(text);
            }
            if (entry + 1) % BATCH == 0 {
                crew.breathe().await;
            }
        }
        if !absent.is_empty() {
            note(format!("{} counted as missing", quoted(absent, 5)));
        }
        if labels.len() <= MOST_JOINED && !match_case {
            let changes = spellings::join(&mut labels, &|entry| self.entries[entry].rows);
            if let Some((from, to)) = changes.first() {
                let more = if changes.len() > 1 { ", and likewise for other labels" } else { "" };
                note(format!("\"{}\" was read as \"{}\"{more}", shortened(from), shortened(to)));
            }
        }
        let mut coding = Coding::new(&labels);
        while coding.advance() {
            crew.breathe().await;
        }
        Column { name: name.into(), values: coding.values(rows) }
    }

    fn is_missing(&self, text: &str, spelling: &Spelling) -> bool {
        // A dash is a label where its opposite is one.
        let is_blank_dash = matches!(text, "-" | "–" | "—")
            && spelling.missing.is_none()
            && self.recognized.find("+").is_none();
        is_blank_dash || spelling.is_missing_label(text)
    }
}
