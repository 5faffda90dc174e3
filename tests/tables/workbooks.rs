//! The fixtures have a sheet of notes, then "Trial" with a title, dates and a formula's error, then "Other".

use crate::{outline, read, read_with};
use slopewise::table::ReadOptions;

const BOOKS: [&[u8]; 2] = [include_bytes!("../fixtures/trial.xlsx"), include_bytes!("../fixtures/trial.ods")];

#[test]
fn the_first_sheet_with_a_table_is_read() {
    for book in BOOKS {
        let reading = read(book).unwrap();
        let expected = "day: 46115 46116.5 46117 | dose: 1.234 _ 2.5 | share: 0.25 0.5 _ | ok: 'true' 'false' 'true' \
                        | 2026: 'a' 'b' 'a'";
        assert_eq!(outline(&reading.table), expected);
        assert_eq!(reading.remarks.sheets, ["Notes", "Trial", "Other"]);
        assert_eq!((reading.remarks.bad_cells[0].line, &*reading.remarks.dates[0]), (5, "day"));
    }
}

#[test]
fn a_sheet_can_be_chosen() {
    for book in BOOKS {
        let sheet =
            |name: &str| read_with(book, &ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() });
        assert_eq!(outline(&sheet("Other").unwrap().table), "u: 1 3 | v: 2 4");
        assert!(sheet("Third").unwrap_err().to_string().contains("The sheets are \"Notes\""));
    }
}

#[test]
fn a_workbook_that_unpacks_too_large_is_refused_unopened() {
    let mut book = BOOKS[0].to_vec();
    let directory = book.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    book[directory + 24..][..4].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    assert!(read(book).unwrap_err().to_string().contains("unpacks to more than"));
}

#[test]
fn a_merged_cell_fills_the_rows_that_it_spans() {
    // A merged title, names merged with the row of units below, merged labels and doses, and one true gap.
    for book in [&include_bytes!("../fixtures/merged.xlsx")[..], include_bytes!("../fixtures/merged.ods")] {
        let expected =
            "plot: 'north' 'north' 'north' 'south' 'south' | dose: 1 1 2 2 _ | yield: 3.1 3.3 4.2 4.6 5";
        assert_eq!(outline(&read(book).unwrap().table), expected);
    }
}
