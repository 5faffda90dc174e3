//! Computes a formula on a table's rows, a block of rows at a time, in double precision.

use super::{Expr, Input, Node, Op, quoted_name};
use crate::crew::Crew;
use crate::table::{self, MISSING, Table, Values};

/// Small enough that a formula's waiting operands stay in the fastest cache.
const BLOCK: usize = 256;
/// How many nodes are evaluated between breaths.
const STEP_WORK: usize = 500_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ColumnError {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error("Column \"{column}\" holds categories, not numbers. Use an indicator, such as {example}.")]
    NotNumbers { column: String, example: Input },
    #[error("Column \"{0}\" holds numbers, not categories. Write {name} without the brackets.", name = quoted_name(.0))]
    NotCategories(String),
}

/// A formula with its inputs tied to columns of values.
pub struct Bound<'a> {
    steps: Vec<Step<'a>>,
    /// The most operands that wait at once.
    height: usize,
}

enum Step<'a> {
    Constant(f64),
    Numbers(&'a [f64]),
    /// The code is `None` if no row has the label.
    Category(&'a [u32], Option<u32>),
    /// An indicator of a column whose labels, such as "1" and "2", were read as numbers.
    Equals(&'a [f64], f64),
    Apply(Op),
}

impl Input {
    /// Checks that the table has this column, and of the right kind.
    pub fn check(&self, table: &Table) -> Result<(), ColumnError> {
        self.step(table).map(drop)
    }

    fn step<'a>(&self, table: &'a Table) -> Result<Step<'a>, ColumnError> {
        let column = self.column.to_string();
        match (&table.column(&column)?.values, self.label.as_deref()) {
            (Values::Number(values), None) => Ok(Step::Numbers(values)),
            (Values::Number(values), Some(label)) => match label.parse() {
                Ok(level) => Ok(Step::Equals(values, level)),
                // A column with no values at all is read as numbers.
                Err(_) if values.iter().all(|value| value.is_nan()) => Ok(Step::Constant(f64::NAN)),
                Err(_) => Err(ColumnError::NotCategories(column)),
            },
            (Values::Category { labels, codes }, Some(label)) => Ok(Step::Category(
                codes,
                labels.iter().position(|other| other == label).map(|code| code as u32),
            )),
            (Values::Category { labels, .. }, None) => {
                let example = Self::indicator(&column, labels.first().map_or("label", String::as_str));
                Err(ColumnError::NotNumbers { column, example })
            }
        }
    }
}

impl Expr {
    /// The formula's value on each row. It is NaN where a value that the formula uses is missing.
    pub fn evaluate(&self, table: &Table) -> Result<Vec<f64>, ColumnError> {
        let mut values = vec![0.0; table.rows()];
        self.bind(table)?.fill(0, &mut values);
        Ok(values)
    }

    /// As [`Expr::evaluate`], but breathing between parts of a long table.
    pub async fn evaluate_in_steps(&self, table: &Table, crew: Crew<'_>) -> Result<Vec<f64>, ColumnError> {
        let (bound, rows) = (self.bind(table)?, (STEP_WORK / self.size()).next_multiple_of(BLOCK));
        let mut values = vec![0.0; table.rows()];
        for (step, part) in values.chunks_mut(rows).enumerate() {
            bound.fill(step * rows, part);
            crew.breathe().await;
        }
        Ok(values)
    }

    /// Looks the columns up once, for evaluating a long table in parts.
    pub fn bind<'a>(&self, table: &'a Table) -> Result<Bound<'a>, ColumnError> {
        let mut steps = Vec::with_capacity(self.size());
        let (mut waiting, mut height) = (0, 0);
        for node in self.nodes() {
            waiting = waiting + 1 - node.arity();
            height = height.max(waiting);
            steps.push(match node {
                Node::Constant(value) => Step::Constant(*value),
                Node::Input(input) => input.step(table)?,
                Node::Apply(op) => Step::Apply(*op),
            });
        }
        Ok(Bound { steps, height })
    }
}

impl Bound<'_> {
    /// Fills `out` with the values of the rows from `first_row` on.
    pub fn fill(&self, first_row: usize, out: &mut [f64]) {
        // One spare block stands in for the second operand of an operator that has none.
        let mut stack = vec![[0.0; BLOCK]; self.height + 1];
        for (block, out) in out.chunks_mut(BLOCK).enumerate() {
            let (start, count) = (first_row + block * BLOCK, out.len());
            let mut waiting = 0;
            for step in &self.steps {
                let top = &mut stack[waiting][..count];
                match *step {
                    Step::Constant(value) => top.fill(value),
                    Step::Numbers(values) => top.copy_from_slice(&values[start..start + count]),
                    Step::Category(codes, wanted) => {
                        for (cell, &code) in top.iter_mut().zip(&codes[start..]) {
                            *cell = if code == MISSING { f64::NAN } else { f64::from(Some(code) == wanted) };
                        }
                    }
                    Step::Equals(values, level) => {
                        for (cell, &value) in top.iter_mut().zip(&values[start..]) {
                            *cell = if value.is_nan() { value } else { f64::from(value == level) };
                        }
                    }
                    Step::Apply(op) => {
                        waiting -= op.arity();
                        let (first, second) = stack[waiting..].split_at_mut(1);
                        op.apply_f64(&mut first[0][..count], &second[0]);
                    }
                }
                waiting += 1;
            }
            out.copy_from_slice(&stack[0][..count]);
        }
    }
}
