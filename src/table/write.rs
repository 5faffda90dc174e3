//! Writes a table as CSV that reads back the same and that a spreadsheet won't run.

use super::{Table, Values};
use std::borrow::Cow;
use std::ops::Range;

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Table {
    pub fn to_csv(&self) -> String {
        let mut text = self.csv_header();
        self.write_csv_rows(0..self.rows(), &mut text);
        text
    }

    pub fn csv_header(&self) -> String {
        let names: Vec<_> = self.columns.iter().map(|column| text_cell(&column.name)).collect();
        names.join(",") + "\n"
    }

    pub fn write_csv_rows(&self, rows: Range<usize>, text: &mut String) {
        for row in rows {
            let start = text.len();
            for column in &self.columns {
                match &column.values {
                    Values::Number(values) => *text += &number_text(values[row]),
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
    match value.abs() {
        size if size.is_nan() => String::new(),
        0.0 | 1e-6..1e16 => value.to_string(),
        _ => format!("{value:e}"),
    }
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
