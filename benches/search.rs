//! How fast the formula search runs natively. The time of an evaluation should vary little by table.

use slopewise::search::{SearchOptions, find_formulas};
use slopewise::{crew, table::Table};
use std::time::Instant;

const EVALUATIONS: u64 = 200_000;

fn main() {
    println!("| Table | Workers | µs per evaluation | Test score | Nodes |\n|---|---|---|---|---|");
    for name in ["haberman", "spirals", "penguins", "pendulum", "concrete"] {
        let path = format!("{}/www/data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
        let table = Table::from_csv(&std::fs::read_to_string(path).expect("it ships")).expect("it reads");
        let target = table.columns()[table.columns().len() - 1].name.clone();
        let options = SearchOptions { target, evaluations: Some(EVALUATIONS), ..SearchOptions::default() };
        for workers in [1, 2] {
            let began = Instant::now();
            let findings =
                crew::run(workers, async |crew| find_formulas(&table, &options, crew, &|_| {}).await);
            let each = began.elapsed().as_secs_f64() * 1e6 / EVALUATIONS as f64;
            let findings = findings.expect("the options are sound");
            let best = &findings.front[findings.suggested];
            println!(
                "| {name} | {workers} | {each:.2} | {:.3} | {} |",
                best.test_score.unwrap_or(f64::NAN),
                best.size
            );
        }
    }
}
