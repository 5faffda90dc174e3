//! Works out what separates the cells of a text file.

use super::ReadError;
use super::cell::Cell;
use super::delimited::{Delimited, NO_SEPARATOR, SPACES};
use super::header::cell;
use super::number::{self, Number};
use super::record::{Record, head, most_common};

/// In order of preference: a comma or a space is often part of a cell, and a tab seldom.
const CANDIDATES: [u8; 5] = [b'\t', b';', b'|', b',', SPACES];

pub fn split(text: &str, chosen: Option<char>) -> Result<Delimited<'_>, ReadError> {
    let (declared, text) = declared_separator(text);
    if text.bytes().all(|byte| CANDIDATES.contains(&byte) || byte.is_ascii_whitespace()) {
        return Err(ReadError::Empty);
    }
    let separator = match chosen {
        Some('"' | '\n' | '\r' | '\u{80}'..) => return Err(ReadError::BadSeparator),
        Some(chosen) => chosen as u8,
        None => declared.map_or_else(|| guess(text), Ok)?,
    };
    Ok(Delimited { text, separator })
}

/// Takes off Excel's `sep=;`. Its line end stays, so that lines keep their numbers.
fn declared_separator(text: &str) -> (Option<u8>, &str) {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(0));
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, padding @ ..]
            if padding.iter().all(|byte| b",; \t".contains(byte)) =>
        {
            (Some(*separator), rest)
        }
        _ => (None, text),
    }
}

fn guess(text: &str) -> Result<u8, ReadError> {
    const SAMPLE_BYTES: usize = 4_000_000;
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let (mut best, mut best_score, mut failure) = (NO_SEPARATOR, 0, None);
    for separator in CANDIDATES {
        if memchr::memchr(separator, sample.as_bytes()).is_none() {
            continue;
        }
        match head(&mut Delimited { text, separator }.records()) {
            Ok(records) => {
                let score = fitting_rows(&records, separator);
                if score > best_score {
                    (best, best_score) = (separator, score);
                }
            }
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    match failure {
        Some(error) if best == NO_SEPARATOR => Err(error),
        _ if matches!(best, b',' | SPACES) && is_one_column_of_numbers(sample, best) => Ok(NO_SEPARATOR),
        _ => Ok(best),
    }
}

/// How many records have the usual number of cells, or 0 if they make no table.
fn fitting_rows(records: &[Record], separator: u8) -> usize {
    let records: Vec<_> = records.iter().filter(|record| !record.is_remark(2)).collect();
    let widths = || records.iter().map(|record| record.fields.len());
    let Some(usual) = most_common(widths().filter(|&width| width > 1)) else { return 0 };
    // Rows may end early, but only a separator that is never part of a cell is trusted that far.
    let least = if matches!(separator, b'\t' | b';') { 2 } else { usual };
    let splits_quotes = |record: &Record| record.fields.iter().any(|field| field.text().contains(",\""));
    let fits = |record: &&&Record| (least..=usual).contains(&record.fields.len()) && !splits_quotes(record);
    let fitting = records.iter().filter(fits).count();
    let late_widths = widths().skip(records.len() / 2);
    let splits_most = 2 * late_widths.clone().filter(|&width| width > 1).count() >= late_widths.count();
    if splits_most && (separator != SPACES || has_numeric_column(&records, usual)) { fitting } else { 0 }
}

/// Any prose splits at spaces, so they count only if they set numbers apart.
fn has_numeric_column(records: &[&Record], columns: usize) -> bool {
    let late = &records[records.len() / 2..];
    let is_number =
        |record: &Record, column| matches!(cell(record, column), Cell::Number(Number { unit: "", .. }));
    let has_other_separator =
        |record: &Record| record.fields.iter().any(|field| field.text().ends_with([',', ';', '|']));
    !late.iter().all(|record| has_other_separator(record))
        && (0..columns)
            .any(|column| 2 * late.iter().filter(|record| is_number(record, column)).count() > late.len())
}

/// Whether the file is like `weight⏎1,5⏎2,25`, where the header has nothing to split.
fn is_one_column_of_numbers(text: &str, separator: u8) -> bool {
    let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).take(100);
    lines.next().is_some_and(|header| !header.as_bytes().contains(&separator))
        && lines.all(|line| number::parse(line, Default::default()).is_some())
}
