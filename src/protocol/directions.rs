//! Tasks on directions.

use super::{Call, Failure, Shortcut};
use crate::directions::{self, DirectionOptions, Directions, ExplainOptions, RowExplanation};
use crate::slopes::Method;
use crate::survey::{LearningCurves, LearningOptions};
use crate::table::Table;
use crate::tree::{self, Condition};
use serde::{Deserialize, Serialize};

/// Asks for the table with its slopes and signs added.
#[derive(Serialize, Deserialize)]
pub struct Addition(pub DirectionOptions);

/// Asks which rule each row of the table meets first.
#[derive(Serialize, Deserialize)]
pub struct Matching {
    pub rules: Vec<Vec<Condition>>,
}

/// A rule's number for each row, or −1 if the row meets none.
#[derive(Serialize, Deserialize)]
pub struct Matches(#[serde(with = "crate::packed")] pub Vec<i32>);

tasks! {
    "findDirections": DirectionOptions => Directions =
        |options, call| directions::find(call.crew, call.table, &options).await?;
    "explainRow": ExplainOptions => RowExplanation =
        |options, call| directions::explain(call.crew, call.table, &options).await?;
    "addDirections": Addition => Table = |Addition(options), call| {
        let options = DirectionOptions { rules: false, ..options };
        directions::find(call.crew, call.table, &options).await?.added_to(call.table)?
    };
    "learningCurves": LearningOptions => LearningCurves =
        |options, call| options.trace(call.crew, call.show).await?;
    "matchRules": Matching => Matches = |Matching { rules }, call| {
        let matches = tree::first_matches(call.crew, &rules, call.table).await?;
        Matches(matches.into_iter().map(|rule| rule.map_or(-1, |rule| rule as i32)).collect())
    };
}

impl Shortcut for DirectionOptions {
    async fn shortcut(self, call: Call<'_, Directions>) -> Result<Option<Directions>, Failure> {
        if self.method != Method::Auto {
            return Ok(None);
        }
        Ok(Some(directions::find_by_auto(call.crew, call.table, &self).await?))
    }
}
