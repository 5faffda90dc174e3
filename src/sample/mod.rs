//! Makes tables and columns from typed functions.
//!
//! Invariant: each column has a random stream of its own, chosen by the seed and the column's name. More
//! rows, more noise or more inputs therefore leave the other values as they were.

use crate::crew::Crew;
use crate::formula::{self, ColumnError, Expr, ParseError};
use crate::table::limits::{TooLarge, check_size};
use crate::table::{self, Column, MISSING, Table, Values};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const DEFAULT_RANGE: [f64; 2] = [-10.0, 10.0];

/// The table has the function's inputs in alphabetical order, then the irrelevant ones, then the target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Sampling {
    pub function: String,
    /// The name of the function's column.
    pub target: String,
    /// Each numeric input is uniform on its range, or else on [`DEFAULT_RANGE`].
    pub ranges: BTreeMap<String, [f64; 2]>,
    /// More labels for the inputs that indicators test. An input that is left with one label gets "other" too.
    pub categories: BTreeMap<String, Vec<String>>,
    pub rows: usize,
    /// Uniform noise between minus and plus this much is added to the function.
    pub noise: f64,
    /// How many inputs to add that the function ignores. They have the range of the first numeric input.
    pub irrelevant: usize,
    pub seed: u64,
    /// Makes the target the class "positive" where the function is above 0, and "negative" elsewhere.
    pub classes: bool,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            function: "x^2 - y^2".into(),
            target: "f".into(),
            ranges: BTreeMap::new(),
            categories: BTreeMap::new(),
            rows: 1000,
            noise: 0.0,
            irrelevant: 0,
            seed: 1,
            classes: false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Column(#[from] ColumnError),
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("The function has no inputs. Use a name such as x in it.")]
    NoInputs,
    #[error("A sample needs at least one row.")]
    NoRows,
    #[error("The noise must be a number, 0 or more.")]
    BadNoise,
    #[error("The range of \"{0}\" must go from a lower number to a higher one.")]
    BadRange(String),
    #[error("The function is undefined in every row. Change it, or the ranges of its inputs.")]
    Undefined,
    #[error("The new column needs a name.")]
    NoName,
}

/// What an input's values are drawn from.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Range([f64; 2]),
    Labels(Vec<String>),
}

impl Sampling {
    /// The inputs of the function, in the table's order.
    pub fn inputs(&self) -> Result<Vec<(String, Domain)>, ParseError> {
        let function = formula::parse(&self.function)?;
        let mut labels_of = BTreeMap::<&str, BTreeSet<&str>>::new();
        for input in function.inputs() {
            labels_of.entry(&input.column).or_default().extend(input.label.as_deref());
        }
        let input = |(name, mut labels): (&str, BTreeSet<_>)| {
            if labels.is_empty() {
                return (name.into(), Domain::Range(*self.ranges.get(name).unwrap_or(&DEFAULT_RANGE)));
            }
            labels.extend(self.categories.get(name).into_iter().flatten().map(String::as_str));
            if labels.len() == 1 {
                labels.insert("other");
            }
            (name.into(), Domain::Labels(labels.into_iter().map(String::from).collect()))
        };
        Ok(labels_of.into_iter().map(input).collect())
    }

    pub async fn sample(&self, crew: Crew<'_>) -> Result<Table, Error> {
        let mut inputs = self.inputs()?;
        self.check(&inputs)?;
        let first_range =
            inputs.iter().map(|(_, domain)| domain).find(|domain| matches!(domain, Domain::Range(_)));
        let domain = first_range.cloned().unwrap_or(Domain::Range(DEFAULT_RANGE));
        let is_free = |name: &String| *name != self.target && inputs.iter().all(|(other, _)| other != name);
        let names: Vec<_> =
            (1..).map(|number| format!("z{number}")).filter(is_free).take(self.irrelevant).collect();
        inputs.extend(names.into_iter().map(|name| (name, domain.clone())));

        let mut columns = Vec::new();
        for (name, domain) in &inputs {
            crew.report("Sampling", columns.len() as f64 / inputs.len() as f64);
            columns.push(self.draw(name, domain));
            crew.breathe().await;
        }
        let table = Table::new(columns)?;
        let mut values = formula::parse(&self.function)?.evaluate_in_steps(&table, crew).await?;
        for (value, share) in values.iter_mut().zip(self.shares(&self.target)) {
            *value += self.noise * (2.0 * share - 1.0);
        }
        let target =
            if self.classes { classes(&self.target, &values) } else { Column::number(&self.target, values) };
        if (0..self.rows).all(|row| target.is_missing(row)) {
            return Err(Error::Undefined);
        }
        let mut columns = table.into_columns();
        columns.push(target);
        Ok(Table::new(columns)?)
    }

    fn check(&self, inputs: &[(String, Domain)]) -> Result<(), Error> {
        check_size(self.rows, self.irrelevant.saturating_add(inputs.len() + 1))?;
        let is_bad = |domain: &Domain| matches!(domain, Domain::Range([low, high]) if !(low < high && (high - low).is_finite()));
        match inputs.iter().find(|(_, domain)| is_bad(domain)) {
            Some((name, _)) => Err(Error::BadRange(name.clone())),
            None if inputs.is_empty() => Err(Error::NoInputs),
            None if self.rows == 0 => Err(Error::NoRows),
            None if !(self.noise >= 0.0 && self.noise.is_finite()) => Err(Error::BadNoise),
            None if self.target.is_empty() => Err(Error::NoName),
            None => Ok(()),
        }
    }

    /// A column's random numbers, from 0 to 1.
    fn shares(&self, name: &str) -> impl Iterator<Item = f64> {
        let mix =
            |state: u64, byte| Xoshiro256PlusPlus::seed_from_u64(state).random::<u64>() ^ u64::from(byte);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(name.bytes().fold(self.seed, mix));
        (0..self.rows).map(move |_| random.random())
    }

    fn draw(&self, name: &str, domain: &Domain) -> Column {
        let shares = self.shares(name);
        let values = match domain {
            Domain::Range([low, high]) => {
                Values::Number(shares.map(|share| low + share * (high - low)).collect())
            }
            Domain::Labels(labels) => Values::Category {
                codes: shares.map(|share| (share * labels.len() as f64) as u32).collect(),
                labels: labels.clone(),
            },
        };
        Column { name: name.into(), values }
    }
}

fn classes(name: &str, values: &[f64]) -> Column {
    let codes =
        values.iter().map(|&value| if value.is_nan() { MISSING } else { u32::from(value > 0.0) }).collect();
    Column {
        name: name.into(),
        values: Values::Category { labels: vec!["negative".into(), "positive".into()], codes },
    }
}

/// A new column for a table, computed from its others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComputedColumn {
    pub name: String,
    pub formula: String,
}

impl ComputedColumn {
    pub async fn compute(&self, table: &Table, crew: Crew<'_>) -> Result<Column, Error> {
        let name = self.name.trim();
        if name.is_empty() {
            return Err(Error::NoName);
        }
        if table.index_of(name).is_ok() {
            return Err(table::Error::RepeatedName(name.into()).into());
        }
        check_size(table.rows(), table.columns().len() + 1)?;
        let values = Expr::parse_for(&self.formula, table)?.evaluate_in_steps(table, crew).await?;
        if !values.iter().any(|value| value.is_finite()) {
            return Err(Error::Undefined);
        }
        Ok(Column::number(name, values))
    }
}

#[cfg(test)]
mod tests;
