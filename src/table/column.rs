//! One named column.

use super::{coding::Coding, read::value_of, write::number_text};
use crate::crew::Crew;
use rustc_hash::FxHashMap;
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
        #[serde(with = "crate::packed::texts")]
        labels: Vec<String>,
        #[serde(with = "crate::packed")]
        codes: Vec<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Number,
    Category,
}

impl Column {
    pub fn number(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values: Values::Number(values) }
    }

    pub fn category<'a>(name: impl Into<String>, cells: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let (labels, codes) = Coding::new(&cells.into_iter().collect::<Vec<_>>()).finish();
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

    pub fn kind(&self) -> Kind {
        if self.numbers().is_some() { Kind::Number } else { Kind::Category }
    }

    /// How many rows have each label. A column of numbers has no labels.
    pub fn label_counts(&self) -> Vec<usize> {
        let Values::Category { labels, codes } = &self.values else { return Vec::new() };
        let mut counts = vec![0; labels.len()];
        codes.iter().filter(|&&code| code != MISSING).for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// The same cells as the given kind. A label that is neither a number nor a date becomes missing.
    pub async fn to_kind(&self, kind: Kind, crew: Crew<'_>) -> Self {
        match (&self.values, kind) {
            (Values::Number(values), Kind::Category) => {
                Self { name: self.name.clone(), values: labeled(values, crew).await }
            }
            (Values::Category { labels, codes }, Kind::Number) => {
                let values: Vec<_> = labels.iter().map(|label| value_of(label)).collect();
                let value = |&code: &u32| values.get(code as usize).copied().unwrap_or(f64::NAN);
                Self::number(&self.name, codes.iter().map(value).collect())
            }
            _ => self.clone(),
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

/// Numbers as categories. Each different one is spelled out only once.
async fn labeled(values: &[f64], crew: Crew<'_>) -> Values {
    const BREATH_ROWS: usize = 1 << 15;
    let (mut indices, mut texts) = (FxHashMap::default(), Vec::new());
    let mut index = |value: &f64| {
        let value = value + 0.0; // Adding zero makes −0 and 0 one label.
        *indices.entry(value.to_bits()).or_insert_with(|| {
            texts.push(value.is_finite().then(|| number_text(value)));
            texts.len() as u32 - 1
        })
    };
    let mut rows = Vec::with_capacity(values.len());
    for piece in values.chunks(BREATH_ROWS) {
        rows.extend(piece.iter().map(&mut index));
        crew.breathe().await;
    }
    let texts: Vec<_> = texts.iter().map(Option::as_deref).collect();
    let mut coding = Coding::new(&texts);
    while coding.advance() {
        crew.breathe().await;
    }
    coding.values(rows)
}
