//! Scores a formula that the user typed, and refits its constants.

use super::finish::refit;
use super::rows::Rows;
use super::setup::Setup;
use super::tree::Grammar;
use super::{Error, Knowledge, LARGEST_SIZE, Member, SearchOptions};
use crate::{crew::Crew, formula::Expr, table::Table};
use serde::{Deserialize, Serialize};

/// Asks how a typed formula does on the rows and by the measure of a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreOptions {
    pub formula: String,
    /// Whether to fit the formula's constants to the training rows first.
    #[serde(default)]
    pub refit: bool,
    pub search: SearchOptions,
}

/// Scores a formula exactly as the members of a front are scored. Refitting never lowers the training score.
pub async fn score_formula(table: &Table, options: &ScoreOptions, crew: Crew<'_>) -> Result<Member, Error> {
    let (search, expr) = (&options.search, Expr::parse_for(&options.formula, table)?);
    let mut rows = Rows::new(table, search, crew).await?;
    if expr.uses(&search.target) {
        return Err(Error::UsesTarget(search.target.clone()));
    }
    let (grammar, goal) = (Grammar { allowed: [true; _], ..search.check()? }, rows.goals[0].clone());
    let typed = rows.member(&goal, &expr, grammar.cost_of(&expr), crew).await;
    if !options.refit {
        return Ok(typed);
    }
    if expr.size() > LARGEST_SIZE {
        return Err(Error::TooLongToRefit(expr.size()));
    }
    // The fit needs the formula's own columns, whether or not they are the search's inputs.
    let all_train = rows.train.clone();
    let used: Vec<_> = table.columns().iter().filter(|column| expr.uses(&column.name)).collect();
    if !used.is_empty() {
        rows.train.retain(|&row| used.iter().all(|column| !column.is_missing(row as usize)));
        rows.inputs = used;
    }
    rows.check_enough()?;
    let unbound = SearchOptions { knowledge: Knowledge::default(), max_size: usize::MAX, ..search.clone() };
    let setup = Setup::new(&rows, &unbound, grammar, crew).await?;
    let Some(fitted) = refit(&expr, &setup.rules, &setup.sample(&rows, &goal).0) else { return Ok(typed) };
    rows.train = all_train;
    let fitted = rows.member(&goal, &fitted, setup.rules.grammar.cost_of(&fitted), crew).await;
    Ok(if fitted.train_score >= typed.train_score { fitted } else { typed })
}
