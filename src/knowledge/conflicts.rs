//! Finds knowledge that contradicts the data or itself.
//!
//! Invariant: noise alone is no conflict. A direction is contradicted only by a leaf of its tree.

use super::domain::{range_text, verb};
use super::{Error, subset};
use crate::crew::Crew;
use crate::directions::{self, DirectionOptions};
use crate::formula::{Expr, Interval, Ranges};
use crate::search::{self, Direction, Findings, Goal, Knowledge, Role, Rows, SearchOptions};
use crate::table::{Column, Table, wording::counted};
use serde::{Deserialize, Serialize};

/// Directions are checked on at most this many rows: on request, and before every search.
const MOST_ROWS: usize = 10_000;
const MOST_ROWS_BEFORE_SEARCH: usize = 600;
const MOST_ROWS_LISTED: usize = 10_000;
/// How many boxes a proof may try.
const BOXES: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ConflictOptions {
    pub search: SearchOptions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub text: String,
    /// Rows that show it, up to 10,000. There are none if the knowledge contradicts itself.
    pub rows: Vec<usize>,
}

impl From<String> for Conflict {
    fn from(text: String) -> Self {
        Self { text, rows: Vec::new() }
    }
}

pub async fn conflicts(
    crew: Crew<'_>,
    table: &Table,
    options: &ConflictOptions,
) -> Result<Vec<Conflict>, Error> {
    let knowledge = &options.search.knowledge;
    let unbound = SearchOptions { knowledge: Knowledge::default(), ..options.search.clone() };
    let rows = Rows::new(table, &unbound, crew).await?;
    let mut found = misfits(table, knowledge);
    for (name, &range) in &knowledge.ranges {
        found.extend(against_range(table, name, range));
        crew.breathe().await;
    }
    found.extend(against_directions(crew, &rows, knowledge, MOST_ROWS).await);
    found.extend(derived_columns(&rows, knowledge));
    found.extend(against_formulas(crew, &rows, knowledge).await);
    Ok(found)
}

/// A search whose notes also say where the data contradict a known direction or the target's range.
pub async fn search(
    table: &Table,
    options: &SearchOptions,
    crew: Crew<'_>,
    show: &dyn Fn(&Findings),
) -> Result<Findings, search::Error> {
    let (knowledge, mut found) = (&options.knowledge, Vec::new());
    found.extend(
        knowledge.ranges.get(&options.target).and_then(|&range| against_range(table, &options.target, range)),
    );
    let unbound = SearchOptions { knowledge: Knowledge::default(), ..options.clone() };
    // If there is a reason to refuse, the search will give it.
    if !knowledge.directions.is_empty()
        && let Ok(rows) = Rows::new(table, &unbound, crew).await
    {
        found.extend(against_directions(crew, &rows, knowledge, MOST_ROWS_BEFORE_SEARCH).await);
    }
    let noted = |mut findings: Findings| {
        findings.notes.extend(found.iter().map(|conflict| conflict.text.clone()));
        findings
    };
    search::find_formulas(table, options, crew, &|so_far| show(&noted(so_far.clone()))).await.map(noted)
}

/// Knowledge that the table's columns can't carry.
fn misfits(table: &Table, knowledge: &Knowledge) -> Vec<Conflict> {
    let trends = knowledge.directions.iter().filter(|&(_, &direction)| direction != Direction::Steady);
    let mut texts = Vec::new();
    for name in knowledge.directions.keys().chain(knowledge.ranges.keys()) {
        let needs_numbers =
            knowledge.ranges.contains_key(name) || trends.clone().any(|(other, _)| other == name);
        let fault = match table.column(name) {
            Err(cause) => Some(cause.to_string()),
            Ok(column) if needs_numbers && column.numbers().is_none() => {
                Some(search::Error::KnowledgeOfCategory(name.clone()).to_string())
            }
            Ok(_) => None,
        };
        super::add_new(&mut texts, fault);
    }
    texts.into_iter().map(Conflict::from).collect()
}

fn against_range(table: &Table, name: &str, range: (Option<f64>, Option<f64>)) -> Option<Conflict> {
    let allowed = Interval::between(range);
    if allowed.is_empty() {
        return Some(search::Error::BackwardRange(name.into()).to_string().into());
    }
    let values = table.column(name).ok()?.numbers()?;
    let outside = |&row: &usize| values[row].is_finite() && !allowed.contains(values[row]);
    let mut rows: Vec<_> = (0..values.len()).filter(outside).collect();
    let (example, count) = (crate::formula::number_text(values[*rows.first()?]), counted(rows.len(), "row"));
    rows.truncate(MOST_ROWS_LISTED);
    let range = range_text(range);
    let text = format!("\"{name}\" is known to be {range}, but it isn't in {count}. One has {example}.");
    Some(Conflict { text, rows })
}

