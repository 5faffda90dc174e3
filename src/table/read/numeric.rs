//! Collects a column of numbers or dates, and points at the cells that are neither.

use super::cell::{Cell, Spelling};
use super::number::parse_short;
use super::record::Field;
use super::tally::{Content, Tally};
use super::{BadCell, Remarks};
use crate::table::Column;
use crate::table::wording::{counted, shortened};

/// How many bad cells of a column are listed, and how many of those are named in its note.
const LISTED: usize = 100;
const NAMED: usize = 3;

pub struct Numeric {
    /// `None` for dates.
    unit: Option<String>,
    values: Vec<f64>,
    bad_cells: Vec<BadCell>,
    bad_count: usize,
}

impl Numeric {
    pub fn new(content: &Content) -> Self {
        let unit = if let Content::Numbers { unit } = content { Some(unit.clone()) } else { None };
        Self { unit, values: Vec::new(), bad_cells: Vec::new(), bad_count: 0 }
    }

    #[inline]
    pub fn push(&mut self, field: &Field, line: usize, spelling: &Spelling, tally: &mut Tally) {
        // The commonest cell takes the shortest way.
        let short = match field {
            Field::Text(text) if spelling.missing.is_none() => {
                parse_short(text.as_bytes(), spelling.decimal, 0)
            }
            _ => None,
        };
        let value = match short {
            Some(number) => self.judge(&Cell::Number(number), field, line, tally),
            None => self.read_slowly(field, line, spelling, tally),
        };
        self.values.push(value);
    }

    #[inline(never)]
    fn read_slowly(&mut self, field: &Field, line: usize, spelling: &Spelling, tally: &mut Tally) -> f64 {
        self.judge(&spelling.read(field), field, line, tally)
    }

    /// Counts the cell, and gives its value in this column.
    #[inline(always)]
    fn judge(&mut self, cell: &Cell, field: &Field, line: usize, tally: &mut Tally) -> f64 {
        tally.add(cell, 1, || (line, field.text().into()));
        match (cell, &self.unit) {
            (Cell::Missing, _) => f64::NAN,
            (Cell::Date(date), None) => date.days,
            (Cell::Number(number), Some(unit)) if number.is_in(unit) => number.value,
            _ => self.reject(field, line),
        }
    }

    pub fn reserve(&mut self, rows: usize) {
        self.values.reserve_exact(rows.saturating_sub(self.values.len()));
    }

    #[cold]
    fn reject(&mut self, field: &Field, line: usize) -> f64 {
        self.bad_count += 1;
        if self.bad_cells.len() < LISTED {
            let (row, text) = (self.values.len(), shortened(&field.text()));
            self.bad_cells.push(BadCell { column: String::new(), row, line, text });
        }
        f64::NAN
    }

    pub fn counts_rows(&self) -> bool {
        let counts_from =
            |first: u32| self.values.iter().zip(first..).all(|(&value, count)| value == f64::from(count));
        counts_from(0) || counts_from(1)
    }

    pub fn is_empty(&self) -> bool {
        self.bad_count == 0 && self.values.iter().all(|value| value.is_nan())
    }

    pub fn finish(mut self, name: &str, remarks: &mut Remarks) -> Column {
        let mut note = |text: String| remarks.notes.push(format!("{} {text}.", subject(name)));
        let expected = match self.unit.as_deref() {
            None => {
                note("holds dates or times, read as days since 1899-12-30, as in a spreadsheet".into());
                remarks.dates.push(name.into());
                "a date".into()
            }
            Some("") => "a number".into(),
            Some("%") => {
                note("holds percentages, read as fractions: 50% is 0.5".into());
                "a percentage".into()
            }
            Some(unit) => {
                note(format!("is in {unit}"));
                format!("a number in {unit}")
            }
        };
        if self.bad_count > 0 {
            let named = self.bad_cells.iter().take(NAMED);
            let named: Vec<_> =
                named.map(|cell| format!("\"{}\" on line {}", cell.text, cell.line)).collect();
            let more = if self.bad_count > NAMED { ", and others" } else { "" };
            let cells = counted(self.bad_count, "cell");
            note(format!("has {cells} without {expected}, counted as missing: {}{more}", named.join(", ")));
        }
        let infinite = self.values.iter().filter(|value| value.is_infinite()).count();
        if infinite > 0 {
            note(format!("has {}, counted as missing", counted(infinite, "infinite value")));
        }
        remarks
            .bad_cells
            .extend(self.bad_cells.into_iter().map(|cell| BadCell { column: name.into(), ..cell }));
        self.values.shrink_to_fit();
        Column::number(name, self.values)
    }
}

/// How each note on a numeric column begins.
fn subject(column: &str) -> String {
    format!("Column \"{}\"", shortened(column))
}

impl Remarks {
    pub fn forget_numbers_of(&mut self, column: &str) {
        let subject = subject(column);
        self.notes.retain(|note| !note.starts_with(&subject));
        self.bad_cells.retain(|cell| cell.column != column);
        self.dates.retain(|name| name != column);
    }
}
