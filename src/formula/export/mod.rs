//! Writes a formula in another language.
//!
//! Invariant: the code gives the formula's class on every row of the table, and a column's name or label
//! appears in it only inside an escaped string.

mod code;
mod excel;
mod latex;

use super::{Expr, Node};
use crate::{crew::Crew, table::Table};
pub use excel::ExcelError;
use serde::{Deserialize, Serialize};

/// The first four are in the order of [`Op::spellings`](super::Op::spellings).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Python,
    R,
    JavaScript,
    Excel,
    Latex,
}

impl Expr {
    /// The table must have the formula's columns, as [`Expr::parse_for`] checks.
    pub async fn export(
        &self,
        table: &Table,
        language: Language,
        crew: Crew<'_>,
    ) -> Result<String, ExcelError> {
        Ok(match language {
            Language::Python => code::python(&self.with_constants_folded()),
            Language::R => code::r(&self.with_constants_folded()),
            Language::JavaScript => code::javascript(&self.with_constants_folded()),
            Language::Excel => excel::cell_formula(&self.with_constants_folded(), table, crew).await?,
            Language::Latex => latex::latex(self),
        })
    }

    /// Languages disagree most about arithmetic on bare numbers, such as Python's error for `2.0**2000`.
    fn with_constants_folded(&self) -> Self {
        let mut nodes = Vec::new();
        for node in self.nodes() {
            let operands = nodes.len() - node.arity();
            match (node, &nodes[operands..]) {
                (Node::Apply(op), &[Node::Constant(a), Node::Constant(b)] | &[Node::Constant(a @ b)]) => {
                    nodes.truncate(operands);
                    nodes.push(Node::Constant(op.value(a, b)));
                }
                _ => nodes.push(node.clone()),
            }
        }
        Self::from_postfix(nodes)
    }
}
