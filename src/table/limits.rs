//! How large a table may be. Within these limits, reading fits in a web worker's memory.

use super::wording::grouped;

pub const MAX_ROWS: usize = 5_000_000;
pub const MAX_COLUMNS: usize = 10_000;
pub const MAX_CELLS: usize = 50_000_000;
pub const MAX_BYTES: usize = 500_000_000;
pub const MAX_UNPACKED_BYTES: usize = 1_000_000_000;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("The table has more than the limit of {} {what}. Keep fewer {reduce}.", grouped(*.limit))]
pub struct TooLarge {
    limit: usize,
    what: &'static str,
    reduce: &'static str,
}

pub fn check_size(rows: usize, columns: usize) -> Result<(), TooLarge> {
    let (limit, what, reduce) = if columns > MAX_COLUMNS {
        (MAX_COLUMNS, "columns", "columns")
    } else if rows > MAX_ROWS {
        (MAX_ROWS, "rows", "rows")
    } else if rows.saturating_mul(columns) > MAX_CELLS {
        (MAX_CELLS, "cells", "rows or columns")
    } else {
        return Ok(());
    };
    Err(TooLarge { limit, what, reduce })
}
