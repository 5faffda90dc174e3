//! Tells a header from the titles above it and the data below it.
//!
//! The later records show which columns hold values (numbers or dates). A header is a record above them
//! that is about as wide, and has text where they have values.

use super::cell::{Cell, Spelling, is_among};
use super::record::{Field, Record, most_common};
use crate::table::dictionary::Dictionary;

/// How many rows vote on what each column holds.
const VOTERS: usize = 50;
/// How many records may be above a header.
const DEEPEST: usize = 100;
/// How many of those may look like data, if a blank line parts them from the header.
const MOST_DETAILS: usize = 9;
/// Fewer columns than this may step evenly by chance.
const FEWEST_EVEN_STEPS: usize = 6;

/// What the rows of data look like.
pub struct Body {
    /// Which columns hold values.
    pub valued: Vec<bool>,
    /// How many cells a row usually fills.
    filled: usize,
}

impl Body {
    pub fn of(rows: &[&Record]) -> Self {
        let columns = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let holds_values = |column| {
            let votes = rows.iter().take(VOTERS).map(|row| match cell(row, column) {
                // A note below the table says nothing about the column that it is in.
                Cell::Text if row.filled_count() == 1 && columns > 1 => 0,
                Cell::Number(_) | Cell::Date(_) => 3,
                Cell::Text => -2,
                Cell::Missing => 0,
            });
            votes.sum::<i32>() > 0
        };
        let filled = most_common(rows.iter().map(|row| row.filled_count())).unwrap_or(0);
        Self { valued: (0..columns).map(holds_values).collect(), filled }
    }

    fn valued_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.valued.len()).filter(|&column| self.valued[column])
    }

    /// Whether the record is too wide for a title. An unnamed first column doesn't count against it.
    pub fn is_wide(&self, record: &Record) -> bool {
        let filled = record.filled_count() + usize::from(record.field(0).is_empty() && self.filled == 2);
        2 * filled > self.filled
    }

    fn is_data(&self, record: &Record) -> bool {
        record.filled_count() >= self.filled && self.texts_and_values(record).0 == 0
    }

    /// How many texts and how many values the record has where the data has values.
    #[inline(never)]
    pub fn texts_and_values(&self, record: &Record) -> (usize, usize) {
        self.valued_columns().fold((0, 0), |(texts, values), column| match cell(record, column) {
            Cell::Text => (texts + 1, values),
            Cell::Number(_) | Cell::Date(_) => (texts, values + 1),
            Cell::Missing => (texts, values),
        })
    }

    pub fn header_among(&self, rows: &[&Record]) -> Option<usize> {
        // "Author:" begins a line of details.
        let is_detail = |at: usize| {
            rows[at].opening().ends_with(':') && rows[at].filled_count() <= 2 && at + 2 < rows.len()
        };
        let candidates: Vec<_> =
            (0..rows.len().min(DEEPEST)).filter(|&at| self.is_wide(rows[at]) && !is_detail(at)).collect();
        let (&first, later) = candidates.split_first()?;
        if !self.valued.contains(&true) {
            return heads_labels(&rows[first..]).then_some(first);
        }
        let mut best = (self.has_names(rows[first]) || self.is_numbering(&rows[first..])).then_some(first);
        // How many rows of data there are between the best header so far and the next candidate.
        let mut data_rows = usize::from(best.is_none() && self.is_data(rows[first]));
        for &at in later {
            let is_all_text = matches!(self.texts_and_values(rows[at]), (1.., 0));
            let heads_more = rows.len() - at > data_rows.max(1);
            if is_all_text && heads_more && self.displaces(rows[at], best.map(|best| rows[best]), data_rows) {
                (best, data_rows) = (Some(at), 0);
            } else {
                data_rows += usize::from(self.is_data(rows[at]));
            }
        }
        best
    }

    fn has_names(&self, record: &Record) -> bool {
        let (texts, values) = self.texts_and_values(record);
        let cells = self.valued_columns().map(|column| record.field(column));
        // "Na" and "ND" pass for missing values, but a file has one way to write those.
        texts > 0 || (values == 0 && distinct(&mut cells.filter(|field| !field.is_empty())) > 1)
    }

    /// A header may follow group names, a title with commas in it, or details such as "Run,7". After a blank
    /// line, it may follow a few rows of anything.
    fn displaces(&self, row: &Record, rival: Option<&Record>, data_rows: usize) -> bool {
        let names = distinct(&mut row.filled());
        let to_beat = rival.map_or(0, |rival| distinct(&mut rival.filled()));
        let is_lesser = |rival: &Record| {
            matches!(cell(rival, 1), Cell::Number(_) | Cell::Date(_)) || (has_prose(rival) && !has_prose(row))
        };
        let is_better =
            names > to_beat || (names == to_beat && rival.is_some_and(is_lesser) && !has_unit(row));
        let follows_groups = data_rows == 0 && is_better;
        let follows_details =
            row.follows_blank && names >= to_beat.max(self.filled) && data_rows <= MOST_DETAILS;
        (follows_groups || follows_details) && rival.is_none_or(|rival| rival.fields != row.fields)
    }

    /// Too few names, right above the data. Taking them for a title would hide that the rows split wrongly.
    pub fn short_header(&self, rows: &[&Record], first_wide: usize) -> Option<usize> {
        let at = first_wide.checked_sub(1).filter(|_| !rows[first_wide].follows_blank)?;
        let (texts, values) = self.texts_and_values(rows[at]);
        (texts >= 2 && values == 0 && !rows[at].opening().ends_with(':')).then_some(at)
    }

    /// Whether the first row numbers the columns, as years, wavelengths or 0, 1, 2 do, and the next doesn't.
    fn is_numbering(&self, rows: &[&Record]) -> bool {
        let [first, next, ..] = rows else { return false };
        let has_fractions = self.bare_numbers(next).iter().any(|value| value.fract().abs() > 0.0);
        let is_series = |row| is_series(&self.bare_numbers(row), has_fractions);
        is_series(first) && !is_series(next)
    }

    /// The cells where the data has values, with NaN for each that isn't a bare number.
    fn bare_numbers(&self, record: &Record) -> Vec<f64> {
        let value = |column| match cell(record, column) {
            Cell::Number(number) if number.unit.is_empty() => number.value,
            _ => f64::NAN,
        };
        self.valued_columns().map(value).collect()
    }

    /// Whether the record gives units or descriptions. One bad cell in the first row must not look like that.
    pub fn is_units(&self, record: &Record, header: &Record) -> bool {
        let (texts, values) = self.texts_and_values(record);
        let has_label = |column: usize| {
            !self.valued[column]
                && record.field(column) != header.field(column) // It may be merged with the name above.
                && matches!(cell(record, column), Cell::Text)
                && !record.field(column).text().starts_with(['(', '['])
        };
        let is_dashes = record.filled().all(|field| matches!(&*field.text(), "-" | "–" | "[-]"));
        let describes = texts >= 2 && (has_unit(record) || has_prose(record));
        is_dashes || (values == 0 && texts > 0 && (describes || !(0..self.valued.len()).any(has_label)))
    }
}

