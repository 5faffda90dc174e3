//! Finds short formulas that separate a table's classes or fit its numbers.

mod error;
mod findings;
mod holdout;
mod options;

use crate::{crew::Crew, table::Table};
pub use error::Error;
pub use findings::*;
pub use holdout::held_out;
pub use options::*;
use serde::{Deserialize, Serialize};

/// Searches until the budget is spent, passing a complete result to `show` several times a second.
pub async fn find_formulas(
    table: &Table,
    options: &SearchOptions,
    _crew: Crew<'_>,
    _show: &dyn Fn(&Findings),
) -> Result<Findings, Error> {
    table.roles(&options.target, options.inputs.as_deref())?;
    Err(Error::Unbuilt)
}

/// Asks how a typed formula does on the rows and by the measure of a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreOptions {
    pub formula: String,
    /// Whether to fit the formula's constants to the training rows first.
    #[serde(default)]
    pub refit: bool,
    pub search: SearchOptions,
}

/// Scores a formula exactly as the members of a front are scored.
pub async fn score_formula(table: &Table, options: &ScoreOptions, _crew: Crew<'_>) -> Result<Member, Error> {
    table.roles(&options.search.target, options.search.inputs.as_deref())?;
    Err(Error::Unbuilt)
}
