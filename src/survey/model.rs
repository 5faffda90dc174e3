//! The formulas that a plot shows, as one model.

use super::Failure;
use super::trace::{NO_CLASS, Verdict};
use crate::formula::{Expr, parse};
use crate::table::Table;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Model {
    /// As a classifier, it gives class 1 where it is positive and class 0 elsewhere.
    Formula(String),
    /// A formula and a weight for each class. The largest product wins.
    Contest(Vec<(String, f64)>),
}

impl Model {
    pub fn formulas(&self) -> Result<Vec<Expr>, Failure> {
        match self {
            Self::Formula(text) => Ok(vec![parse(text)?]),
            Self::Contest(entries) => entries.iter().map(|(text, _)| Ok(parse(text)?)).collect(),
        }
    }

    /// The value on each row. A contest has none.
    pub(super) fn values(&self, table: &Table) -> Result<Vec<f64>, Failure> {
        match self {
            Self::Formula(text) => Ok(parse(text)?.evaluate(table)?),
            Self::Contest(_) => Err("Several classes have no single value. Choose one class.".into()),
        }
    }

    pub(super) fn verdicts(&self, table: &Table) -> Result<Vec<Verdict>, Failure> {
        let Self::Contest(entries) = self else {
            return Ok(self.values(table)?.into_iter().map(Verdict::by_sign).collect());
        };
        if entries.len() > usize::from(NO_CLASS) {
            return Err(format!("A map can't show more than {NO_CLASS} classes. Choose one class.").into());
        }
        // Each row's leader, its score, and the runner-up's.
        let mut leaders = vec![(NO_CLASS, f64::NEG_INFINITY, f64::NEG_INFINITY); table.rows()];
        for (class, (text, weight)) in entries.iter().enumerate() {
            for ((leader, best, second), value) in leaders.iter_mut().zip(parse(text)?.evaluate(table)?) {
                let score = weight * value;
                if score > *best || (*leader == NO_CLASS && !score.is_nan()) {
                    (*leader, *best, *second) = (class as u8, score, *best);
                } else {
                    *second = second.max(score);
                }
            }
        }
        Ok(leaders
            .into_iter()
            .map(|(class, best, second)| Verdict { class, margin: best - second })
            .collect())
    }
}
