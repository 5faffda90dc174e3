//! Reads tables as people save them.
//!
//! ```text
//! bytes → encoding → separator → delimited ─┐
//!       → workbook ─────────────────────────┴→ records → layout → rows → cells → columns
//! ```
//!
//! Invariant: nothing is guessed in silence. What is left out or interpreted gets a note, and what the
//! file leaves open gets a question.

mod cell;
mod columns;
mod date;
mod delimited;
mod encoding;
mod error;
mod header;
mod labels;
mod layout;
#[cfg(feature = "workbook")]
mod merges;
mod names;
mod number;
mod numeric;
mod options;
mod plan;
mod record;
mod rows;
mod separator;
mod spellings;
mod tally;
#[cfg(feature = "workbook")]
mod workbook;

use super::limits::MAX_BYTES;
use crate::crew::Crew;
pub use date::{date_text, days_of};
pub use error::ReadError;
pub use options::{
    Answer, BadCell, Choice, DateOrder, Decimal, Outcome, Question, ReadOptions, Reading, Remarks,
};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// Begins both the workbooks of Excel 2003 and the newer ones that have a password.
const COMPOUND_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Reads a text file in any encoding or, with the `workbook` feature, an xlsx or ods file.
pub async fn read(file: &[u8], options: &ReadOptions, crew: Crew<'_>) -> Result<Reading, ReadError> {
    if file.len() > MAX_BYTES {
        return Err(ReadError::FileTooLarge);
    }
    if file.starts_with(COMPOUND_SIGNATURE) {
        return Err(ReadError::OtherFormat("an old xls workbook, or one locked by a password"));
    }
    if file.starts_with(ZIP_SIGNATURE) {
        #[cfg(feature = "workbook")]
        return workbook::read(file, options, crew).await;
        #[cfg(not(feature = "workbook"))]
        return Err(ReadError::Workbook("this build lacks the `workbook` feature".into()));
    }
    read_text(&encoding::decode(file, options.encoding.as_deref())?, options, crew).await
}

/// The file as it is, if [`read_text`] can take it without the large libraries that [`read`] brings.
pub fn as_plain_text<'a>(file: &'a [u8], options: &ReadOptions) -> Option<&'a str> {
    let is_plain =
        options.encoding.is_none() && !file.starts_with(ZIP_SIGNATURE) && !encoding::has_loose_accents(file);
    str::from_utf8(file).ok().filter(|_| is_plain)
}

pub async fn read_text(text: &str, options: &ReadOptions, crew: Crew<'_>) -> Result<Reading, ReadError> {
    if text.len() > MAX_BYTES {
        return Err(ReadError::FileTooLarge);
    }
    let text = text.trim_start_matches('\u{feff}');
    check_format(text)?;
    columns::read(&mut separator::split(text, options.separator)?, options, crew).await
}

/// Refuses what could be split into cells, but only as nonsense.
fn check_format(text: &str) -> Result<(), ReadError> {
    const SAMPLE_BYTES: usize = 1000;
    let start = text[..text.floor_char_boundary(SAMPLE_BYTES)].trim_start();
    let packed =
        || start.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(|byte| byte.to_ascii_lowercase());
    let formats = [
        ("%pdf-", "a PDF document"),
        ("<!doctype", "a web page"),
        ("<html", "a web page"),
        ("<?xml", "XML"),
        ("{\"", "JSON"),
        ("[{\"", "JSON"),
    ];
    if let Some((_, format)) =
        formats.iter().find(|(opening, _)| packed().take(opening.len()).eq(opening.bytes()))
    {
        return Err(ReadError::OtherFormat(format));
    }
    // Text may have a stray control character, but not one in fifty.
    let controls = start.bytes().filter(|&byte| byte < b'\t').count();
    if controls > 2 && 50 * controls > start.len() { Err(ReadError::NotText) } else { Ok(()) }
}

/// Reads one cell as a number or a date, or gives NaN.
pub(super) fn value_of(text: &str) -> f64 {
    match cell::Spelling::default().read_text(text) {
        cell::Cell::Number(number) => number.value,
        cell::Cell::Date(date) => date.days,
        cell::Cell::Missing | cell::Cell::Text => f64::NAN,
    }
}

impl Outcome {
    /// Takes a question for a result, so that the caller gets its choices.
    pub fn of(result: Result<Reading, ReadError>) -> Result<Self, ReadError> {
        match result {
            Err(ReadError::Ambiguous(question)) => Ok(Self::Ask(question)),
            result => result.map(Self::Read),
        }
    }
}
