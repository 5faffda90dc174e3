//! Reads one sheet of an xlsx or ods workbook.

use super::merges::{self, Filler, Merge};
use super::record::{EMPTY, Field, Record, Records, Source};
use super::{ReadError, ReadOptions, Reading, columns, date};
use crate::crew::Crew;
use crate::table::limits::MAX_UNPACKED_BYTES;
use crate::table::order::sorted_by;
use crate::table::wording::{quoted, shortened};
use calamine::{DataRef, Ods, Range, Reader, SheetType, SheetVisible, Xlsx};
use std::{cell::Cell, io::Cursor};

/// 1904-01-01, from which the workbooks of old Macs count.
const MAC_EPOCH: f64 = 1462.0;

pub async fn read(bytes: &[u8], options: &ReadOptions, crew: Crew<'_>) -> Result<Reading, ReadError> {
    crew.report("Unpacking the workbook", 0.0);
    let mut book = Book::open(bytes)?;
    let sheets = book.sheet_names();
    let known = || quoted(sheets.iter().map(String::as_str), 20);
    let candidates = match &options.sheet {
        Some(name) if sheets.contains(name) => std::slice::from_ref(name),
        Some(name) => return Err(ReadError::UnknownSheet { name: name.clone(), known: known() }),
        None => &sheets,
    };
    // A workbook may begin with an empty sheet, or with one of notes.
    let mut fallback = Err(ReadError::Empty);
    for name in candidates {
        let reading = read_sheet(&mut book, bytes, name, options, crew).await.map(|mut reading| {
            if sheets.len() > 1 {
                let note = format!("Read the sheet \"{}\". The sheets are {}.", shortened(name), known());
                reading.remarks.notes.insert(0, note);
            }
            (reading.remarks.sheets, reading.remarks.sheet) = (sheets.clone(), Some(name.clone()));
            reading
        });
        let is_table = match &reading {
            Ok(reading) => {
                let columns = reading.table.columns();
                columns.len() > 1 && columns.iter().any(|column| column.numbers().is_some())
            }
            Err(error) => !matches!(error, ReadError::Empty | ReadError::NoRows),
        };
        if is_table {
            return reading;
        }
        fallback = fallback.or(reading);
    }
    fallback
}

/// Finding merged cells takes another pass over the file, so it waits until there are gaps for them to fill.
async fn read_sheet(
    book: &mut Book<'_>,
    bytes: &[u8],
    name: &str,
    options: &ReadOptions,
    crew: Crew<'_>,
) -> Result<Reading, ReadError> {
    let mut sheet = book.sheet(name, Vec::new())?;
    let reading = columns::read(&mut sheet, options, crew).await;
    if !{ sheet }.has_gaps.get() {
        return reading;
    }
    let merges = book.merges(bytes, name)?;
    if merges.is_empty() {
        return reading;
    }
    drop(reading);
    columns::read(&mut book.sheet(name, merges)?, options, crew).await
}

pub(super) fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::Workbook(shortened(&error.to_string()))
}

enum Book<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
    Ods(Box<Ods<Cursor<&'a [u8]>>>),
}

struct Sheet<'a, 'b> {
    content: Content<'a, 'b>,
    merges: Vec<Merge>,
    /// Whether the rows read so far differ in how many cells they fill.
    has_gaps: Cell<bool>,
}

enum Content<'a, 'b> {
    /// Read cell by cell, so that a large sheet needn't fit in memory twice.
    Streamed(&'b mut Xlsx<Cursor<&'a [u8]>>, &'b str),
    Loaded(Range<calamine::Data>),
}

impl<'a> Book<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        // The library refuses an entry that unpacks to more than it declares.
        let size = |index| archive.by_index_data(index).map_or(0, |entry| u128::from(entry.size()));
        if (0..archive.len()).map(size).sum::<u128>() > MAX_UNPACKED_BYTES as u128 {
            return Err(ReadError::UnpacksTooLarge);
        }
        Ok(match archive.index_for_name("content.xml") {
            Some(_) => Self::Ods(Ods::new(Cursor::new(bytes)).map_err(damaged)?.into()),
            None => Self::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?.into()),
        })
    }

    /// Hidden sheets come last.
    fn sheet_names(&self) -> Vec<String> {
        let all = match self {
            Self::Xlsx(book) => book.sheets_metadata(),
            Self::Ods(book) => book.sheets_metadata(),
        };
        let mut sheets: Vec<_> = all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
        sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
        sheets.into_iter().map(|sheet| sheet.name.clone()).collect()
    }

    fn sheet<'b>(&'b mut self, name: &'b str, merges: Vec<Merge>) -> Result<Sheet<'a, 'b>, ReadError> {
        let content = match self {
            Self::Xlsx(book) => Content::Streamed(book, name),
            Self::Ods(book) => Content::Loaded(book.worksheet_range(name).map_err(damaged)?),
        };
        Ok(Sheet { content, merges, has_gaps: Cell::new(false) })
    }

    /// From the top of the sheet down.
    fn merges(&mut self, bytes: &[u8], name: &str) -> Result<Vec<Merge>, ReadError> {
        let Self::Xlsx(book) = self else { return merges::in_ods(bytes, name) };
        let ranges = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
        let merge = |range: calamine::Dimensions| {
            let [top, bottom, column] = [range.start.0, range.end.0, range.start.1].map(|at| at as usize);
            (bottom > top).then_some(Merge { top, bottom, column })
        };
        Ok(sorted_by(ranges.into_iter().filter_map(merge).collect(), |merge| merge.top as f64))
    }
}

