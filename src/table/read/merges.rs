//! Cells that are merged down a column of a workbook. Each row that one spans has its value.

use super::ReadError;
use super::record::{EMPTY, Field, Record};
use super::workbook::damaged;
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor};

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub struct Merge {
    pub top: usize,
    pub bottom: usize,
    pub column: usize,
}

/// The workbook library finds these only in xlsx.
pub fn in_ods(bytes: &[u8], sheet: &str) -> Result<Vec<Merge>, ReadError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let content = BufReader::new(archive.by_name("content.xml").map_err(damaged)?);
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut merges, mut is_sheet, mut row, mut next_row, mut column) =
        (Vec::new(), false, 0_usize, 0, 0_usize);
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(merges),
            _ => continue,
        };
        let count = |name| attribute(&tag, name).and_then(|count| count.parse().ok()).unwrap_or(1_usize);
        match tag.name().as_ref() {
            "table:table" if is_sheet => return Ok(merges),
            "table:table" => is_sheet = attribute(&tag, "table:name").is_some_and(|name| name == sheet),
            "table:table-row" if is_sheet => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(count("table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" if is_sheet => {
                let rows = count("table:number-rows-spanned");
                merges.extend((rows > 1).then(|| Merge {
                    top: row,
                    bottom: row.saturating_add(rows - 1),
                    column,
                }));
                column = column.saturating_add(count("table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

/// Carries merged cells from one record to the next.
pub struct Filler<'a> {
    /// From the top of the sheet down.
    ahead: &'a [Merge],
    open: Vec<(Merge, Field<'static>)>,
}

impl<'a> Filler<'a> {
    pub fn new(sorted: &'a [Merge]) -> Self {
        Self { ahead: sorted, open: Vec::new() }
    }

    pub fn fill(&mut self, record: &mut Record) {
        let row = record.line - 1;
        self.open.retain(|(merge, _)| merge.bottom >= row);
        for (Merge { column, .. }, field) in &self.open {
            if record.field(*column).is_empty() {
                record.fields.resize(record.fields.len().max(column + 1), EMPTY);
                record.fields[*column] = field.clone();
            }
        }
        while let Some(&merge) = self.ahead.first().filter(|merge| merge.top <= row) {
            self.ahead = &self.ahead[1..];
            let field = record.field(merge.column);
            if merge.top == row && !field.is_empty() {
                // Only a damaged file has two merges open in one column.
                self.open.retain(|(other, _)| other.column != merge.column);
                self.open.push((merge, field.clone().into_owned()));
            }
        }
    }
}
