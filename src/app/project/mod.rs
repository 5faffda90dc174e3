//! Work as it is kept and shared: a project file, a link or a report.
//!
//! A project is lines of JSON: a head, then a line for each column. The lines are written and read one at
//! a time, so that the page stays responsive, and so that autosave can store a table once and its head often.
//!
//! Invariant: whatever an earlier version wrote opens whole. `tests/fixtures/` holds a sample of each
//! format; a change that makes its test fail needs a new [`VERSION`] and a conversion from the old one.

mod column;
mod head;
mod lenient;
pub mod link;
pub mod report;
#[cfg(test)]
mod tests;

use super::{Shared, Work};
use crate::table::{Column, Table, limits::check_size};
pub use column::column_line;
pub use head::{Contents, head_line};

pub const VERSION: u64 = 1;
/// Enough for a table at the limit of cells.
pub const MAX_BYTES: usize = 1_000_000_000;
pub const EXTENSION: &str = "slopewise";
/// How every project begins.
pub const SIGNATURE: &str = r#"{"format":"slopewise""#;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("This isn't a Slopewise project. Choose a file that \"Download project\" made.")]
    NotAProject,
    #[error(
        "This was saved by a newer Slopewise, in format {0}; this one reads up to format {VERSION}. Reload the \
         page to update it, or open it where it was made."
    )]
    Newer(u64),
    #[error("The project is damaged ({0}), so it wasn't opened. Try another copy.")]
    Damaged(String),
    #[error("The link is damaged or cut short, so it wasn't opened. Ask for it again, and copy all of it.")]
    DamagedLink,
    #[error("This is too large for a link. Share it as a project file.")]
    TooLargeForLink,
    #[error("The project is larger than the limit of {} MB.", MAX_BYTES / 1_000_000)]
    FileTooLarge,
    #[error(transparent)]
    TooLarge(#[from] crate::table::limits::TooLarge),
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(crate::table::wording::shortened(&cause.to_string()))
}

pub fn write(work: &Work, contents: Contents) -> String {
    let columns = work.table.iter().filter(|_| contents.table).flat_map(|table| table.columns());
    std::iter::once(head_line(work, contents)).chain(columns.flat_map(column_line)).collect()
}

pub fn read(project: &[u8]) -> Result<Work, Error> {
    let mut lines = lines(project);
    let mut opening = Opening::begin(lines.next().unwrap_or_default())?;
    lines.try_for_each(|line| opening.add(line))?;
    opening.finish(None)
}

pub fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = std::iter::from_fn(move || {
        let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        rest.split_off(..length).filter(|line| !line.is_empty())
    });
    lines.filter(|line| !line.trim_ascii().is_empty())
}

/// A project of which some lines have been read.
pub struct Opening {
    work: Work,
    expected_columns: usize,
    columns: Vec<Column>,
}

impl Opening {
    pub fn begin(head: &[u8]) -> Result<Self, Error> {
        let (work, expected_columns) = head::read(head)?;
        Ok(Self { work, expected_columns, columns: Vec::new() })
    }

    pub fn add(&mut self, line: &[u8]) -> Result<(), Error> {
        let column = column::read(line)?;
        check_size(column.rows(), self.columns.len() + 1)?;
        self.columns.push(column);
        Ok(())
    }

    /// `table` stands for the lines of the columns, where it is still in memory.
    pub fn finish(self, table: Option<Shared<Table>>) -> Result<Work, Error> {
        let Self { mut work, expected_columns, columns } = self;
        work.table = match table {
            Some(table) => Some(table),
            None if columns.len() != expected_columns => return Err(damaged("it is cut short")),
            None if !columns.is_empty() => Some(Shared::new(Table::new(columns).map_err(damaged)?)),
            None if work.settings.source.is_replayable() => None,
            None => return Err(damaged("it has no table")),
        };
        Ok(work)
    }
}
