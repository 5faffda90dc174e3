//! How the formula search's time and memory grow with the table.

mod support;

use slopewise::search::{SearchOptions, find_formulas};
use support::cost::{Cost, measure_once};
use support::data::{self, Inputs, Target};
use support::{is_wanted, print_header, print_row};

const EVALUATIONS: u64 = 100_000;
const SHAPES: [(usize, usize); 7] =
    [(100, 1), (1_000, 10), (1_000, 100), (10_000, 10), (100_000, 10), (100_000, 100), (1_000_000, 10)];

fn main() {
    print_header(&["Target", "Rows", "Inputs", Cost::TITLES, "Test score", "Nodes"]);
    let options =
        SearchOptions { target: "y".into(), evaluations: Some(EVALUATIONS), ..SearchOptions::default() };
    for (name, target) in [("number", Target::Number { noise: 0.1 }), ("classes", Target::Classes)] {
        for (rows, inputs) in SHAPES {
            if !is_wanted(&format!("{name} {rows}x{inputs}")) {
                continue;
            }
            let table = data::table(rows, inputs, Inputs::Mixed, target);
            let (findings, cost) =
                measure_once(async |crew| find_formulas(&table, &options, crew, &|_| {}).await);
            let findings = findings.expect("the options are sound");
            let best = &findings.front[findings.suggested];
            let score = format!("{:.3}", best.test_score.unwrap_or(f64::NAN));
            print_row(&[&name, &rows, &inputs, &cost, &score, &best.size]);
        }
    }
}
