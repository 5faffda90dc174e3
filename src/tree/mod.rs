//! Learns trees and rule lists from labeled rows, and applies them to any table.

mod condition;

use crate::table::{self, Table};
pub use condition::{Condition, Test};
use serde::{Deserialize, Serialize};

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

    /// The leaf that each row of a table reaches, if it reaches one.
    pub fn leaves(&self, table: &Table) -> Result<Vec<Option<usize>>, table::Error> {
        let mut leaves = vec![None; table.rows()];
        let mut pending = vec![(0, (0..table.rows()).collect::<Vec<_>>())];
        while let Some((node, rows)) = pending.pop() {
            match &self.nodes[node] {
                Node::Leaf(leaf) => rows.into_iter().for_each(|row| leaves[row] = Some(*leaf)),
                Node::Split(branches) => {
                    for Branch { when, node } in branches {
                        let column = table.column(&when.column)?;
                        let passing = rows.iter().copied().filter(|&row| when.holds(column, row));
                        pending.push((*node, passing.collect()));
                    }
                }
            }
        }
        Ok(leaves)
    }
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