async fn against_directions(
    crew: Crew<'_>,
    rows: &Rows<'_>,
    knowledge: &Knowledge,
    most: usize,
) -> Vec<Conflict> {
    let numeric = rows.inputs.iter().filter(|column| column.numbers().is_some());
    let by: Vec<_> = numeric
        .map(|column| column.name.clone())
        .filter(|name| knowledge.directions.contains_key(name))
        .collect();
    if by.is_empty() {
        return Vec::new();
    }
    // A direction says nothing about rows beyond the known ranges.
    let mut within = rows.train.clone();
    for (name, &range) in &knowledge.ranges {
        if let Some(values) = rows.table.column(name).ok().and_then(|column| column.numbers()) {
            within.retain(|&row| Interval::between(range).contains(values[row as usize]));
        }
        crew.breathe().await;
    }
    let chosen = subset::spread(&within, most);
    let (table, asked) = subset::for_directions(crew, rows, &chosen, &DirectionOptions::default()).await;
    // Rows that have no directions, such as those of three classes at once, contradict nothing.
    let Ok(found) = directions::find(crew, &table, &DirectionOptions { by: Some(by), ..asked }).await else {
        return Vec::new();
    };
    let conflict = |input: &directions::InputDirections| {
        let (name, model) = (&input.input, input.model.as_ref()?);
        let known = knowledge.directions[name];
        let opposes =
            |sign| Direction::try_from(sign).is_ok_and(|found| found != known && found != Direction::Steady);
        let rule = model.rules.iter().filter(|rule| opposes(rule.sign())).max_by_key(|rule| rule.rows)?;
        let text = format!(
            "The data contradict the knowledge that {} {} with \"{name}\". {}",
            found.subject,
            verb(known),
            rule.text
        );
        let rows = chosen.iter().zip(&input.marks).filter(|(_, mark)| opposes(mark.sign()));
        Some(Conflict { text, rows: rows.map(|(&row, _)| row).collect() })
    };
    found.inputs.iter().filter_map(conflict).collect()
}

/// Columns whose names are formulas in an input that has a direction.
fn derived_columns(rows: &Rows, knowledge: &Knowledge) -> Vec<Conflict> {
    let conflict = |column: &&Column| {
        let name = &column.name;
        let term = Expr::parse_for(name, rows.table).ok().filter(|term| term.size() > 1)?;
        let source = knowledge.directions.keys().find(|source| term.uses(source))?;
        (knowledge.directions.get(name) != Some(&Direction::Steady)).then(|| {
            format!(
                "The column \"{name}\" is made from \"{source}\", so formulas can get around the direction of \
                 \"{source}\". Use it as a term, not as an input."
            )
        })
    };
    rows.inputs.iter().filter_map(conflict).map(Conflict::from).collect()
}

/// Starting formulas and terms that don't agree with the directions and ranges.
async fn against_formulas(crew: Crew<'_>, rows: &Rows<'_>, knowledge: &Knowledge) -> Vec<Conflict> {
    let mut observed = Ranges::new();
    for column in &rows.inputs {
        observed.extend(column.numbers().map(|values| (column.name.clone(), rows.range_of(values))));
        crew.breathe().await;
    }
    let mut stated = observed.clone();
    stated.extend(knowledge.ranges.iter().map(|(name, &range)| (name.clone(), Interval::between(range))));
    stated.retain(|_, range| !range.is_empty());

    let (judge, mut found) = (Judge { rows, knowledge, observed, stated }, Vec::new());
    for (text, role) in knowledge.texts() {
        let fault = match Expr::parse_for(text, rows.table) {
            Ok(expr) => judge.fault(&expr, role),
            Err(cause) => Some(format!("can't be used. {cause}")),
        };
        found.extend(fault.map(|fault| format!("The {} {text} {fault}", role.name()).into()));
        crew.breathe().await;
    }
    found
}

struct Judge<'a> {
    rows: &'a Rows<'a>,
    knowledge: &'a Knowledge,
    /// The training rows' ranges, and the same with the known ones in their place.
    observed: Ranges,
    stated: Ranges,
}

impl Judge<'_> {
    /// The end of a sentence that starts with the formula.
    fn fault(&self, expr: &Expr, role: Role) -> Option<String> {
        let Self { rows, knowledge, observed, stated } = self;
        let (target, is_start) = (&rows.target.name, role == Role::Start);
        if expr.uses(target) {
            return Some(format!("uses \"{target}\", which is the target."));
        }
        if knowledge.ranges.keys().any(|name| expr.uses(name)) && !expr.proves_defined(stated, BOXES) {
            return Some("may be undefined or infinite within the known ranges.".into());
        }
        let bounds = stated.get(target).filter(|_| is_start && rows.goals[0] == Goal::Number);
        if bounds.is_some_and(|&bounds| !expr.proves_within(bounds, stated, BOXES)) {
            return Some(format!("may leave the known range of \"{target}\"."));
        }
        knowledge.directions.iter().filter(|(name, _)| expr.uses(name)).find_map(|(name, &direction)| {
            let Some(trend) = direction.trend() else {
                return Some(format!("uses \"{name}\", which is known to have no effect."));
            };
            let ranges = if knowledge.observed.contains(name) { observed } else { stated };
            (is_start && !expr.proves_trend(name, trend, ranges, BOXES)).then(|| {
                format!("contradicts, or can't be proved to follow, \"{} with {name}\".", verb(direction))
            })
        })
    }
}
