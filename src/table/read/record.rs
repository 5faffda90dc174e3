//! The rows of a file before they are interpreted. Text files and workbooks both come to this.

use super::{ReadError, date};
use crate::table::write::number_text;
use std::borrow::Cow;

/// A file that can be read from its start any number of times.
pub trait Source {
    fn open(&mut self) -> Result<Box<dyn Records<'_> + '_>, ReadError>;
    /// What separates the cells, if this is text.
    fn separator(&self) -> Option<u8>;
}

pub trait Records<'a> {
    /// Overwrites `record` with the next one that isn't blank, or returns false at the end.
    fn next(&mut self, record: &mut Record<'a>) -> Result<bool, ReadError>;
    /// The share that has been read.
    fn fraction(&self) -> f64;
}

#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    /// From 1.
    pub line: usize,
    pub follows_blank: bool,
    pub start: Start,
    pub fields: Vec<Field<'a>>,
}

/// What the first characters of a line of text suggest.
#[derive(Clone, Copy, Debug, Default)]
pub enum Start {
    #[default]
    Plain,
    Comment,
    /// `#ff0000` and `% share` begin as comments do, but their rows fit the table.
    Doubtful,
    Ruled,
}

impl Start {
    #[inline]
    pub fn of(line: &[u8]) -> Self {
        match line {
            [b'#', b' ', ..] | [b'/', b'/', b' ', ..] | [b'`', b'`', b'`', ..] => Self::Comment,
            [b'#' | b'%', ..] | [b'/', b'/', ..] => Self::Doubtful,
            [b'-' | b'=' | b'+' | b'|', b'-' | b'=' | b':', ..] | [b'|', b' ', b'-' | b':', ..] => {
                Self::Ruled
            }
            _ => Self::Plain,
        }
    }
}

/// Text has no spaces at its ends. Only workbooks have numbers and dates.
#[derive(Clone, Debug, PartialEq)]
pub enum Field<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Date(f64),
}

pub const EMPTY: Field = Field::Text(Cow::Borrowed(""));

impl<'a> Field<'a> {
    #[inline]
    pub fn borrowed(text: &'a str) -> Self {
        let is_trim = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        let bytes = text.as_bytes();
        Self::Text(if is_trim(bytes.first()) && is_trim(bytes.last()) { text } else { trim(text) }.into())
    }

    pub fn into_owned(self) -> Field<'static> {
        match self {
            Self::Text(text) => Field::Text(text.into_owned().into()),
            Self::Number(value) => Field::Number(value),
            Self::Date(days) => Field::Date(days),
        }
    }

    pub fn owned(text: &str) -> Self {
        Self::Text(trim(text).to_owned().into())
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Number(value) => number_text(*value).into(),
            Self::Date(days) => date::date_text(*days).into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{200b}' | '\u{feff}'))
}

impl<'a> Record<'a> {
    pub fn field(&self, column: usize) -> &Field<'a> {
        const NOTHING: &Field = &EMPTY;
        self.fields.get(column).unwrap_or(NOTHING)
    }

    pub fn filled(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(|field| !field.is_empty())
    }

    #[inline(never)]
    pub fn filled_count(&self) -> usize {
        self.filled().count()
    }

    /// The number of cells up to the last one that holds something.
    #[inline(never)]
    pub fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    /// The first cell that holds something, if that is text.
    #[inline]
    pub fn opening(&self) -> &str {
        match self.filled().next() {
            Some(Field::Text(text)) => text,
            _ => "",
        }
    }

    /// Whether this is a comment, a code fence or a ruled line, in a table of so many columns.
    #[inline]
    pub fn is_remark(&self, columns: usize) -> bool {
        match self.start {
            Start::Plain => false,
            Start::Comment => true,
            Start::Doubtful => self.fields.len() != columns,
            Start::Ruled => {
                self.filled().all(|field| field.text().bytes().all(|byte| b"-=:+| ".contains(&byte)))
            }
        }
    }

    pub fn into_owned(self) -> Record<'static> {
        let Self { line, follows_blank, start, fields } = self;
        Record { line, follows_blank, start, fields: fields.into_iter().map(Field::into_owned).collect() }
    }
}

/// The first records, from which the shape of the file is judged.
pub fn head<'a>(records: &mut dyn Records<'a>) -> Result<Vec<Record<'a>>, ReadError> {
    const MOST_RECORDS: usize = 1000;
    const MOST_CELLS: usize = 50_000;
    let (mut head, mut cells, mut record) = (Vec::new(), 0, Record::default());
    while head.len() < MOST_RECORDS && cells < MOST_CELLS && records.next(&mut record)? {
        cells += record.fields.len();
        head.push(record.clone());
    }
    Ok(head)
}

/// The largest of the widths that occur most often.
pub fn most_common(widths: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = Vec::new();
    for width in widths {
        counts.resize(counts.len().max(width + 1), 0_usize);
        counts[width] += 1;
    }
    (0..counts.len()).max_by_key(|&width| counts[width])
}
