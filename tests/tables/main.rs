//! Reading and writing tables.

mod forms;
mod refusals;
mod round_trip;
#[cfg(feature = "workbook")]
mod workbooks;

use slopewise::crew;
use slopewise::table::{self, ReadError, ReadOptions, Reading, Table, Values, number_text};

fn read_with(file: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Reading, ReadError> {
    let file = file.as_ref();
    crew::run(1, async |crew| table::read(file, options, crew).await)
}

fn read(file: impl AsRef<[u8]>) -> Result<Reading, ReadError> {
    read_with(file, &ReadOptions::default())
}

/// `x: 1 _ 3 | kind: 'a' 'b' _`, which tells numbers from labels and, unlike NaN, equals itself.
fn outline(table: &Table) -> String {
    let column = |column: &table::Column| {
        let cell = |row: usize| match &column.values {
            Values::Number(values) if values[row].is_nan() => "_".into(),
            Values::Number(values) => number_text(values[row]),
            Values::Category { labels, codes } => {
                labels.get(codes[row] as usize).map_or("_".into(), |label| format!("'{label}'"))
            }
        };
        format!("{}: {}", column.name, (0..column.rows()).map(cell).collect::<Vec<_>>().join(" "))
    };
    table.columns().iter().map(column).collect::<Vec<_>>().join(" | ")
}
