//! Learns trees and rule lists from labeled rows, and applies them to any table.

mod condition;
mod cut;
mod grow;
mod rule_list;
mod subset;
mod votes;

use crate::crew::Crew;
use crate::table::{self, Column, Table};
pub use condition::{Condition, Test, rounded, signed_text};
use serde::{Deserialize, Serialize};
use subset::Subset;
pub use votes::Votes;

/// Invariant: the root is node 0, children follow their parent, and leaves count up from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Node {
    /// The leaf's number.
    Leaf(usize),
    /// Both branches test the same column, and no row passes both.
    Split([Branch; 2]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub when: Condition,
    pub node: usize,
}

impl Tree {
    /// The nodes that a row passes, from the root. The path ends short of a leaf if the row has a gap or
    /// a category that the tree never saw there.
    pub fn path(&self, table: &Table, row: usize) -> Result<Vec<usize>, table::Error> {
        let mut path = vec![0];
        while let Node::Split(branches) = &self.nodes[path[path.len() - 1]] {
            let column = table.column(&branches[0].when.column)?;
            match branches.iter().find(|branch| branch.when.holds(column, row)) {
                Some(branch) => path.push(branch.node),
                None => break,
            }
        }
        Ok(path)
    }
}

/// The first of some rules, each a list of conditions, that each row of a table meets.
pub async fn first_matches(
    crew: Crew<'_>,
    rules: &[Vec<Condition>],
    table: &Table,
) -> Result<Vec<Option<usize>>, table::Error> {
    let mut matches = vec![None; table.rows()];
    for (rule, when) in rules.iter().enumerate() {
        let mut rows: Vec<_> = (0..table.rows()).filter(|&row| matches[row].is_none()).collect();
        for condition in when {
            let column = table.column(&condition.column)?;
            rows.retain(|&row| condition.holds(column, row));
            crew.breathe().await;
        }
        rows.into_iter().for_each(|row| matches[row] = Some(rule));
    }
    Ok(matches)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TreeOptions {
    /// The most conditions on the way to a leaf.
    pub max_depth: usize,
    pub min_leaf_rows: usize,
}

impl Default for TreeOptions {
    fn default() -> Self {
        Self { max_depth: 6, min_leaf_rows: 5 }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("A tree's depth must be from 1 to {MOST_DEPTH}, but it is {0}.")]
    Depth(usize),
    #[error("A leaf needs at least 1 row. Raise the fewest rows in a leaf.")]
    EmptyLeaves,
}

const MOST_DEPTH: usize = 20;

#[derive(Clone, Copy)]
pub struct CheckedTreeOptions(TreeOptions);

impl TreeOptions {
    pub fn check(self) -> Result<CheckedTreeOptions, Error> {
        if !(1..=MOST_DEPTH).contains(&self.max_depth) {
            return Err(Error::Depth(self.max_depth));
        }
        if self.min_leaf_rows == 0 {
            return Err(Error::EmptyLeaves);
        }
        Ok(CheckedTreeOptions(self))
    }
}

/// Learns from a fair sample of a table's rows, and then counts them all.
pub struct Learner<'a> {
    sample: Subset<'a>,
    columns: &'a [&'a Column],
    rows: Vec<u32>,
    /// The names of the columns that hold dates.
    dates: &'a [String],
    options: TreeOptions,
}

impl<'a> Learner<'a> {
    /// `sample` is some of the `rows` of `columns`, in random order, and the votes given later are theirs.
    /// There must be a column.
    pub fn new(
        columns: &'a [&'a Column],
        rows: Vec<u32>,
        sample: &'a [&'a Column],
        dates: &'a [String],
        options: CheckedTreeOptions,
    ) -> Self {
        Self { sample: Subset::new(sample), columns, rows, dates, options: options.0 }
    }
}

/// A leaf or a rule, and the rows that it decides.
pub struct Covered {
    pub when: Vec<Condition>,
    /// One for each question.
    pub labels: Vec<usize>,
    pub rows: Vec<u32>,
}
