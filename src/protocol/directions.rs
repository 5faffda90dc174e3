//! Tasks on directions.

use crate::directions::{self, DirectionOptions, Directions, ExplainOptions, RowExplanation};
use crate::tree::Tree;
use serde::{Deserialize, Serialize};

/// Asks which leaf of a tree each row of the table reaches.
#[derive(Serialize, Deserialize)]
pub struct LeafQuestion {
    pub tree: Tree,
}

/// A leaf's number for each row, or −1 if the row reaches none.
#[derive(Serialize, Deserialize)]
pub struct Leaves(#[serde(with = "crate::packed")] pub Vec<i32>);

tasks! {
    "findDirections": DirectionOptions => Directions =
        |options, call| directions::find(call.crew, call.table, &options).await?;
    "explainRow": ExplainOptions => RowExplanation =
        |options, call| directions::explain(call.crew, call.table, &options).await?;
    "findLeaves": LeafQuestion => Leaves = |question, call| {
        let leaves = question.tree.leaves(call.table)?;
        Leaves(leaves.into_iter().map(|leaf| leaf.map_or(-1, |leaf| leaf as i32)).collect())
    };
}
