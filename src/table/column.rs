//! One named column.

use serde::{Deserialize, Serialize};

/// The code of a missing category.
pub const MISSING: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Values {
    /// NaN is missing.
    Number(#[serde(with = "crate::packed")] Vec<f64>),
    /// Each code is an index into `labels`, or [`MISSING`]. The labels are sorted, so that codes don't
    /// depend on the order of the rows. A label may have no rows.
    Category {
        labels: Vec<String>,
        #[serde(with = "crate::packed")]
        codes: Vec<u32>,
    },
}

impl Column {
    pub fn number(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values: Values::Number(values) }
    }

    pub fn category<'a>(name: impl Into<String>, cells: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        let labels: Vec<_> =
            cells.iter().flatten().copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
        let code = |label| labels.partition_point(|&other| other < label) as u32;
        let codes = cells.iter().map(|cell| cell.map_or(MISSING, code)).collect();
        let labels = labels.into_iter().map(String::from).collect();
        Self { name: name.into(), values: Values::Category { labels, codes } }
    }

    pub fn rows(&self) -> usize {
        match &self.values {
            Values::Number(values) => values.len(),
            Values::Category { codes, .. } => codes.len(),
        }
    }

    /// The values, unless the column holds categories.
    pub fn numbers(&self) -> Option<&[f64]> {
        match &self.values {
            Values::Number(values) => Some(values),
            Values::Category { .. } => None,
        }
    }

    /// An infinity counts as missing, since nothing can be fitted to it.
    pub fn is_missing(&self, row: usize) -> bool {
        match &self.values {
            Values::Number(values) => !values[row].is_finite(),
            Values::Category { codes, .. } => codes[row] == MISSING,
        }
    }

    pub fn take(&self, rows: &[usize]) -> Self {
        let values = match &self.values {
            Values::Number(values) => Values::Number(rows.iter().map(|&row| values[row]).collect()),
            Values::Category { labels, codes } => Values::Category {
                labels: labels.clone(),
                codes: rows.iter().map(|&row| codes[row]).collect(),
            },
        };
        Self { name: self.name.clone(), values }
    }
}
