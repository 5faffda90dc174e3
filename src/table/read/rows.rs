//! Passes on the rows of data, and accounts for every record that isn't one.

use super::ReadError;
use super::cell::{Cell, is_among};
use super::delimited::SPACES;
use super::header::{cell, heads_another};
use super::layout::Layout;
use super::record::{Record, Records};
use crate::table::limits::check_size;
use crate::table::wording::counted;
use std::collections::VecDeque;

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale"];
/// These may be labels too, as in "poor, average, good".
const SUMMARIES: [&str; 16] = [
    "mean",
    "average",
    "avg",
    "median",
    "min",
    "max",
    "minimum",
    "maximum",
    "sd",
    "std",
    "stdev",
    "std dev",
    "standard deviation",
    "sem",
    "variance",
    "count",
];
const LONGEST_FOOTER: usize = 20;
/// A file is refused if more than one row in this many doesn't fit.
const ROWS_TO_A_MISFIT: usize = 20;

pub enum Next {
    Row,
    /// A record that isn't a row, or not yet known to be one.
    Other,
    End,
}

#[derive(Clone, Copy)]
enum Oddity {
    Remark,
    RepeatedHeader,
    Misfit,
    Footer,
    Short,
    OtherTable,
}

/// How often something happened, and on which line it first did.
#[derive(Clone, Copy, Default)]
struct Count {
    times: usize,
    line: usize,
}

pub struct Rows<'a, 'b> {
    records: Box<dyn Records<'a> + 'a>,
    layout: &'b Layout,
    separator: Option<u8>,
    /// Records that are a footer if the file ends here, and data if more data follows.
    held: Vec<Record<'a>>,
    released: VecDeque<Record<'a>>,
    /// Whether words such as "total" have turned out to be labels.
    totals_are_labels: bool,
    rows: usize,
    oddities: [Count; 6],
    first_misfit_cells: usize,
}

impl<'a, 'b> Rows<'a, 'b> {
    pub fn new(records: Box<dyn Records<'a> + 'a>, layout: &'b Layout, separator: Option<u8>) -> Self {
        Self {
            records,
            layout,
            separator,
            held: Vec::new(),
            released: VecDeque::new(),
            totals_are_labels: false,
            rows: 0,
            oddities: Default::default(),
            first_misfit_cells: 0,
        }
    }

    pub fn fraction(&self) -> f64 {
        self.records.fraction()
    }

    /// How many rows there have been.
    pub fn count(&self) -> usize {
        self.rows
    }

    /// Overwrites `record` with the next one, and says what it is.
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Next, ReadError> {
        if let Some(released) = self.released.pop_front() {
            *record = released;
        } else if !self.records.next(record)? {
            return Ok(Next::End);
        } else if !self.admits(record) {
            return Ok(Next::Other);
        }
        self.rows += 1;
        check_size(self.rows, self.layout.columns)?;
        Ok(Next::Row)
    }

    /// Whether the record is the next row. If not, it is noted, or kept for later.
    fn admits(&mut self, record: &Record<'a>) -> bool {
        if record.line < self.layout.first_line {
            return false;
        }
        if self.oddities[Oddity::OtherTable as usize].times > 0 || self.begins_other_table(record) {
            self.note(Oddity::OtherTable, record.line);
        } else if record.is_remark(self.layout.columns) {
            self.note(Oddity::Remark, record.line);
        } else if self.repeats_header(record) {
            self.note(Oddity::RepeatedHeader, record.line);
        } else if self.rows > 0 && self.held.len() < LONGEST_FOOTER && self.may_be_footer(record) {
            self.held.push(record.clone());
        } else if self.held.is_empty() {
            return self.fits(record);
        } else {
            self.release(record);
        }
        false
    }

    /// `record` is data, so those held before it were too.
    #[cold]
    fn release(&mut self, record: &Record<'a>) {
        self.totals_are_labels |= self.held.iter().any(|held| is_among(held.opening(), &TOTALS));
        self.held.push(record.clone());
        for held in std::mem::take(&mut self.held) {
            if self.fits(&held) {
                self.released.push_back(held);
            }
        }
    }

