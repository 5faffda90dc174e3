//! Finds the table in the first records of a file: its header, its first row and its width.

use super::ReadError;
use super::cell::Cell;
use super::delimited::SPACES;
use super::header::{Body, cell, distinct, heads_another};
use super::record::{EMPTY, Field, Record, most_common};
use crate::table::limits::check_size;
use crate::table::wording::{counted, shortened};

pub struct Layout {
    pub header: Option<Record<'static>>,
    /// The data begins at this line or after it.
    pub first_line: usize,
    pub columns: usize,
    /// Which columns hold values: numbers or dates.
    pub valued: Vec<bool>,
    pub notes: Vec<String>,
}

pub fn find(head: &[Record], has_header: Option<bool>, separator: Option<u8>) -> Result<Layout, ReadError> {
    let usual = most_common(head[head.len() / 2..].iter().map(|record| record.fields.len())).unwrap_or(0);
    let rows: Vec<_> = head.iter().filter(|record| !record.is_remark(usual)).collect();
    let first = *rows.first().ok_or(ReadError::Empty)?;
    let body = Body::of(&rows[rows.len() / 2..]);
    let first_wide = rows.iter().position(|row| body.is_wide(row));
    let found = match has_header {
        Some(false) => None,
        Some(true) => body.header_among(&rows).or(first_wide),
        None => body.header_among(&rows).or_else(|| body.short_header(&rows, first_wide?)),
    };
    let mut start = found.map_or(first_wide.unwrap_or(0), |at| at + 1);
    let mut header = match found {
        Some(at) => Some(rows[at].clone()),
        None if has_header == Some(false) => None,
        None => header_in_comment(head, rows[start]),
    };

    let mut notes = Vec::new();
    let top = header.as_ref().unwrap_or_else(|| rows[start]).line;
    let above = head.iter().take_while(|record| record.line < top).count();
    if above > 0 {
        let opening = shortened(if first.line < top { first } else { &head[0] }.opening());
        notes.push(format!("Skipped {} above the table (\"{opening}\").", counted(above, "line")));
    }
    if let Some(at) = found {
        if has_header.is_none() && matches!(body.texts_and_values(rows[at]), (0, 1..)) {
            notes.push(format!("Took the numbers on line {top} for the columns' names."));
        }
        while start + 1 < rows.len() && body.is_units(rows[start], rows[at]) {
            notes.push(format!("Skipped line {}, which describes the columns.", rows[start].line));
            start += 1;
        }
    }

    let data = &rows[start..];
    let first_line = data.first().ok_or(ReadError::NoRows)?.line;
    // A second table must have no say in what the first one's columns hold.
    if let Some(line) = header.as_ref().and_then(|header| next_table(header, data)) {
        return find(&head[..head.partition_point(|record| record.line < line)], has_header, separator);
    }
    let columns = count_columns(header.as_mut(), data, separator);
    check_size(0, columns)?;
    let valued = (0..columns).map(|column| body.valued.get(column) == Some(&true)).collect();
    Ok(Layout { header: header.map(Record::into_owned), first_line, columns, valued, notes })
}

/// The line of another table's header among the rows of `data`.
fn next_table(header: &Record, data: &[&Record]) -> Option<usize> {
    let is_set_apart = |&at: &usize| data[at].follows_blank || data[at - 1].filled_count() == 1;
    let valued = Body::of(&data[..(1..data.len()).find(is_set_apart)?]).valued;
    let mut starts = (1..data.len()).filter(is_set_apart).map(|at| data[at]);
    starts.find(|record| heads_another(record, header, &valued)).map(|record| record.line)
}

/// Also lines the header up with the data, where R has written no name above its row names.
fn count_columns(header: Option<&mut Record>, data: &[&Record], separator: Option<u8>) -> usize {
    let widths = || data.iter().map(|row| row.width());
    let widest = widths().max().unwrap_or(0);
    match (header, separator) {
        (header, None) => widest.max(header.map_or(0, |header| header.width())),
        (None, _) => most_common(data.iter().map(|row| row.fields.len())).unwrap_or(0),
        (Some(header), Some(separator)) => {
            if most_common(widths()) == Some(header.fields.len() + 1)
                && starts_with_row_names(data, separator)
            {
                header.fields.insert(0, EMPTY);
            }
            header.fields.len().min(widest.max(header.width()))
        }
    }
}

/// The header that NumPy and gnuplot put in a comment right above the first row: `# x y z`.
fn header_in_comment<'a>(head: &[Record<'a>], first_row: &Record) -> Option<Record<'a>> {
    let comment = head.iter().rfind(|record| record.line < first_row.line)?;
    let name = comment.opening().strip_prefix(['#', '%'])?.trim();
    let mut header = comment.clone();
    match name {
        "" => drop(header.fields.remove(0)),
        // In "# of rooms" the sign is a word.
        _ if name.starts_with("of ") => {}
        _ => header.fields[0] = Field::owned(name),
    }
    (header.fields.len() == first_row.fields.len()).then_some(header)
}

fn starts_with_row_names(data: &[&Record], separator: u8) -> bool {
    let counts = data.iter().zip(1_usize..).all(|(row, number)| row.field(0).text() == number.to_string());
    let has_names = separator == SPACES || data.iter().all(|row| matches!(cell(row, 0), Cell::Text));
    counts || (has_names && distinct(&mut data.iter().map(|row| row.field(0))) == data.len())
}
