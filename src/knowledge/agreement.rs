//! Checks a formula's derivatives against the signs that the data have.
//!
//! Invariant: a row whose sign is unknown neither agrees nor disagrees.

use super::Error;
use crate::crew::Crew;
use crate::directions::{self, DirectionOptions, InputDirections};
use crate::formula::Expr;
use crate::slopes::Sign;
use crate::table::Table;
use crate::table::wording::{counted, grouped};
use serde::{Deserialize, Serialize};

/// A formula is nearly flat where a standard deviation of the input moves it by less than this many of
/// its own.
const NEARLY_FLAT: f64 = 0.1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgreementOptions {
    pub formula: String,
    pub directions: DirectionOptions,
}

/// How a formula's derivative by one input compares with the data's signs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub input: String,
    pub agree: usize,
    /// The rows that disagree.
    #[serde(with = "crate::packed")]
    pub disagree: Vec<u32>,
    /// Rows where the data have no sign or the formula no derivative.
    pub unknown: usize,
    pub text: String,
}

pub async fn check_slopes(
    crew: Crew<'_>,
    table: &Table,
    options: &AgreementOptions,
) -> Result<Vec<Agreement>, Error> {
    let (expr, asked) = (Expr::parse_for(&options.formula, table)?, &options.directions);
    if expr.uses(&asked.target) {
        return Err(crate::search::Error::UsesTarget(asked.target.clone()).into());
    }
    let found = directions::find(crew, table, &DirectionOptions { rules: false, ..asked.clone() }).await?;
    let is_number = asked.positive.is_none() && table.column(&asked.target)?.numbers().is_some();
    let spread = deviation(&expr.evaluate_in_steps(table, crew).await?);
    let mut agreements = Vec::new();
    for input in &found.inputs {
        let slopes = expr.derivative(&input.input)?.evaluate_in_steps(table, crew).await?;
        let step = deviation(table.column(&input.input)?.numbers().unwrap_or_default());
        // Far from a boundary a class's probability is steady, whichever way the formula leans.
        let flat = if is_number { NEARLY_FLAT * spread / step } else { f64::INFINITY };
        agreements.push(compare(input, &slopes, flat));
    }
    Ok(agreements)
}

fn compare(found: &InputDirections, slopes: &[f64], flat: f64) -> Agreement {
    let (mut agree, mut disagree) = (0, Vec::new());
    for (row, (mark, &slope)) in found.marks.iter().zip(slopes).enumerate() {
        match (mark.sign(), Sign::of(slope)) {
            (Sign::Unknown, _) | (_, Sign::Unknown) => {}
            (data, formula) if data == formula => agree += 1,
            (Sign::Steady, _) if slope.abs() <= flat => agree += 1,
            _ => disagree.push(row as u32),
        }
    }
    let (input, known) = (found.input.clone(), agree + disagree.len());
    let rows = format!("{} with a known sign", counted(known, "row"));
    let text = match disagree.len() {
        _ if known == 0 => format!("No row has a known sign along {input} to check the formula against."),
        0 => format!("Along {input}, the formula agrees with the data in each of {rows}."),
        count => {
            format!("Along {input}, the formula disagrees with the data in {} of {rows}.", grouped(count))
        }
    };
    Agreement { input, agree, disagree, unknown: slopes.len() - known, text }
}

fn deviation(values: &[f64]) -> f64 {
    let finite = || values.iter().filter(|value| value.is_finite());
    let count = finite().count() as f64;
    let mean = finite().sum::<f64>() / count;
    (finite().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt()
}
