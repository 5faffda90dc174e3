//! The directions job: slopes and their signs, then trees and rules, then sentences.

mod findings;
mod models;
mod options;
mod question;
mod signs;
mod wording;

use crate::crew::Crew;
use crate::slopes::{Census, Doubt, Estimates, Explanation, Method, auto, published};
use crate::table::{self, Table};
use crate::tree;
pub use findings::{Directions, DoubtCount, InputDirections, LeftOut, Model, RowExplanation, Rule};
pub use options::{DirectionOptions, ExplainOptions};
use question::Question;
use signs::Signs;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Tree(#[from] tree::Error),
    #[error(transparent)]
    Published(#[from] published::Error),
    #[error("No row has a value for \"{0}\". Choose another target.")]
    EmptyTarget(String),
    #[error(
        "\"{target}\" has only one class, \"{class}\", so nothing rises or falls. Choose another target."
    )]
    SingleClass { target: String, class: String },
    #[error("\"{target}\" has more than two classes. Choose the positive class from {known}.")]
    ManyClasses { target: String, known: String },
    #[error("\"{target}\" has no class \"{class}\". Choose the positive class from {known}.")]
    UnknownClass { target: String, class: String, known: String },
    #[error("A direction needs an input of numbers, and there is none. Add one.")]
    NoNumbers,
    #[error("\"{0}\" holds categories, which have no direction. Choose an input of numbers.")]
    ByCategory(String),
    #[error("\"{0}\" is not one of the inputs. Add it to them to find directions along it.")]
    NotAnInput(String),
    #[error("There is no row {row}: the table's {rows} rows are numbered from 0.")]
    NoSuchRow { row: usize, rows: usize },
}

/// Finds where the target rises, falls or stays steady with each input.
///
/// ```
/// use slopewise::directions::{self, DirectionOptions};
/// use slopewise::table::{Column, Table};
///
/// let x: Vec<f64> = (-50..50).map(|step| f64::from(step) + 0.5).collect();
/// let y = x.iter().map(|x| x * x).collect();
/// let table = Table::new(vec![Column::number("x", x), Column::number("y", y)])?;
/// let options = DirectionOptions { target: "y".into(), ..DirectionOptions::default() };
/// let found = slopewise::crew::run(1, async |crew| directions::find(crew, &table, &options).await)?;
/// assert_eq!(found.inputs[0].summary, "y falls with x where x ≤ 0, and rises where x > 0.");
/// # Ok::<(), directions::Error>(())
/// ```
pub async fn find(crew: Crew<'_>, table: &Table, options: &DirectionOptions) -> Result<Directions, Error> {
    if options.method == Method::Auto {
        return find_by_auto(crew, table, options).await;
    }
    let question = Question::new(crew, table, options).await?;
    let Question { cloud, by, .. } = &question;
    let estimates = published::estimate(crew, cloud, options.method, &options.tube, by).await?;
    let notes = wording::published_notes(options.method, cloud, &estimates);
    let signs = Signs::plain(cloud, estimates, options);
    Ok(conclude(crew, &question, options.method, signs, notes).await)
}

/// [`find`] by Auto, whatever method the options name. A program that calls only this links none of the
/// published methods.
pub async fn find_by_auto(
    crew: Crew<'_>,
    table: &Table,
    options: &DirectionOptions,
) -> Result<Directions, Error> {
    let question = Question::new(crew, table, options).await?;
    let mut found = auto::estimate(crew, &question.cloud, &question.by).await;
    let notes = std::mem::take(&mut found.notes);
    Ok(conclude(crew, &question, Method::Auto, Signs::weighed(found), notes).await)
}

/// Turns any method's signs into models and sentences.
async fn conclude(
    crew: Crew<'_>,
    question: &Question<'_>,
    method: Method,
    signs: Signs,
    notes: Vec<String>,
) -> Directions {
    let Question { cloud, by, subject, .. } = question;
    let (models, joint) = match question.tree {
        Some(options) => models::learn(crew, question, &signs, options).await,
        None => Default::default(),
    };

    let mut inputs = Vec::new();
    let mut models = models.into_iter();
    for (&input, estimates) in by.iter().zip(signs.estimates) {
        crew.breathe().await;
        let (model, rule_list) = models.next().unzip();
        let mut found = count_signs(&cloud.inputs[input].name, estimates);
        (found.model, found.rule_list) = (model, rule_list.unwrap_or_default());
        found.summary = wording::summary(subject, &found);
        inputs.push(found);
    }
    let without_target =
        LeftOut { rows: cloud.table_rows() - cloud.rows(), reason: Doubt::MissingTarget.reason().into() };
    Directions {
        subject: subject.phrase.clone(),
        method,
        rows_used: cloud.rows(),
        left_out: [without_target].into_iter().filter(|left_out| left_out.rows > 0).collect(),
        inputs,
        joint,
        notes,
    }
}

fn count_signs(input: &str, Estimates { slopes, marks }: Estimates) -> InputDirections {
    let census = Census::of(marks.iter().copied());
    let (counts, doubts) = (census.signs(), DoubtCount::among(&census));
    let (summary, model, rule_list) = Default::default();
    InputDirections { input: input.into(), slopes, marks, counts, doubts, summary, model, rule_list }
}

/// Shows how [`find`] gives one row its slope along one input.
pub async fn explain(
    crew: Crew<'_>,
    table: &Table,
    options: &ExplainOptions,
) -> Result<RowExplanation, Error> {
    let ExplainOptions { directions, input: name, row } = options;
    if *row >= table.rows() {
        return Err(Error::NoSuchRow { row: *row, rows: table.rows() });
    }
    let directions = DirectionOptions { by: Some(vec![name.clone()]), ..directions.clone() };
    let Question { cloud, by, subject, .. } = Question::new(crew, table, &directions).await?;
    let fit = match directions.method {
        _ if !cloud.has(*row) => Explanation::unknown(Doubt::MissingTarget),
        Method::Auto => auto::explain(crew, &cloud, by[0], *row).await,
        method => published::explain(crew, &cloud, method, &directions.tube, by[0], *row).await?,
    };
    let text = wording::explanation(&subject, name, directions.method, &fit);
    Ok(RowExplanation { fit, text })
}
