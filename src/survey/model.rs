//! The formulas that a plot shows, as one model.

use super::Failure;
use super::trace::{NO_CLASS, Verdict};
use crate::crew::Crew;
use crate::formula::parse;
use crate::reason;
use crate::table::{Table, Values};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Model {
    /// As a classifier, it gives class 1 where it is positive and class 0 elsewhere.
    Formula(String),
    /// Its classes are numbered in its own order.
    Combined(reason::Model),
}

/// What a model says about each row.
pub(super) struct Outcome {
    pub values: Vec<f64>,
    pub classes: Vec<u8>,
    /// The rows whose answer isn't to be trusted.
    pub doubted: Vec<usize>,
}

impl Model {
    pub fn formulas(&self) -> &[String] {
        match self {
            Self::Formula(text) => std::slice::from_ref(text),
            Self::Combined(model) => &model.formulas,
        }
    }

    /// Whether it marks as unknown the places that the data doesn't reach or its formulas dispute.
    pub fn has_doubts(&self) -> bool {
        matches!(self, Self::Combined(model) if model.reach.is_some())
    }

    pub(super) async fn apply(&self, crew: Crew<'_>, table: &Table) -> Result<Outcome, Failure> {
        let model = match self {
            Self::Formula(text) => {
                let values = parse(text)?.evaluate_in_steps(table, crew).await?;
                let classes = values.iter().map(|&value| Verdict::by_sign(value).class).collect();
                return Ok(Outcome { values, classes, doubted: Vec::new() });
            }
            Self::Combined(model) if model.classes.len() > usize::from(NO_CLASS) => {
                return Err(format!("A map can't show more than {NO_CLASS} classes. Choose one.").into());
            }
            Self::Combined(model) => model,
        };
        let reason::Predictions { values, classes, unknown } = reason::predict(crew, table, model).await?;
        let classes = match classes.map(|column| column.values) {
            Some(Values::Category { labels, codes }) => {
                let number = |label| model.classes.iter().position(|class| class == label).unwrap_or(0) as u8;
                let numbers: Vec<_> = labels.iter().map(number).collect();
                codes.iter().map(|&code| numbers.get(code as usize).copied().unwrap_or(NO_CLASS)).collect()
            }
            _ => Vec::new(),
        };
        let doubted =
            (0..table.rows()).filter(|&row| self.has_doubts() && !unknown.is_missing(row)).collect();
        Ok(Outcome { values, classes, doubted })
    }
}

impl Outcome {
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.classes
            .iter()
            .zip(&self.values)
            .map(|(&class, value)| Verdict { class, margin: value.abs() })
            .collect()
    }
}
