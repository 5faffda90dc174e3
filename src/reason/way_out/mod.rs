//! Finds the smallest change to a row's inputs that flips its class.
//!
//! A change is measured as a straight line, with each input in its standard deviations.
//!
//! Invariant: the change as reported, rounding included, does flip the class, stays inside the ranges
//! and leaves the fixed inputs alone.

mod seeker;

use super::{Cell, Error, Subject, subject::side_of, wording::listed};
use crate::{crew::Crew, formula::number_text, table::Table};
use seeker::Seeker;
use serde::{Deserialize, Serialize};

/// This many of the table's rows are tried as a way out, since a ray may miss a small region that they are in.
const TRIED_ROWS: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WayOutOptions {
    pub subject: Subject,
    /// From 0.
    pub row: usize,
    /// Inputs that may not change.
    #[serde(default)]
    pub fixed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WayOut {
    /// The row's class.
    pub from: String,
    pub to: String,
    /// Empty if there is no way out.
    pub changes: Vec<Change>,
    /// In standard deviations, where a change of label counts as two.
    pub distance: Option<f64>,
    /// Whether it is proved that no change is smaller by more than 1%, or that there is no way out.
    pub proved: bool,
    pub text: String,
    /// The ranges that were searched, as a sentence.
    pub scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub column: String,
    pub from: Cell,
    pub to: Cell,
}

pub async fn way_out(crew: Crew<'_>, table: &Table, options: &WayOutOptions) -> Result<WayOut, Error> {
    let study = options.subject.check(table, crew).await?;
    for name in &options.fixed {
        table.index_of(name)?;
    }
    if options.row >= table.rows() {
        return Err(Error::NoSuchRow { row: options.row, rows: table.rows() });
    }
    let start = study.space.point(table, options.row);
    let side = side_of(study.function.at(&start))
        .filter(|_| start.iter().all(|x| x.is_finite()))
        .ok_or(Error::NoClass)?;
    let mut seeker = Seeker::new(&study, &start, !side, &options.fixed, crew);
    let (found, proved) = seeker.seek(study.space.points(table, TRIED_ROWS)).await;

    let distance = found.as_ref().map(|end| seeker.distance(end));
    let moves =
        study.space.axes.iter().zip(&start).zip(found.iter().flatten()).filter(|((_, from), to)| from != to);
    let changes: Vec<_> = moves
        .map(|((axis, from), to)| Change {
            column: axis.name.clone(),
            from: axis.cell(*from),
            to: axis.cell(*to),
        })
        .collect();
    // Shortening the new value any further could undo the flip.
    let in_full =
        |cell: &Cell| if let Cell::Number(value) = cell { number_text(*value) } else { cell.to_string() };
    let moved =
        |change: &Change| format!("{} at {} instead of {}", change.column, in_full(&change.to), change.from);
    let moved: Vec<_> = changes.iter().map(moved).collect();
    let (now, then) = (study.sides.clause(side), study.sides.name(!side));
    let limits = if options.fixed.is_empty() { "" } else { " that leaves the fixed inputs alone" };
    let outcome = match (moved.is_empty(), proved) {
        (false, _) => format!(". It would be {then} with {}", listed(&moved)),
        (true, true) => format!(", and no change within the ranges{limits} makes it {then}"),
        (true, false) => format!(". No change within the ranges{limits} was found to make it {then}"),
    };
    let text = format!("By this model, {now} for this row{outcome}.");
    let scope = study.space.scope(|axis| axis.range);
    Ok(WayOut { from: study.sides.name(side), to: then, changes, distance, proved, text, scope })
}
