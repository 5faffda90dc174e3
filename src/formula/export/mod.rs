//! Writes a formula in another language.
//!
//! Invariant: the code gives the formula's class on every row of the table, and a column's name or label
//! appears in it only inside an escaped string.

mod code;
mod excel;
mod latex;

use super::{Expr, Node, Op};
use crate::crew::Crew;
use crate::table::{Placement, Table};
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
    /// The table must have the formula's columns, as [`Expr::parse_for`] checks. Only Excel uses `placement`.
    pub async fn export(
        &self,
        table: &Table,
        language: Language,
        placement: &Placement,
        crew: Crew<'_>,
    ) -> Result<String, ExcelError> {
        Ok(match language {
            Language::Python => code::python(&self.portable()),
            Language::R => code::r(&self.portable()),
            Language::JavaScript => code::javascript(&self.portable()),
            Language::Excel => excel::cell_formula(&self.portable(), table, placement, crew).await?,
            Language::Latex => latex::latex(self),
        })
    }

    /// Languages disagree most about arithmetic on bare numbers, such as Python's error for `2.0**2000`, so that
    /// is done here. Adding zero settles whether `min` and `max` give -0, where a division could tell.
    fn portable(&self) -> Self {
        let divides = [Op::Div, Op::Pow].iter().any(|op| self.nodes().contains(&Node::Apply(*op)));
        let mut nodes = Vec::new();
        for node in self.nodes() {
            let operands = nodes.len() - node.arity();
            match (node, &nodes[operands..]) {
                (Node::Apply(op), &[Node::Constant(a), Node::Constant(b)] | &[Node::Constant(a @ b)]) => {
                    nodes.truncate(operands);
                    nodes.push(Node::Constant(op.value(a, b)));
                }
                (Node::Apply(Op::Min | Op::Max), _) if divides => {
                    nodes.extend([node.clone(), Node::Constant(0.0), Node::Apply(Op::Add)])
                }
                _ => nodes.push(node.clone()),
            }
        }
        Self::from_postfix(nodes)
    }
}
