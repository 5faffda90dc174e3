//! Why a file can't be read.

use super::Question;
use crate::table::limits::{MAX_BYTES, MAX_UNPACKED_BYTES, TooLarge};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("The file is empty. Choose one that holds a table.")]
    Empty,
    #[error("The file has column names but no rows of data below them.")]
    NoRows,
    #[error("{}", .0.text)]
    Ambiguous(Question),
    #[error(
        "The file isn't text, or is in an encoding that it doesn't declare. Save the table as \"CSV UTF-8\", \
         xlsx or ods."
    )]
    NotText,
    #[error("The file holds {0}, not a table. Save the table as CSV, xlsx or ods.")]
    OtherFormat(&'static str),
    #[error("There is no encoding named \"{0}\". Try one such as \"windows-1252\".")]
    UnknownEncoding(String),
    #[error("The separator must be one ASCII character, and neither a quotation mark nor a line break.")]
    BadSeparator,
    #[error("A quotation mark on line {0} is never closed. Close it or remove it.")]
    OpenQuote(usize),
    #[error(
        "Line {line} has {cells} cells, but the table has {columns} columns, and many other lines don't fit \
         either. Put quotation marks around cells that contain the separator, or choose another separator."
    )]
    Ragged { line: usize, cells: usize, columns: usize },
    #[error("The file is larger than the limit of {} MB. Keep fewer rows or columns.", MAX_BYTES / 1_000_000)]
    FileTooLarge,
    #[error(
        "The workbook unpacks to more than the limit of {} MB. Save the sheet as CSV.",
        MAX_UNPACKED_BYTES / 1_000_000
    )]
    UnpacksTooLarge,
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(
        "The workbook can't be read ({0}). It may be damaged or locked by a password: save it again as xlsx, \
         ods or CSV."
    )]
    Workbook(String),
    #[error("There is no sheet named \"{name}\". The sheets are {known}.")]
    UnknownSheet { name: String, known: String },
    #[error(transparent)]
    Table(#[from] crate::table::Error),
}
