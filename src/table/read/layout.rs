//! Finds the table in the first records of a file: its header, its first row and its width.
//!
//! The later records show which columns hold values (numbers or dates). A header is a record above them
//! that is about as wide, and has text where they have values.

use super::ReadError;
use super::cell::{Cell, Spelling, is_among};
use super::delimited::SPACES;
use super::record::{EMPTY, Field, Record};
use super::separator::most_common;
use crate::table::limits::check_size;
use crate::table::wording::{counted, shortened};

pub struct Layout {
    pub header: Option<Record<'static>>,
    /// The data begins at this line or after it.
    pub first_line: usize,
    pub columns: usize,
    /// Which columns hold values.
    pub valued: Vec<bool>,
    pub notes: Vec<String>,
}

pub fn find(head: &[Record], has_header: Option<bool>, separator: Option<u8>) -> Result<Layout, ReadError> {
    let usual = most_common(head[head.len() / 2..].iter().map(|record| record.fields.len())).unwrap_or(0);
    let rows: Vec<_> = head.iter().filter(|record| !record.is_remark(usual)).collect();
    let first = *rows.first().ok_or(ReadError::Empty)?;
    let body = Body::of(&rows[rows.len() / 2..]);
    let found = match has_header {
        Some(false) => None,
        Some(true) => body.header_among(&rows).or(rows.iter().position(|row| body.is_wide(row))),
        None => body.header_among(&rows).or_else(|| body.short_header(&rows)),
    };
    let mut notes = Vec::new();
    let (mut header, top, mut start) = match found {
        Some(at) => (Some(rows[at].clone()), rows[at].line, at + 1),
        None => {
            let at = rows.iter().position(|row| body.is_wide(row)).unwrap_or(0);
            let above = head.iter().rfind(|record| record.line < rows[at].line);
            let header = above.and_then(|above| uncommented(above, rows[at].fields.len()));
            let header = header.filter(|_| has_header != Some(false));
            let top = header.as_ref().map_or(rows[at].line, |header| header.line);
            (header, top, at)
        }
    };
    let above = head.iter().take_while(|record| record.line < top).count();
    if above > 0 {
        let opening = if first.line < top { first } else { &head[0] }.opening();
        notes.push(format!(
            "Skipped {} above the table (\"{}\").",
            counted(above, "line"),
            shortened(opening)
        ));
    }
    if let Some(at) =
        found.filter(|&at| has_header.is_none() && matches!(body.texts_and_values(rows[at]), (0, 1..)))
    {
        notes.push(format!("Took the numbers on line {} for the columns' names.", rows[at].line));
    }
    while found.is_some() && start + 1 < rows.len() && body.is_units(rows[start]) {
        notes.push(format!("Skipped line {}, which describes the columns.", rows[start].line));
        start += 1;
    }
    let data = &rows[start..];
    let first_line = data.first().ok_or(ReadError::NoRows)?.line;
    let widths = || data.iter().map(|row| row.width());
    let usual = most_common(widths()).unwrap_or(0);
    let columns = match (&mut header, separator) {
        (header, None) => widths().chain(header.as_ref().map(Record::width)).max().unwrap_or(0),
        (None, _) => most_common(data.iter().map(|row| row.fields.len())).unwrap_or(0),
        (Some(header), Some(separator)) => {
            // R writes no name above its row names.
            if usual == header.fields.len() + 1 && starts_with_row_names(data, separator) {
                header.fields.insert(0, EMPTY);
            }
            header.fields.len().min(widths().max().unwrap_or(0).max(header.width()))
        }
    };
    check_size(0, columns)?;
    let valued = (0..columns).map(|column| body.valued.get(column) == Some(&true)).collect();
    Ok(Layout { header: header.map(Record::into_owned), first_line, columns, valued, notes })
}

/// The header that NumPy and gnuplot put in a comment: `# x y z`.
fn uncommented<'a>(comment: &Record<'a>, columns: usize) -> Option<Record<'a>> {
    let name = comment.opening().strip_prefix(['#', '%'])?.trim();
    let mut header = comment.clone();
    // In "# of rooms" the sign is a word.
    if !name.starts_with("of ") {
        header.fields.splice(..1, (!name.is_empty()).then(|| Field::owned(name)));
    }
    (header.fields.len() == columns).then_some(header)
}

