//! Tables: named columns of numbers or categories.
//!
//! Invariant: a table's columns have the same length and different names.

mod coding;
mod column;
mod dictionary;
pub mod limits;
pub mod order;
mod placement;
mod profile;
mod read;
mod usable;
pub mod wording;
mod write;

pub use column::{Column, Kind, MISSING, Values};
pub use placement::Placement;
pub use profile::{Distribution, Profile};
pub use read::*;
use serde::{Deserialize, Serialize};
pub use usable::Unusable;
pub use write::number_text;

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
    #[error("\"{0}\" is listed twice as an input. List it once.")]
    RepeatedInput(String),
    #[error("\"{0}\" is the target, so it can't also be an input.")]
    TargetAsInput(String),
    #[error(
        "There is no input to explain \"{0}\" with. Add a column, or choose one as an input: identifiers and \
         constant or empty columns aren't inputs by default."
    )]
    NoInputs(String),
}

impl Error {
    fn unknown_column<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::UnknownColumn { name: name.into(), known: wording::quoted(known, 30) }
    }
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
        let mut names = dictionary::Dictionary::default();
        for (index, column) in columns.iter().enumerate() {
            if column.rows() != expected {
                return Err(Error::UnevenColumns {
                    name: column.name.clone(),
                    rows: column.rows(),
                    expected,
                });
            }
            if names.number(&column.name) != index {
                return Err(Error::RepeatedName(column.name.clone()));
            }
        }
        Ok(Self { columns })
    }

    /// Reads CSV or any other delimited text, with the default options.
    ///
    /// ```
    /// let table = slopewise::table::Table::from_csv("x;y\n1,5;a\n2,5;b")?;
    /// assert_eq!(table.column("x")?.numbers(), Some(&[1.5, 2.5][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(not(target_arch = "wasm32"))]
    pub fn from_csv(text: &str) -> Result<Self, ReadError> {
        let options = ReadOptions::default();
        Ok(crate::crew::run(1, async |crew| read(text.as_bytes(), &options, crew).await)?.table)
    }

    /// The table with `column` in place of the one of its name, or else at the end.
    pub fn with_column(&self, column: Column) -> Result<Self, Error> {
        let mut columns = self.columns.clone();
        match self.index_of(&column.name) {
            Ok(index) => columns[index] = column,
            Err(_) => columns.push(column),
        }
        Self::new(columns)
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    pub fn index_of(&self, name: &str) -> Result<usize, Error> {
        let names = || self.columns.iter().map(|column| column.name.as_str());
        names().position(|other| other == name).ok_or_else(|| Error::unknown_column(name, names()))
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
            None => self.default_inputs(target_index),
        };
        if inputs.contains(&target_index) {
            return Err(Error::TargetAsInput(target.into()));
        }
        let mut seen = vec![false; self.columns.len()];
        if let Some(&repeat) = inputs.iter().find(|&&index| std::mem::replace(&mut seen[index], true)) {
            return Err(Error::RepeatedInput(self.columns[repeat].name.clone()));
        }
        if inputs.is_empty() {
            return Err(Error::NoInputs(target.into()));
        }
        Ok(Roles { target: target_index, inputs })
    }

    /// The usable columns. Where there are none, one that is mostly missing is better than nothing.
    pub fn default_inputs(&self, target: usize) -> Vec<usize> {
        let verdicts: Vec<_> = self.columns.iter().map(Column::unusable).collect();
        let judged =
            |verdict| (0..verdicts.len()).filter(|&at| at != target && verdicts[at] == verdict).collect();
        let usable: Vec<_> = judged(None);
        if usable.is_empty() { judged(Some(Unusable::MostlyMissing)) } else { usable }
    }
}
