//! Tables: named columns of numbers or categories.
//!
//! Invariant: a table's columns have the same length and different names.

mod column;

pub use column::{Column, MISSING, Values};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Table {
    columns: Vec<Column>,
}

#[derive(Deserialize)]
struct Parts {
    columns: Vec<Column>,
}

impl TryFrom<Parts> for Table {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        Self::new(parts.columns)
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("There is no column named \"{name}\". The columns are {known}.")]
    UnknownColumn { name: String, known: String },
    #[error("Two columns are named \"{0}\". Rename one of them.")]
    RepeatedName(String),
    #[error("Column \"{name}\" has {rows} rows but the first column has {expected}.")]
    UnevenColumns { name: String, rows: usize, expected: usize },
    #[error("\"{0}\" is the target, so it can't also be an input.")]
    TargetAsInput(String),
    #[error("There is no input to explain \"{0}\" with. Add a column or choose one as an input.")]
    NoInputs(String),
}

/// The columns that a job works on, by index.
#[derive(Clone, Debug, PartialEq)]
pub struct Roles {
    pub target: usize,
    pub inputs: Vec<usize>,
}

impl Table {
    pub fn new(columns: Vec<Column>) -> Result<Self, Error> {
        let expected = columns.first().map_or(0, Column::rows);
        let mut names = std::collections::BTreeSet::new();
        for column in &columns {
            if column.rows() != expected {
                return Err(Error::UnevenColumns {
                    name: column.name.clone(),
                    rows: column.rows(),
                    expected,
                });
            }
            if !names.insert(&column.name) {
                return Err(Error::RepeatedName(column.name.clone()));
            }
        }
        Ok(Self { columns })
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    pub fn index_of(&self, name: &str) -> Result<usize, Error> {
        self.columns.iter().position(|column| column.name == name).ok_or_else(|| {
            let known: Vec<_> = self.columns.iter().map(|column| format!("\"{}\"", column.name)).collect();
            Error::UnknownColumn { name: name.into(), known: known.join(", ") }
        })
    }

    pub fn column(&self, name: &str) -> Result<&Column, Error> {
        Ok(&self.columns[self.index_of(name)?])
    }

    /// A table of the given rows, in that order.
    pub fn take(&self, rows: &[usize]) -> Self {
        Self { columns: self.columns.iter().map(|column| column.take(rows)).collect() }
    }

    /// Looks up a job's columns. Without `inputs`, they are all the other usable columns.
    pub fn roles(&self, target: &str, inputs: Option<&[String]>) -> Result<Roles, Error> {
        let target_index = self.index_of(target)?;
        let inputs: Vec<_> = match inputs {
            Some(names) => names.iter().map(|name| self.index_of(name)).collect::<Result<_, _>>()?,
            None => (0..self.columns.len()).filter(|&index| index != target_index).collect(),
        };
        if inputs.contains(&target_index) {
            return Err(Error::TargetAsInput(target.into()));
        }
        if inputs.is_empty() {
            return Err(Error::NoInputs(target.into()));
        }
        Ok(Roles { target: target_index, inputs })
    }
}