fn starts_with_row_names(data: &[&Record], separator: u8) -> bool {
    let counts = data.iter().zip(1_usize..).all(|(row, number)| row.field(0).text() == number.to_string());
    let has_names = separator == SPACES || data.iter().all(|row| matches!(cell(row, 0), Cell::Text));
    counts || (has_names && distinct(data.iter().map(|row| row.field(0))) == data.len())
}

fn cell<'a>(record: &'a Record, column: usize) -> Cell<'a> {
    Spelling::default().read(record.field(column))
}

fn has_prose(record: &Record) -> bool {
    record.filled().any(|field| field.text().split(' ').count() >= 3)
}

fn has_unit(record: &Record) -> bool {
    const UNITS: [&str; 20] = [
        "m", "cm", "mm", "km", "g", "kg", "mg", "s", "ms", "min", "h", "days", "years", "l", "ml", "k", "v",
        "hz", "pa", "usd",
    ];
    let is_unit =
        |text: &str| is_among(text, &UNITS) || text.starts_with(['(', '[', '°', '%']) || text.contains('/');
    record.filled().any(|field| is_unit(&field.text()))
}

fn distinct<'a>(fields: impl Iterator<Item = &'a Field<'a>>) -> usize {
    fields.map(Field::text).collect::<rustc_hash::FxHashSet<_>>().len()
}

/// What the rows of data look like.
struct Body {
    valued: Vec<bool>,
    /// How many cells a row usually fills.
    filled: usize,
}

impl Body {
    fn of(rows: &[&Record]) -> Self {
        let columns = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let holds_values = |column| {
            let votes = rows.iter().take(50).map(|row| match cell(row, column) {
                // A note below the table says nothing about the first column.
                Cell::Text if row.width() == 1 && columns > 1 => 0,
                Cell::Number(_) | Cell::Date(_) => 3,
                Cell::Text => -2,
                Cell::Missing => 0,
            });
            votes.sum::<i32>() > 0
        };
        let filled = most_common(rows.iter().map(|row| row.filled().count())).unwrap_or(0);
        Self { valued: (0..columns).map(holds_values).collect(), filled }
    }

