//! Splits text into records at a separator.
//!
//! Cells with escapes go through `csv_core`. Others are borrowed from the text, and the spaces before a
//! cell are skipped first, which the library can't do: `1, "Smith, J"` has two cells.

use super::ReadError;
use super::record::{Field, Record, Records, Source, Start};
use crate::table::limits::{MAX_COLUMNS, check_size};
use csv_core::ReadFieldResult;

/// As a separator, a space stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';
/// The separator of a file with one column.
pub const NO_SEPARATOR: u8 = b'\n';

#[derive(Clone, Copy)]
pub struct Delimited<'a> {
    pub text: &'a str,
    pub separator: u8,
}

impl<'a> Delimited<'a> {
    pub fn records(self) -> Cursor<'a> {
        let mut ends_cell = [false; 256];
        let tab = if self.separator == SPACES { b'\t' } else { b'\n' };
        for byte in [self.separator, tab, b'\n', b'\r'] {
            ends_cell[usize::from(byte)] = true;
        }
        let quoted = csv_core::ReaderBuilder::new().delimiter(self.separator).build();
        Cursor { file: self, at: 0, line: 1, ends_cell, quoted, unquoted: Vec::new() }
    }
}

impl Source for Delimited<'_> {
    fn open(&mut self) -> Result<Box<dyn Records<'_> + '_>, ReadError> {
        Ok(Box::new(self.records()))
    }

    fn separator(&self) -> Option<u8> {
        Some(self.separator)
    }
}

pub struct Cursor<'a> {
    file: Delimited<'a>,
    at: usize,
    line: usize,
    ends_cell: [bool; 256],
    quoted: csv_core::Reader,
    unquoted: Vec<u8>,
}

impl<'a> Records<'a> for Cursor<'a> {
    fn next(&mut self, record: &mut Record<'a>) -> Result<bool, ReadError> {
        record.follows_blank = false;
        while self.at < self.file.text.len() {
            (record.line, record.start) = (self.line, Start::of(&self.file.text.as_bytes()[self.at..]));
            self.read_line(&mut record.fields)?;
            if record.filled().next().is_some() {
                return Ok(true);
            }
            record.follows_blank = true;
        }
        Ok(false)
    }

    fn fraction(&self) -> f64 {
        self.at as f64 / self.file.text.len() as f64
    }
}

impl<'a> Cursor<'a> {
    fn read_line(&mut self, fields: &mut Vec<Field<'a>>) -> Result<(), ReadError> {
        let Delimited { text, separator } = self.file;
        let bytes = text.as_bytes();
        fields.clear();
        loop {
            while bytes
                .get(self.at)
                .is_some_and(|&byte| byte == b' ' || (byte == b'\t' && separator == SPACES))
            {
                self.at += 1;
            }
            if bytes.get(self.at) == Some(&b'"') {
                fields.push(self.read_quoted()?);
            } else {
                let rest = &bytes[self.at..];
                let length =
                    rest.iter().position(|&byte| self.ends_cell[usize::from(byte)]).unwrap_or(rest.len());
                if length > 0 || separator != SPACES {
                    fields.push(Field::borrowed(&text[self.at..self.at + length]));
                }
                self.at += length;
            }
            // A spreadsheet may save thousands of empty columns, which the limit doesn't count.
            if fields.len() > 2 * MAX_COLUMNS {
                check_size(0, fields.len())?;
            }
            let Some(&end) = bytes.get(self.at) else { return Ok(()) };
            self.at += 1;
            if end == b'\n' || end == b'\r' {
                self.at += usize::from(end == b'\r' && bytes.get(self.at) == Some(&b'\n'));
                self.line += 1;
                return Ok(());
            }
        }
    }

    /// Stops before the separator or line end that follows the cell.
    fn read_quoted(&mut self) -> Result<Field<'a>, ReadError> {
        let (start, bytes) = (self.at, self.file.text.as_bytes());
        // Most quoted cells have nothing to unescape.
        let inner = &bytes[start + 1..];
        if let Some(length) = inner.iter().position(|byte| matches!(byte, b'"' | b'\n' | b'\r'))
            && inner[length] == b'"'
            && inner.get(length + 1).is_none_or(|&byte| self.ends_cell[usize::from(byte)])
        {
            self.at += length + 2;
            return Ok(Field::borrowed(&self.file.text[start + 1..][..length]));
        }
        let mut length = 0;
        self.quoted.reset();
        loop {
            match self.quoted.read_field(&bytes[self.at..], &mut self.unquoted[length..]) {
                (ReadFieldResult::OutputFull, read, written) => {
                    (self.at, length) = (self.at + read, length + written);
                    self.unquoted.resize(2 * length + 64, 0);
                }
                (result, read, written) => {
                    let ended = matches!(result, ReadFieldResult::Field { .. }) && read > 0;
                    (self.at, length) = (self.at + read - usize::from(ended), length + written);
                    break;
                }
            }
        }
        let raw = self.file.text[start..self.at].trim_ascii_end();
        let closed = raw.len() >= 2 && raw.ends_with('"');
        if memchr::memchr2(b'\n', b'\r', raw.as_bytes()).is_some() {
            // The library would take every line up to the next quotation mark for one cell.
            if !closed {
                return Err(ReadError::OpenQuote(self.line));
            }
            self.line += raw.matches(['\n', '\r']).count() - raw.matches("\r\n").count();
        }
        Ok(match closed {
            true if length == raw.len() - 2 => Field::borrowed(&raw[1..raw.len() - 1]),
            true => Field::owned(&String::from_utf8_lossy(&self.unquoted[..length])),
            false => Field::borrowed(raw),
        })
    }
}
