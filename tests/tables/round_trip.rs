//! Writing a table and reading it back.

use crate::{outline, read};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use slopewise::table::{Column, Reading, Table};

/// No two of these are spellings of one label, and none means a number or "missing".
const TEXTS: [&str; 16] = [
    "a",
    "two words",
    "Smith, J",
    "a;b",
    "say \"hi\"",
    "\"); quit(",
    "=SUM(A1)",
    "'=quoted",
    "@home",
    "-x",
    "+ y",
    "<img onerror=alert(1)>",
    "größe",
    "#tag",
    "# of rooms",
    "% share",
];

fn any_column(name: &'static str, rows: usize) -> impl Strategy<Value = Column> {
    // A name that is also among its column's labels would pass for a row.
    let name = move || format!("{name}!");
    let number = prop_oneof![
        any::<f64>(),
        (-99_999..99_999).prop_map(|thousandths| f64::from(thousandths) / 1000.0),
        (0..4).prop_map(f64::from),
        Just(f64::NAN),
    ];
    let label = prop::sample::select([&TEXTS[..], &["two\nlines", "a\ttab"]].concat());
    let labels = (label.clone(), prop::collection::vec(prop::option::of(label), rows - 1));
    prop_oneof![
        prop::collection::vec(number, rows).prop_map(move |values| Column::number(name(), values)),
        labels.prop_map(move |(first, rest)| Column::category(name(), [Some(first)].into_iter().chain(rest))),
    ]
}

fn any_table() -> impl Strategy<Value = Table> {
    let names = prop::sample::subsequence(&TEXTS, 1..6).prop_shuffle();
    let columns =
        |(names, rows): (Vec<_>, _)| names.into_iter().map(|name| any_column(name, rows)).collect::<Vec<_>>();
    (names, 1..30_usize).prop_flat_map(columns).prop_map(|columns| Table::new(columns).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_table_reads_back_the_same(table in any_table()) {
        let csv = table.to_csv();
        prop_assert_eq!(read(&csv).map(|reading| outline(&reading.table)), Ok(outline(&table)), "{}", csv);
    }

    #[test]
    fn any_text_gives_a_table_or_a_message(text in "[-+0-9aE,;.:/%$#\"'() \t\r\n−é]{0,60}") {
        if let Ok(reading) = read(text) {
            prop_assert!(reading.table.rows() > 0);
        }
    }
}

#[test]
fn dates_are_written_as_dates() {
    let text = "day,n\n2026-01-31,46000\n,2\n2026-02-01 08:30:00.125,3\n";
    let Reading { table, remarks } = read(text).unwrap();
    assert_eq!(slopewise::crew::run(1, async |crew| table.write_csv(&remarks.dates, crew).await), text);
}

#[test]
fn a_spreadsheet_finds_no_formula_in_a_written_table() {
    let labels = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1"].map(Some);
    let table =
        Table::new(vec![Column::category("=SUM(A1)", labels), Column::number("n", vec![-1.0; 6])]).unwrap();
    assert!(table.to_csv().lines().all(|line| line.starts_with("\"'")), "{}", table.to_csv());
    assert!(table.to_csv().ends_with(",-1\n"));
}