    fn valued_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.valued.len()).filter(|&column| self.valued[column])
    }

    /// Whether the record is too wide for a title. An unnamed first column doesn't count against it.
    fn is_wide(&self, record: &Record) -> bool {
        let filled = record.filled().count() + usize::from(record.field(0).is_empty() && self.filled == 2);
        2 * filled > self.filled
    }

    /// How many texts and how many values the record has where the data has values.
    fn texts_and_values(&self, record: &Record) -> (usize, usize) {
        self.valued_columns().fold((0, 0), |(texts, values), column| match cell(record, column) {
            Cell::Text => (texts + 1, values),
            Cell::Number(_) | Cell::Date(_) => (texts, values + 1),
            Cell::Missing => (texts, values),
        })
    }

    fn header_among(&self, rows: &[&Record]) -> Option<usize> {
        const DEEPEST: usize = 100;
        let candidates = rows.iter().copied().enumerate().take(DEEPEST);
        // "Author:" begins a line of details.
        let mut candidates = candidates.filter(|(at, row)| {
            self.is_wide(row)
                && !(row.opening().ends_with(':') && row.filled().count() <= 2 && at + 2 < rows.len())
        });
        let (first_at, first) = candidates.next()?;
        if self.valued_columns().next().is_none() {
            let recurs =
                |column| rows[first_at + 1..].iter().any(|row| row.field(column) == first.field(column));
            let recurring = (0..first.width()).filter(|&column| recurs(column)).count();
            return (2 * recurring <= first.width()).then_some(first_at);
        }
        let is_data = |row: &Record| row.filled().count() >= self.filled && self.texts_and_values(row).0 == 0;
        let (texts, values) = self.texts_and_values(first);
        // "Na" and "ND" pass for missing values, but a file has one way to write those.
        let valued_cells =
            self.valued_columns().map(|column| first.field(column)).filter(|field| !field.is_empty());
        let names = texts > 0 || (values == 0 && distinct(valued_cells) > 1);
        let mut best = (names || self.is_numbering(&rows[first_at..])).then_some(first_at);
        let mut data_rows = usize::from(best.is_none() && is_data(first));
        for (at, row) in candidates {
            let (texts, values) = self.texts_and_values(row);
            let names = distinct(row.filled());
            let to_beat = best.map_or(0, |best| distinct(rows[best].filled()));
            // A header may follow group names, a title with commas in it, or details such as "Run,7". After
            // a blank line, it may follow a few rows of anything.
            let is_lesser = |best: usize| {
                matches!(cell(rows[best], 1), Cell::Number(_) | Cell::Date(_))
                    || (has_prose(rows[best]) && !has_prose(row))
            };
            let is_better =
                names > to_beat || (names == to_beat && best.is_some_and(is_lesser) && !has_unit(row));
            let follows_groups = data_rows == 0 && is_better;
            let follows_details = row.follows_blank && names >= to_beat.max(self.filled) && data_rows < 10;
            let repeats = best.is_some_and(|best| rows[best].fields == row.fields);
            let heads_more = rows.len() - at > data_rows.max(1);
            if texts > 0 && values == 0 && (follows_groups || follows_details) && heads_more && !repeats {
                (best, data_rows) = (Some(at), 0);
            } else {
                data_rows += usize::from(is_data(row));
            }
        }
        best
    }

    /// Too few names, right above the data. Taking them for a title would hide that the rows split wrongly.
    fn short_header(&self, rows: &[&Record]) -> Option<usize> {
        let at =
            rows.iter().position(|row| self.is_wide(row)).filter(|&at| at > 0 && !rows[at].follows_blank)?
                - 1;
        let (texts, values) = self.texts_and_values(rows[at]);
        (texts >= 2 && values == 0 && !rows[at].opening().ends_with(':')).then_some(at)
    }

    /// Whether the first row numbers the columns, as years, wavelengths or 0, 1, 2 do, and the next doesn't.
    fn is_numbering(&self, rows: &[&Record]) -> bool {
        let steps_evenly = |row: &Record| {
            let value = |column| match cell(row, column) {
                Cell::Number(number) if number.unit.is_empty() => number.value,
                _ => f64::NAN,
            };
            let values: Vec<_> = self.valued_columns().map(value).collect();
            let [first, second, ..] = values[..] else { return false };
            let is_year = |value: f64| (1800.0..2200.0).contains(&value) && value.fract() == 0.0;
            let is_even = values.windows(2).all(|pair| pair[1] - pair[0] == second - first);
            // Among small whole numbers, a first row of 0, 1, 2 may be chance.
            let has_fraction =
                |column| matches!(cell(rows[1], column), Cell::Number(next) if next.value.fract() != 0.0);
            let counts_from_zero =
                first == 0.0 && second == 1.0 && values.len() >= 3 && self.valued_columns().any(has_fraction);
            let are_years = values.is_sorted_by(|a, b| a < b) && values.iter().all(|&value| is_year(value));
            are_years || (is_even && second > first && (counts_from_zero || values.len() >= 6))
        };
        rows.len() > 1 && steps_evenly(rows[0]) && !steps_evenly(rows[1])
    }

    /// Whether the record gives units or descriptions. One bad cell in the first row must not look like that.
    fn is_units(&self, record: &Record) -> bool {
        let (texts, values) = self.texts_and_values(record);
        let has_label = |column: usize| {
            !self.valued[column]
                && matches!(cell(record, column), Cell::Text)
                && !record.field(column).text().starts_with(['(', '['])
        };
        let is_dashes = record.filled().all(|field| matches!(&*field.text(), "-" | "–" | "[-]"));
        let describes = texts >= 2 && (has_unit(record) || has_prose(record));
        is_dashes || (values == 0 && texts > 0 && (describes || !(0..self.valued.len()).any(has_label)))
    }
}
