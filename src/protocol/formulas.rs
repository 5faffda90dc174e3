//! Tasks that find and score formulas.

use crate::search::{self, Findings, HeldOutRows, Member, ScoreOptions, SearchOptions};

tasks! {
    "findFormulas": SearchOptions => Findings =
        |options, call| crate::knowledge::search(call.table, &options, call.crew, call.show).await?;
    "scoreFormula": ScoreOptions => Member =
        |options, call| search::score_formula(call.table, &options, call.crew).await?;
    "heldOutRows": HeldOutRows => Vec<usize> = |options, call| options.of(call.table)?;
}
