//! Combines formulas by voting, stacking and boosting, and scores the combinations as a search would.
//!
//! Invariant: every weight, tolerance and landmark comes from the training rows alone.

mod model;
mod reach;
mod weights;

use super::{Error, space::typical};
use crate::search::{self, Goal, Metric, Rows, SearchOptions};
use crate::{crew::Crew, formula::Expr, table::Table};
pub use model::{Method, Model, Predictions, predict};
use reach::Reach;
use serde::{Deserialize, Serialize};
use weights::{Lesson, largest};

pub const MOST_MEMBERS: usize = 64;
/// Weights are fitted to at most this many evenly spaced training rows.
const LESSON_ROWS: usize = 5000;
/// The weight of the best formula, which thus breaks a tied vote.
const CASTING_VOTE: f64 = 1.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CombineOptions {
    pub formulas: Vec<String>,
    /// The search whose target, holdout and metric apply.
    pub search: SearchOptions,
    /// A class is unknown where less than this share of the formulas agree with it.
    pub agreement: f64,
}

impl Default for CombineOptions {
    fn default() -> Self {
        Self { formulas: Vec::new(), search: SearchOptions::default(), agreement: 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Combinations {
    /// The formula with the best training score alone; then, for two or more, voting, stacking and boosting.
    pub combinations: Vec<Combined>,
    pub metric: Metric,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Combined {
    pub model: Model,
    pub train_score: f64,
    pub test_score: Option<f64>,
    /// The share of the held-out rows, or of all rows without a holdout, that is marked unknown.
    pub unknown: f64,
    /// The score on the rest of those rows.
    pub known_score: Option<f64>,
}

pub async fn combine(crew: Crew<'_>, table: &Table, options: &CombineOptions) -> Result<Combinations, Error> {
    let formulas = options.check(table)?;
    let rows = Rows::new(table, &options.search, crew).await?;
    let goal = &rows.goals[0];
    let spaced: Vec<_> = rows.train.iter().copied().step_by(rows.train.len().div_ceil(LESSON_ROWS)).collect();
    let sample = table.take(&spaced.iter().map(|&row| row as usize).collect::<Vec<_>>());
    let (mut columns, mut scores) = (Vec::new(), Vec::new());
    for formula in &formulas {
        let values = formula.evaluate_in_steps(table, crew).await?;
        scores.push(rows.score(goal, &values, &spaced, crew).await.0);
        columns.push(spaced.iter().map(|&row| values[row as usize]).collect::<Vec<_>>());
    }
    let best = largest(scores.into_iter()).0;
    let lesson = lesson(&rows, &spaced, &columns);
    let common = Model {
        formulas: formulas.iter().map(Expr::to_string).collect(),
        weights: (0..formulas.len()).map(|member| if member == best { CASTING_VOTE } else { 1.0 }).collect(),
        scales: columns.iter().map(|values| usual_size(values)).collect(),
        classes: match goal {
            Goal::Number => Vec::new(),
            Goal::Class { positive, negative, .. } => vec![negative.clone(), positive.clone()],
        },
        agreement: options.agreement,
        reach: Some(Reach::of(&formulas, table, &rows.train, &sample, crew).await),
        ..Model::default()
    };
    let methods = [Method::Single, Method::Voting, Method::Stacking, Method::Boosting];
    let mut combinations = Vec::new();
    for method in methods.into_iter().take(if formulas.len() == 1 { 1 } else { methods.len() }) {
        let mut model = Model { method, ..common.clone() };
        match (method, goal) {
            (Method::Single, _) => {
                (model.formulas, model.weights, model.scales) =
                    (vec![common.formulas[best].clone()], vec![1.0], vec![1.0]);
                model.reach =
                    Some(Reach::of(&formulas[best..=best], table, &rows.train, &sample, crew).await);
            }
            (Method::Stacking, _) => lesson.stack(&mut model, best, crew).await,
            (Method::Boosting, Goal::Number) => lesson.boost_numbers(&mut model, crew).await,
            (Method::Boosting, _) => lesson.boost_classes(&mut model, crew).await,
            _ => {}
        }
        if *goal == Goal::Number && method != Method::Single {
            model.tolerance = Some(tolerance(&model, &lesson));
        }
        combinations.push(scored(model, &rows, crew).await?);
    }
    Ok(Combinations { combinations, metric: rows.metric })
}

impl CombineOptions {
    fn check(&self, table: &Table) -> Result<Vec<Expr>, Error> {
        if !(1..=MOST_MEMBERS).contains(&self.formulas.len()) {
            return Err(Error::MemberCount(self.formulas.len()));
        }
        if !(0.0..=1.0).contains(&self.agreement) {
            return Err(Error::BadAgreement(self.agreement));
        }
        let formulas: Vec<_> =
            self.formulas.iter().map(|text| Expr::parse_for(text, table)).collect::<Result<_, _>>()?;
        if formulas.iter().any(|formula| formula.uses(&self.search.target)) {
            return Err(search::Error::UsesTarget(self.search.target.clone()).into());
        }
        Ok(formulas)
    }
}

fn lesson(rows: &Rows, spaced: &[u32], columns: &[Vec<f64>]) -> Lesson {
    let usable = (0..spaced.len()).filter(|&row| columns.iter().any(|values| values[row].is_finite()));
    let (values, targets): (Vec<_>, Vec<_>) = usable
        .map(|row| {
            (columns.iter().map(|values| values[row]).collect(), rows.value(&rows.goals[0], spaced[row]))
        })
        .unzip();
    let (all, positives) =
        (targets.len() as f64, targets.iter().filter(|target| **target > 0.0).count() as f64);
    let share = |target: &f64| match rows.metric {
        Metric::BalancedAccuracy => 0.5 / if *target > 0.0 { positives } else { all - positives },
        _ => 1.0 / all,
    };
    Lesson { shares: targets.iter().map(share).collect(), values, targets }
}

/// Twice the median size, so that tanh of most values is on its slope.
fn usual_size(values: &[f64]) -> f64 {
    let sizes: Vec<_> = values.iter().map(|value| value.abs()).filter(|size| *size > 0.0).collect();
    Some(2.0 * typical(&sizes).0).filter(|size| size.is_normal()).unwrap_or(1.0)
}

/// A formula disputes a number if it is off by more than twice the model's usual error, and by a tenth
/// of the target's standard deviation.
fn tolerance(model: &Model, lesson: &Lesson) -> f64 {
    let errors =
        lesson.values.iter().zip(&lesson.targets).map(|(values, target)| model.answer(values).0 - target);
    let squares = errors.zip(&lesson.shares).map(|(error, share)| share * error * error).sum::<f64>();
    (2.0 * squares.sqrt()).max(0.1 * typical(&lesson.targets).1)
}

async fn scored(model: Model, rows: &Rows<'_>, crew: Crew<'_>) -> Result<Combined, Error> {
    let Predictions { values, unknown, .. } = predict(crew, rows.table, &model).await?;
    let judged = if rows.test.is_empty() { &rows.train } else { &rows.test };
    let known: Vec<_> = judged.iter().copied().filter(|&row| unknown.is_missing(row as usize)).collect();
    let mut scores = [None; 3];
    for (score, part) in
        scores.iter_mut().zip([&rows.train, &rows.test, &known]).filter(|(_, part)| !part.is_empty())
    {
        *score = Some(rows.score(&rows.goals[0], &values, part, crew).await.0);
    }
    let [train_score, test_score, known_score] = scores;
    let unknown = 1.0 - known.len() as f64 / judged.len() as f64;
    Ok(Combined { model, train_score: train_score.unwrap_or(f64::NAN), test_score, unknown, known_score })
}
