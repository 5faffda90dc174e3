//! Finds short formulas that separate a table's classes or fit its numbers.
//!
//! Start reading at `run`, which drives the `island`s. An island `climb`s: it changes a `tree` by one of
//! the `moves`, has `fitting` set its constants, and keeps the best at each cost on a `front`. A tree is
//! judged by its fit and by the `prior`, and must meet the `constraints`. A `report` rounds the best and
//! scores them on every row.

mod budget;
mod climb;
mod combine;
mod constraints;
mod error;
mod findings;
mod finish;
mod fitting;
mod front;
mod holdout;
mod hone;
mod island;
mod known;
mod laws;
mod moves;
mod noise;
mod options;
mod order;
mod outing;
mod outliers;
mod pool;
mod prior;
mod problem;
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
pub use known::{Direction, Knowledge, Role};
pub use options::*;
pub use rows::{Goal, Rows};
pub use run::find_formulas;
pub use typed::{ScoreOptions, score_formula};
