//! How fast tables are read and written, natively.

use slopewise::table::Table;
use std::time::Instant;

const BYTES: usize = 50_000_000;

/// A well-spread number below `limit`, the same on every run.
fn spread(row: usize, column: usize, limit: u64) -> u64 {
    (((row * 1009 + column) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20) % limit
}

fn text(columns: usize, separator: &str, cell: fn(usize, usize) -> String) -> String {
    let line =
        |cell: &dyn Fn(usize) -> String| (0..columns).map(cell).collect::<Vec<_>>().join(separator) + "\n";
    let mut text = line(&|column| format!("x{column}"));
    for row in 0.. {
        if text.len() >= BYTES {
            break;
        }
        text += &line(&|column| cell(row, column));
    }
    text
}

fn decimal(row: usize, column: usize) -> String {
    format!("{:.5}", spread(row, column, 20_000_000) as f64 / 1e5 - 100.0)
}

fn mixed(row: usize, column: usize) -> String {
    let number = |limit| spread(row, column, limit);
    match column {
        0 => format!("2025-{:02}-{:02}", 1 + number(12), 1 + number(28)),
        1 => format!("\"group {}\"", number(20)),
        2 => format!("${}.{:02}", number(900), number(100)),
        _ if number(20) == 0 => "NA".into(),
        _ => decimal(row, column),
    }
}

fn main() {
    type Case = (&'static str, usize, &'static str, fn(usize, usize) -> String);
    let cases: [Case; 6] = [
        ("Decimals", 10, ",", decimal),
        ("1,000 columns", 1000, ",", decimal),
        ("Full precision", 10, ",", |row, column| (spread(row, column, 1 << 40) as f64 / 7e9).to_string()),
        ("Decimal commas", 10, ";", |row, column| decimal(row, column).replace('.', ",")),
        ("Dates, labels and money", 10, ",", mixed),
        ("A name in each row", 10, ",", |row, column| match column {
            0 => format!("person {}", spread(row, 0, 1 << 40)),
            _ => decimal(row, column),
        }),
    ];
    println!("| Table | Rows | Read, MB/s | Written, MB/s |\n|---|---|---|---|");
    for (name, columns, separator, cell) in cases {
        let text = text(columns, separator, cell);
        let start = Instant::now();
        let table = Table::from_csv(&text).expect("the text is a table");
        let read = text.len() as f64 / 1e6 / start.elapsed().as_secs_f64();
        let start = Instant::now();
        let written = table.to_csv().len() as f64 / 1e6 / start.elapsed().as_secs_f64();
        println!("| {name} | {} | {read:.0} | {written:.0} |", table.rows());
    }
}
