//! Writes a table as CSV that reads back the same and that a spreadsheet won't run.

use super::{Table, Values, date_text};
use crate::crew::Crew;
use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

/// How many cells are written between breaths.
const BATCH: usize = 50_000;
/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Table {
    pub fn to_csv(&self) -> String {
        let mut text = self.csv_header();
        self.write_csv_rows(0..self.rows(), &[], &mut text);
        text
    }

    /// The same as [`Table::to_csv`], as a long job. The columns named in `dates` are written as dates.
    pub async fn write_csv(&self, dates: &[String], crew: Crew<'_>) -> String {
        let batch = BATCH.div_ceil(self.columns.len().max(1));
        let mut text = self.csv_header();
        for start in (0..self.rows()).step_by(batch) {
            self.write_csv_rows(start..self.rows().min(start + batch), dates, &mut text);
            crew.report("Writing the table", start as f64 / self.rows() as f64);
            crew.breathe().await;
        }
        text
    }

    fn csv_header(&self) -> String {
        let names: Vec<_> = self.columns.iter().map(|column| text_cell(&column.name)).collect();
        names.join(",") + "\n"
    }

    fn write_csv_rows(&self, rows: Range<usize>, dates: &[String], text: &mut String) {
        let are_dates: Vec<_> = self.columns.iter().map(|column| dates.contains(&column.name)).collect();
        for row in rows {
            let start = text.len();
            for (column, &is_date) in self.columns.iter().zip(&are_dates) {
                match &column.values {
                    Values::Number(values) if is_date && values[row].is_finite() => {
                        *text += &date_text(values[row])
                    }
                    Values::Number(values) => write_number(values[row], text),
                    Values::Category { labels, codes } => {
                        text.extend(labels.get(codes[row] as usize).map(|label| text_cell(label)));
                    }
                }
                text.push(',');
            }
            text.pop();
            // A row of empty cells would be skipped.
            if text.len() - start < self.columns.len() {
                text.insert_str(start, "NA");
            }
            text.push('\n');
        }
    }
}

/// The shortest text that reads back as the same number, or nothing for NaN.
pub fn number_text(value: f64) -> String {
    let mut text = String::new();
    write_number(value, &mut text);
    text
}

fn write_number(value: f64, text: &mut String) {
    let written = match value.abs() {
        size if size.is_nan() => Ok(()),
        0.0 | 1e-6..1e16 => write!(text, "{value}"),
        _ => write!(text, "{value:e}"),
    };
    written.expect("a string takes any text");
}

fn looks_like_formula(text: &str) -> bool {
    // A lone sign is a label, and does nothing.
    !matches!(text, "+" | "-") && text.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS)
}

fn text_cell(text: &str) -> Cow<'_, str> {
    let guard = if looks_like_formula(text) { "'" } else { "" };
    if guard.is_empty() && !text.contains([',', ';', '|', '"', '\t', '\n', '\r', ' ']) {
        return text.into();
    }
    format!("\"{guard}{}\"", text.replace('"', "\"\"")).into()
}

/// Takes off the apostrophe that keeps a spreadsheet from running a text.
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text)
}
