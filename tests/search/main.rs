//! Whole formula searches, with fixed seeds and counts of evaluations.

mod finds;
mod knowledge;
mod promises;
mod refusals;
mod slips;
mod typed;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use slopewise::crew;
use slopewise::formula::parse;
use slopewise::search::{Error, Findings, Member, SearchOptions, find_formulas};
use slopewise::table::{Column, Table};

fn example(name: &str) -> Table {
    let path = format!("{}/www/data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    Table::from_csv(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// The formula's inputs, uniform over `range`, and its values with uniform noise as the column "f".
fn law(formula: &str, rows: usize, range: (f64, f64), noise: f64) -> Table {
    let (expr, mut random) = (parse(formula).unwrap(), Xoshiro256PlusPlus::seed_from_u64(7));
    let mut draw = |low, high| (0..rows).map(|_| random.random_range(low..=high)).collect::<Vec<f64>>();
    let mut columns: Vec<_> =
        expr.inputs().iter().map(|input| Column::number(&*input.column, draw(range.0, range.1))).collect();
    let values = expr.evaluate(&Table::new(columns.clone()).unwrap()).unwrap();
    columns.push(Column::number("f", values.iter().zip(draw(-noise, noise)).map(|(y, by)| y + by).collect()));
    Table::new(columns).unwrap()
}

/// The same with "f" as "yes" where the value is above 0, and "no" elsewhere.
fn classes(formula: &str, rows: usize, range: (f64, f64), noise: f64) -> Table {
    let mut columns = law(formula, rows, range, noise).columns().to_vec();
    let values = columns.pop().unwrap().numbers().unwrap().to_vec();
    columns.push(Column::category("f", values.iter().map(|&y| Some(if y > 0.0 { "yes" } else { "no" }))));
    Table::new(columns).unwrap()
}

fn options(table: &Table, evaluations: u64) -> SearchOptions {
    let target = table.columns().last().unwrap().name.clone();
    SearchOptions { target, evaluations: Some(evaluations), ..SearchOptions::default() }
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

fn try_search(table: &Table, options: &SearchOptions, workers: usize) -> Result<Findings, Error> {
    let findings = crew::run(workers, async |crew| find_formulas(table, options, crew, &|_| {}).await);
    findings.map(|findings| Findings { seconds: 0.0, ..findings })
}

fn search(table: &Table, options: &SearchOptions) -> Findings {
    try_search(table, options, 1).unwrap()
}

fn suggested(findings: &Findings) -> &Member {
    &findings.front[findings.suggested]
}