    fn note(&mut self, oddity: Oddity, line: usize) {
        let count = &mut self.oddities[oddity as usize];
        *count = Count { times: count.times + 1, line: if count.times == 0 { line } else { count.line } };
    }

    fn begins_other_table(&self, record: &Record) -> bool {
        let Layout { header, valued, .. } = self.layout;
        (record.follows_blank || !self.held.is_empty())
            && self.rows > 0
            && header.as_ref().is_some_and(|header| heads_another(record, header, valued))
    }

    fn repeats_header(&self, record: &Record) -> bool {
        let Some(header) = &self.layout.header else { return false };
        (0..self.layout.columns).all(|column| header.field(column) == record.field(column))
            && self.layout.valued.contains(&true)
    }

    fn may_be_footer(&self, record: &Record) -> bool {
        let opening = record.opening().trim_end_matches(':');
        if !opening.starts_with(char::is_alphabetic) && !opening.starts_with(['*', '(', '©']) {
            return false;
        }
        let first = record.fields.iter().position(|field| !field.is_empty()).unwrap_or(0);
        let replaces_value =
            self.layout.valued.get(first) == Some(&true) && matches!(cell(record, first), Cell::Text);
        let is_set_apart = record.follows_blank || !self.held.is_empty();
        let is_lone = || self.layout.columns > 1 && record.filled_count() == 1;
        (is_among(opening, &TOTALS) && !self.totals_are_labels && self.layout.valued.contains(&true))
            || ((replaces_value || is_set_apart) && is_among(opening, &SUMMARIES))
            || (replaces_value && !self.held.is_empty())
            || ((replaces_value || is_set_apart || record.fields.len() == 1) && is_lone())
    }

    /// Whether it is known which column each cell belongs to. In a workbook it always is.
    fn fits(&mut self, record: &Record) -> bool {
        let (cells, columns) = (record.fields.len(), self.layout.columns);
        if cells == columns || self.separator.is_none() {
            return true;
        }
        if record.width() > columns || self.separator == Some(SPACES) {
            self.note(Oddity::Misfit, record.line);
            if self.oddities[Oddity::Misfit as usize].times == 1 {
                self.first_misfit_cells = cells;
            }
            return false;
        }
        if cells < columns {
            self.note(Oddity::Short, record.line);
        }
        true
    }

    /// Says what was left out, once all rows have been taken.
    #[inline(never)]
    pub fn notes(mut self) -> Result<Vec<String>, ReadError> {
        for held in std::mem::take(&mut self.held) {
            self.note(Oddity::Footer, held.line);
        }
        let columns = self.layout.columns;
        let Count { times: misfits, line } = self.oddities[Oddity::Misfit as usize];
        if misfits > (self.rows / ROWS_TO_A_MISFIT).max(1).min(self.rows) {
            return Err(ReadError::Ragged { line, cells: self.first_misfit_cells, columns });
        }
        if self.rows == 0 {
            return Err(ReadError::NoRows);
        }
        let reasons = [
            (Oddity::Remark, "Skipped", "of comments or ruling".into()),
            (Oddity::RepeatedHeader, "Skipped", "repeating the header".into()),
            (Oddity::Misfit, "Left out", format!("whose cells don't fit the {}", counted(columns, "column"))),
            (Oddity::Footer, "Left out", "of totals or notes below the table".into()),
            (Oddity::OtherTable, "Left out", "of another table below this one".into()),
            (Oddity::Short, "Counted as missing the last cells of", "ending early".into()),
        ];
        let note = |(oddity, action, reason): (Oddity, &str, String)| {
            let Count { times, line } = self.oddities[oddity as usize];
            let from = if times > 1 { "first on " } else { "" };
            (times > 0).then(|| format!("{action} {} {reason} ({from}line {line}).", counted(times, "line")))
        };
        Ok(reasons.into_iter().filter_map(note).collect())
    }
}
