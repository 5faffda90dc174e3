//! How fast tables are read and written, and saved and opened as projects.

mod support;

use slopewise::app::{Shared, Work, project};
use slopewise::table::{ReadOptions, read};
use support::cost::{Cost, measure};
use support::{is_wanted, print_header, print_row};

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
    print_header(&["Table", "Rows", "Job", "MB/s", Cost::TITLES]);
    for (name, columns, separator, cell) in cases.into_iter().filter(|(name, ..)| is_wanted(name)) {
        time_jobs(name, &text(columns, separator, cell));
    }
}

fn time_jobs(name: &str, text: &str) {
    let (reading, cost) = measure(async |crew| read(text.as_bytes(), &ReadOptions::default(), crew).await);
    let table = Shared::new(reading.expect("the text is a table").table);
    let print = |job: &str, bytes: usize, cost: Cost| {
        print_row(&[&name, &table.rows(), &job, &format!("{:.0}", bytes as f64 / 1e6 / cost.seconds), &cost]);
    };
    print("Read", text.len(), cost);
    let (csv, cost) = measure(async |crew| table.write_csv(&[], crew).await);
    print("Write", csv.len(), cost);

    // The page gives way to other work after each line of a project.
    let work = Work { table: Some(table.clone()), ..Work::default() };
    let (lines, cost) = measure(async |crew| {
        let mut lines = vec![project::head_line(&work, project::Contents::ALL)];
        for column in table.columns() {
            lines.push(project::column_line(column).collect::<String>());
            crew.breathe().await;
        }
        lines
    });
    let bytes = lines.iter().map(String::len).sum();
    print("Save a project", bytes, cost);
    let (opened, cost) = measure(async |crew| {
        let mut opening = project::Opening::begin(lines[0].as_bytes())?;
        for line in &lines[1..] {
            opening.add(line.as_bytes())?;
            crew.breathe().await;
        }
        opening.finish(None)
    });
    opened.expect("the project is whole");
    print("Open a project", bytes, cost);
}
