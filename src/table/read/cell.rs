//! Says what one cell holds, taken by itself.

use super::date::{self, Date};
use super::number::{self, Number};
use super::record::Field;
use super::{DateOrder, Decimal};

pub enum Cell<'a> {
    Missing,
    Number(Number<'a>),
    Date(Date),
    Text,
}

/// What a cell shows of the convention that it was written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clue<Convention> {
    /// It reads the same in either.
    None,
    Shows(Convention),
    /// It reads differently in each, and looks most like this one.
    Ambiguous(Convention),
}

/// How to read the cells that can be read in more than one way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spelling<'a> {
    pub decimal: Decimal,
    pub date_order: DateOrder,
    pub missing: Option<&'a [String]>,
}

/// In any case.
const MISSING_ANYWHERE: [&str; 20] = [
    "n/a", "n.a.", "n.a", "nan", "-nan", "null", "<na>", "(null)", "(blank)", "missing", "?", "\\n", "#n/a",
    "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#error!",
];
/// Among labels these may be labels, as "none" is among treatments.
const MISSING_AMONG_NUMBERS: [&str; 17] = [
    "na",
    "nat",
    "nd",
    "n.d.",
    "none",
    "nil",
    "unknown",
    "undefined",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "..",
    "...",
    "*",
];

impl Spelling<'_> {
    pub fn read<'a>(&self, field: &'a Field) -> Cell<'a> {
        match *field {
            Field::Text(ref text) => self.read_text(text),
            _ if self.missing.is_some() && self.is_missing_label(&field.text()) => Cell::Missing,
            Field::Number(value) => Cell::Number(Number::plain(value)),
            Field::Date(days) => Cell::Date(Date { days, clue: Clue::None }),
        }
    }

    pub fn read_text<'a>(&self, text: &'a str) -> Cell<'a> {
        if text.is_empty() || (self.missing.is_some() && self.is_missing_label(text)) {
            return Cell::Missing;
        }
        match number::parse(text, self.decimal) {
            Some(number) => Cell::Number(number),
            None => self.read_other(text),
        }
    }

    fn read_other(&self, text: &str) -> Cell<'static> {
        if let Some(date) = date::parse(text, self.date_order) {
            Cell::Date(date)
        } else if self.missing.is_none()
            && (self.is_missing_label(text) || is_among(text, &MISSING_AMONG_NUMBERS))
        {
            Cell::Missing
        } else {
            Cell::Text
        }
    }

    pub fn is_missing_label(&self, text: &str) -> bool {
        text.is_empty()
            || match self.missing {
                Some(spellings) => spellings.iter().any(|spelling| spelling == text),
                // "Na" is sodium, and "Nat" a name.
                None => matches!(text, "NA" | "na" | "NaT") || is_among(text, &MISSING_ANYWHERE),
            }
    }
}

#[inline(never)]
pub fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The ASCII character for a full-width or typographic one.
#[inline(never)]
pub fn plain(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}
