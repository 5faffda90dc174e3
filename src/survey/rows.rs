//! What a model or a known function says about each row of the table.

use super::{Failure, Model, model::Outcome};
use crate::crew::Crew;
use crate::formula::parse;
use crate::search::held_out;
use crate::slopes::{Doubt, Mark, Sign};
use crate::table::Table;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssessOptions {
    pub model: Model,
    pub target: String,
    /// The share of the rows that the search held out.
    pub holdout: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// The model's values, for a numeric target.
    #[serde(with = "crate::packed")]
    pub values: Vec<f64>,
    /// The model's classes, for any other.
    #[serde(with = "crate::packed")]
    pub classes: Vec<u8>,
    /// 1 for a row that is held out.
    #[serde(with = "crate::packed")]
    pub held_out: Vec<u8>,
}

impl AssessOptions {
    pub async fn assess(&self, crew: Crew<'_>, table: &Table) -> Result<Assessment, Failure> {
        let target = table.column(&self.target)?;
        let held_out = held_out(target, self.holdout).into_iter().map(u8::from).collect();
        crew.breathe().await;
        let Outcome { values, classes, .. } = self.model.apply(crew, table).await?;
        Ok(match target.numbers() {
            Some(_) => Assessment { values, classes: Vec::new(), held_out },
            None => Assessment { values: Vec::new(), classes, held_out },
        })
    }
}

/// Asks for the true sign of a function's slope along one input, at each row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TruthOptions {
    pub function: String,
    pub input: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Truth {
    #[serde(with = "crate::slopes::packed_marks")]
    pub marks: Vec<Mark>,
}

impl TruthOptions {
    pub async fn truth(&self, crew: Crew<'_>, table: &Table) -> Result<Truth, Failure> {
        let slopes = parse(&self.function)?.derivative(&self.input)?.evaluate_in_steps(table, crew).await?;
        Ok(Truth { marks: slopes.into_iter().map(|slope| Mark::of(slope, Doubt::MissingTarget)).collect() })
    }
}

impl Truth {
    /// An unknown sign is neither right nor wrong, and nor is any sign where the function has no slope.
    pub fn contradicts(&self, row: usize, found: Sign) -> bool {
        let truth = self.marks[row].sign();
        found != truth && found != Sign::Unknown && truth != Sign::Unknown
    }
}
