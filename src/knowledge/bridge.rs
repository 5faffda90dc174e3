//! Turns directions into constraints on a search.
//!
//! Invariant: directions are found afresh on the training rows. One becomes a constraint only if its tree
//! is a single leaf with a known sign, and it binds only over the range of those rows.

use super::{Error, domain::verb, is_used, subset};
use crate::crew::Crew;
use crate::directions::{self, DirectionOptions};
use crate::search::{Direction, Knowledge, Rows, SearchOptions};
use crate::slopes::Sign;
use crate::table::Table;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LearnOptions {
    /// The search to be constrained. It decides the target, the inputs, the class and the training rows.
    pub search: SearchOptions,
    /// The method and the trees' settings.
    pub directions: DirectionOptions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    /// The search's knowledge, with these directions in place of any that were learned before.
    pub knowledge: Knowledge,
    /// The class that the directions are about.
    pub positive: Option<String>,
    /// How many training rows they were learned from.
    pub rows: usize,
    /// A sentence for each numeric input: what became of it, and why.
    pub notes: Vec<String>,
}

pub async fn learn(crew: Crew<'_>, table: &Table, options: &LearnOptions) -> Result<Learned, Error> {
    let mut search = options.search.clone();
    for column in std::mem::take(&mut search.knowledge.observed) {
        search.knowledge.directions.remove(&column);
    }
    let rows = Rows::new(table, &search, crew).await?;
    let chosen = subset::spread(&rows.train, usize::MAX);
    let (training, asked) = subset::for_directions(crew, &rows, &chosen, &options.directions).await;
    let found = directions::find(crew, &training, &asked).await?;

    let mut knowledge = search.knowledge;
    let steady = found.inputs.iter().filter(|input| input.overall() == Some(Sign::Steady)).count();
    let mut notes = Vec::new();
    for input in &found.inputs {
        let name = &input.input;
        let overall = input.overall().and_then(|sign| Direction::try_from(sign).ok());
        let outcome = match (overall, knowledge.directions.get(name)) {
            (_, Some(&stated)) => format!("The stated direction stays: it {}.", verb(stated)),
            (None, _) => "No one direction holds everywhere, so formulas are left free.".into(),
            (Some(Direction::Steady), _) if steady == rows.inputs.len() => {
                "It is kept, as the search would have no input left.".into()
            }
            (Some(Direction::Steady), _) if is_used(&knowledge, name) => {
                "It is kept, as a known formula or term uses it.".into()
            }
            (Some(direction), None) => {
                knowledge.directions.insert(name.clone(), direction);
                knowledge.observed.push(name.clone());
                match direction {
                    Direction::Steady => "The input is dropped.".into(),
                    _ => "So must every formula, over the observed range.".into(),
                }
            }
        };
        notes.push(format!("{} {outcome}", input.summary));
    }
    Ok(Learned { knowledge, positive: asked.positive, rows: chosen.len(), notes })
}
