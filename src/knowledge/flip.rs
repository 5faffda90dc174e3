//! Describes where a direction flips by a formula, in place of a tree's staircase of splits.
//!
//! The rows' signs become classes for a search. Signs are least sure near the flip, so the shortest and
//! roundest formula is taken that does about as well as the best.

use super::parts::{self, Summand};
use super::{Error, domain::verb, leg::Leg, subset};
use crate::crew::Crew;
use crate::directions::{self, DirectionOptions};
use crate::formula::{Expr, parse};
use crate::search::{self, Direction, Member, SearchOptions};
use crate::slopes::Sign;
use crate::table::{Column, Table};
use serde::{Deserialize, Serialize};

const MOST_ROWS: usize = 4000;
const DEFAULT_EVALUATIONS: u64 = 150_000;
const LARGEST_SIZE: usize = 20;
/// A sign needs this many rows, and this share of those with a sign, to be one side of a flip.
const LEAST_SIDE: (usize, f64) = (5, 0.02);
/// A formula describes the flip if it makes at most this share of the errors of ignoring it.
const MOST_ERRORS: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FlipOptions {
    pub input: String,
    pub directions: DirectionOptions,
    /// Only its operators, costs, seed and budget are used.
    pub search: SearchOptions,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flip {
    /// "f rises with x where 2*x + y > 0, and falls elsewhere", or why nothing like that can be said.
    pub text: String,
    /// Above 0 where the first of `signs` holds. None if there is no flip, or no formula describes it.
    pub formula: Option<String>,
    /// The formula as it is read: "x^2 + y^2 < 25".
    pub condition: Option<String>,
    pub signs: Vec<Sign>,
    /// How many rows with those signs the formula was fitted to, and the share that it gets right.
    pub rows: usize,
    pub accuracy: Option<f64>,
    /// How many leaves the tree takes for the same job.
    pub leaves: usize,
}

pub async fn describe_flip(crew: Crew<'_>, table: &Table, options: &FlipOptions) -> Result<Flip, Error> {
    let input = &options.input;
    let asked = DirectionOptions { by: Some(vec![input.clone()]), rules: true, ..options.directions.clone() };
    let directions = directions::find(crew, table, &asked).await?;
    let (subject, found) = (&directions.subject, &directions.inputs[0]);
    let rules = found.model.as_ref().map_or(&[][..], |model| &model.rules);
    let nothing = |text| Flip { text, leaves: rules.len(), ..Flip::default() };
    let signed: usize = found.counts[..Sign::Unknown as usize].iter().sum();
    let least = LEAST_SIDE.0.max((LEAST_SIDE.1 * signed as f64) as usize);
    let sides =
        Sign::ALL.into_iter().filter(|&sign| sign != Sign::Unknown && found.counts[sign as usize] >= least);
    let signs: Vec<_> = sides.take(2).collect();
    if signs.len() < 2 {
        return Ok(nothing(format!("No flip was found. {}", found.summary)));
    }

    let has_side = |&row: &u32| signs.contains(&found.marks[row as usize].sign());
    let rows = subset::spread(&(0..table.rows() as u32).filter(has_side).collect::<Vec<_>>(), MOST_ROWS);
    let inputs = table.roles(&asked.target, asked.inputs.as_deref())?.inputs;
    let columns: Vec<_> = inputs.iter().map(|&index| &table.columns()[index]).collect();
    let is_first: Vec<_> = rows.iter().map(|&row| found.marks[row].sign() == signs[0]).collect();
    let side = Column::number(&asked.target, is_first.iter().map(|&first| f64::from(first)).collect());
    let sides = subset::take(crew, &columns, &rows).await.with_column(side)?;

    let leg = Leg::new(crew, "Looking for the flip", 0.0..1.0);
    let front = search::find_formulas(&sides, &options.search_for_sides(), leg.crew(), &|_| {}).await?.front;
    let best = plainest(&front, &sides, &is_first, crew).await?;
    let Some((formula, errors)) = best else {
        return Ok(nothing(format!(
            "No short formula describes where the direction changes. {}",
            found.summary
        )));
    };

    let condition = condition(&formula);
    // A column's name keeps its case.
    let opening = if *subject == asked.target { subject.clone() } else { subject.replacen("the", "The", 1) };
    let [first, second] = [signs[0], signs[1]].map(|sign| Direction::try_from(sign).map_or("", verb));
    Ok(Flip {
        text: format!("{opening} {first} with {input} where {condition}, and {second} elsewhere."),
        formula: Some(formula.to_string()),
        condition: Some(condition),
        signs,
        rows: rows.len(),
        accuracy: Some(1.0 - errors as f64 / rows.len() as f64),
        leaves: rules.len(),
    })
}

impl FlipOptions {
    /// For a table whose target is 1 on the first side of the flip.
    fn search_for_sides(&self) -> SearchOptions {
        let SearchOptions { operators, costs, seed, seconds, evaluations, .. } = self.search.clone();
        SearchOptions {
            target: self.directions.target.clone(),
            inputs: self.directions.inputs.clone(),
            positive: Some("1".into()),
            evaluations: evaluations.or(seconds.is_none().then_some(DEFAULT_EVALUATIONS)),
            max_size: LARGEST_SIZE,
            holdout: 0.0,
            operators,
            costs,
            seed,
            seconds,
            ..SearchOptions::default()
        }
    }
}

/// The shortest reading of a member that makes about the fewest errors, and their count, if that is low enough.
async fn plainest(
    front: &[Member],
    sides: &Table,
    is_first: &[bool],
    crew: Crew<'_>,
) -> Result<Option<(Expr, usize)>, Error> {
    let mut candidates = Vec::new();
    for member in front {
        for formula in readings(&parse(&member.text)?) {
            let values = formula.evaluate_in_steps(sides, crew).await?;
            let errors =
                values.iter().zip(is_first).filter(|&(&value, &first)| (value > 0.0) != first).count();
            candidates.push((formula, errors));
        }
    }
    let fewest = candidates.iter().map(|&(_, errors)| errors).min().unwrap_or_default() as f64;
    let allowed = fewest + (2.0 * fewest.sqrt()).max(0.01 * is_first.len() as f64);
    let firsts = is_first.iter().filter(|&&first| first).count();
    let allowed = allowed.min(MOST_ERRORS * firsts.min(is_first.len() - firsts) as f64);
    candidates.retain(|&(_, errors)| errors as f64 <= allowed);
    let best = candidates
        .into_iter()
        .min_by_key(|(formula, errors)| (formula.size(), formula.to_string().len(), *errors));
    Ok(best)
}

/// The same boundary in several scales and roundings, with and without its constant.
fn readings(formula: &Expr) -> Vec<Expr> {
    let (mut terms, constant): (Vec<_>, Vec<_>) =
        parts::summands(formula).into_iter().partition(|part| !part.factors.is_empty());
    if let Some(first) = terms.iter().position(|part| part.weight > 0.0) {
        terms[..=first].rotate_right(1);
    }
    let whole: Vec<_> = terms.iter().cloned().chain(constant).collect();
    let mut all = vec![formula.clone()];
    for scale in terms.iter().map(|part| part.weight.abs()) {
        for digits in 1..=3 {
            let readings = [&terms, &whole].map(|summands| parts::sum(summands, scale, digits));
            super::add_new(&mut all, readings);
        }
    }
    all
}

/// `formula > 0`, with its constant on the right and no minus sign in front.
fn condition(formula: &Expr) -> String {
    let (terms, constant): (Vec<Summand>, Vec<_>) =
        parts::summands(formula).into_iter().partition(|part| !part.factors.is_empty());
    let (scale, relation) = if terms.iter().all(|part| part.weight < 0.0) { (-1.0, '<') } else { (1.0, '>') };
    format!("{} {relation} {}", parts::sum(&terms, scale, 12), parts::sum(&constant, -scale, 12))
}