impl Source for Sheet<'_, '_> {
    fn open(&mut self) -> Result<Box<dyn Records<'_> + '_>, ReadError> {
        let (filler, has_gaps) = (Filler::new(&self.merges), &self.has_gaps);
        match &mut self.content {
            Content::Streamed(book, name) => {
                let epoch = if book.has_1904_epoch() { MAC_EPOCH } else { 0.0 };
                let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
                let last_row = reader.dimensions().end.0 as usize;
                let cells = std::iter::from_fn(move || {
                    let placed = |cell: calamine::Cell<DataRef<'_>>| {
                        let (row, column) = cell.get_position();
                        (row as usize, column as usize, field(&cell.get_value().clone().into(), epoch))
                    };
                    reader.next_cell().map_err(damaged).transpose().map(|cell| cell.map(placed))
                });
                Ok(Box::new(Cells {
                    cells: cells.peekable(),
                    row: 0,
                    last_row,
                    filler,
                    filled: None,
                    has_gaps,
                }))
            }
            Content::Loaded(range) => {
                let (top, left) = range.start().unwrap_or_default();
                let placed = move |(row, column, data)| {
                    Ok((top as usize + row, left as usize + column, field(data, 0.0)))
                };
                let last_row = top as usize + range.height();
                let cells = range.used_cells().map(placed).peekable();
                Ok(Box::new(Cells { cells, row: 0, last_row, filler, filled: None, has_gaps }))
            }
        }
    }

    fn separator(&self) -> Option<u8> {
        None
    }
}

/// `epoch` is the day from which the workbook counts its dates.
fn field(data: &calamine::Data, epoch: f64) -> Field<'static> {
    use calamine::Data;
    match data {
        Data::Int(value) => Field::Number(*value as f64),
        Data::Float(value) => Field::Number(*value),
        Data::String(text) | Data::DateTimeIso(text) => Field::owned(text),
        Data::Bool(value) => Field::borrowed(if *value { "true" } else { "false" }),
        Data::DateTime(span) if span.is_duration() => Field::Number(span.as_f64()),
        // Below 1 is a time of day.
        Data::DateTime(time) if time.as_f64() < 1.0 => Field::Date(time.as_f64()),
        Data::DateTime(moment) => Field::Date(epoch + moment.as_f64()),
        Data::DurationIso(text) => match text.parse::<jiff::SignedDuration>() {
            Ok(span) => Field::Date(date::at_time(0.0, span.as_secs_f64())),
            Err(_) => Field::owned(text),
        },
        Data::Error(_) => Field::borrowed("#N/A"),
        Data::Empty => EMPTY,
    }
}

/// Gathers cells, which come with their row and column, into records.
struct Cells<'a, I: Iterator> {
    cells: std::iter::Peekable<I>,
    /// The row after the last record.
    row: usize,
    last_row: usize,
    filler: Filler<'a>,
    /// How many cells the first record fills.
    filled: Option<usize>,
    has_gaps: &'a Cell<bool>,
}

impl<'a, I: Iterator<Item = Result<(usize, usize, Field<'static>), ReadError>>> Records<'a> for Cells<'_, I> {
    fn next(&mut self, record: &mut Record<'a>) -> Result<bool, ReadError> {
        record.fields.clear();
        loop {
            let begins_next = |row: usize| !record.fields.is_empty() && row != self.row - 1;
            let Some(cell) = self.cells.next_if(|cell| !matches!(cell, Ok((row, ..)) if begins_next(*row)))
            else {
                break;
            };
            let (row, column, field) = cell?;
            if field.is_empty() {
                continue;
            }
            crate::table::limits::check_size(row, column)?;
            if record.fields.is_empty() {
                (record.line, record.follows_blank, self.row) = (row + 1, row > self.row, row + 1);
            }
            record.fields.resize(record.fields.len().max(column + 1), EMPTY);
            record.fields[column] = field;
        }
        if record.fields.is_empty() {
            return Ok(false);
        }
        let filled = record.filled_count();
        self.has_gaps.update(|has_gaps| has_gaps || *self.filled.get_or_insert(filled) != filled);
        self.filler.fill(record);
        Ok(true)
    }

    fn fraction(&self) -> f64 {
        (self.row as f64 / (self.last_row + 1) as f64).min(1.0)
    }
}
