//! Finds short formulas that separate a table's classes or fit its numbers.
//!
//! Start reading at `run`, which drives the `island`s. An island `climb`s: it changes a `tree` by one of
//! the `moves`, has `fitting` set its constants, and keeps the best at each cost on a `front`. A `report`
//! rounds those and scores them on every row.

mod climb;
mod combine;
mod error;
mod findings;
mod finish;
mod fitting;
mod front;
mod holdout;
mod island;
mod laws;
mod moves;
mod options;
mod order;
mod pool;
mod random;
mod report;
mod rows;
mod rules;
mod run;
mod score;
mod setup;
mod tree;
mod typed;
mod units;
mod view;

pub use error::Error;
pub use findings::*;
pub use holdout::{HeldOutRows, held_out};
pub use options::*;
pub use rows::{Goal, Rows};
pub use run::find_formulas;
pub use typed::{ScoreOptions, score_formula};

fn tune(index: usize, default: f64) -> f64 {
    static VALUES: std::sync::LazyLock<Vec<Option<f64>>> = std::sync::LazyLock::new(|| {
        (0..80).map(|i| std::env::var(format!("T{i}")).ok()?.parse().ok()).collect()
    });
    VALUES[index].unwrap_or(default)
}