/// Whether the record, which is set apart from the rows above, heads a table of other columns than `header`'s.
/// `valued` says in which of them those rows have values. One odd word among those is only a bad cell.
pub fn heads_another(record: &Record, header: &Record, valued: &[bool]) -> bool {
    let is_name = |field: &Field| matches!(field, Field::Text(text) if text.starts_with(char::is_alphabetic));
    let replaces_value = |&column: &usize| valued[column] && matches!(cell(record, column), Cell::Text);
    let is_same = |column| record.field(column).text().eq_ignore_ascii_case(&header.field(column).text());
    record.filled().all(is_name)
        && (0..valued.len()).filter(replaces_value).count() >= 2
        && distinct(&mut record.filled()) == record.filled_count()
        && !(0..valued.len()).all(is_same)
}

/// In a table of labels alone, the first row is a header unless most of its cells recur below it.
fn heads_labels(rows: &[&Record]) -> bool {
    let recurs = |&column: &usize| rows[1..].iter().any(|row| row.field(column) == rows[0].field(column));
    2 * (0..rows[0].width()).filter(recurs).count() <= rows[0].width()
}

fn is_series(values: &[f64], is_among_fractions: bool) -> bool {
    let [first, second, ..] = *values else { return false };
    let is_year = |value: &f64| (1800.0..2200.0).contains(value) && value.fract() == 0.0;
    let are_years = values.is_sorted_by(|a, b| a < b) && values.iter().all(is_year);
    let rises_evenly = second > first && values.windows(2).all(|pair| pair[1] - pair[0] == second - first);
    // Among small whole numbers, a first row of 0, 1, 2 may be chance.
    let counts_from_zero = values.starts_with(&[0.0, 1.0, 2.0]) && is_among_fractions;
    are_years || (rises_evenly && (counts_from_zero || values.len() >= FEWEST_EVEN_STEPS))
}

#[inline(never)]
pub fn cell<'a>(record: &'a Record, column: usize) -> Cell<'a> {
    Spelling::default().read(record.field(column))
}

fn has_prose(record: &Record) -> bool {
    record.filled().any(|field| field.text().bytes().filter(|&byte| byte == b' ').count() >= 2)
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

pub fn distinct(fields: &mut dyn Iterator<Item = &Field>) -> usize {
    let mut texts = Dictionary::default();
    for field in fields {
        texts.number(&field.text());
    }
    texts.len()
}
