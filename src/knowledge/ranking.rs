//! Counts the terms and inputs that recur across fronts: the paper's meta-variables.
//!
//! Invariant: terms are told apart by their values, so two spellings of one term, or the same term with
//! slightly different constants, count as one.

use super::{Error, parts, subset};
use crate::crew::Crew;
use crate::formula::{Expr, Node, parse};
use crate::table::{Column, Table};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const LARGEST_TERM: usize = 24;
const MOST_LISTED: usize = 30;
/// Terms are compared on this many rows.
const ROWS: usize = 128;
/// Two terms are one if 1 − |correlation| is below the first, or below the second when only their
/// constants differ.
const SAME: [f64; 2] = [1e-6, 2e-3];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RankOptions {
    pub fronts: Vec<Front>,
}

/// The formulas of one run, by rising size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Front {
    pub formulas: Vec<String>,
    pub suggested: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub fronts: usize,
    pub formulas: usize,
    /// The most recurrent first.
    pub terms: Vec<Recurrence>,
    pub inputs: Vec<Recurrence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recurrence {
    /// A term as a formula, or an input's name.
    pub text: String,
    pub size: usize,
    /// How many fronts have it, and how many of their suggested formulas.
    pub fronts: usize,
    pub suggested: usize,
    /// How many formulas have it, on all the fronts.
    pub formulas: usize,
}

/// Which formulas have something: a flag for each, front after front.
type Places = Vec<bool>;

struct Term {
    expr: Expr,
    places: Places,
    /// Its values, less their mean, scaled to length 1.
    profile: Vec<f64>,
}

impl RankOptions {
    /// Terms that the table can't compute are left out, so the fronts may come from other tables.
    pub async fn rank(&self, crew: Crew<'_>, table: &Table) -> Result<Ranking, Error> {
        let rows: Vec<_> = (0..table.rows() as u32).collect();
        self.rank_on(crew, &table.columns().iter().collect::<Vec<_>>(), &rows).await
    }

    pub(super) async fn rank_on(
        &self,
        crew: Crew<'_>,
        columns: &[&Column],
        rows: &[u32],
    ) -> Result<Ranking, Error> {
        let table = subset::take(crew, columns, &subset::spread(rows, ROWS)).await;
        let formulas: Vec<_> = self.fronts.iter().flat_map(|front| &front.formulas).collect();
        let (mut spellings, mut inputs) = (Vec::new(), Vec::new());
        for (place, text) in formulas.iter().enumerate() {
            let (expr, mut terms) = (parse(text)?, Vec::new());
            for input in expr.inputs() {
                places_of(&mut inputs, input.column.to_string(), formulas.len())[place] = true;
            }
            parts::terms(&expr, &mut terms);
            for term in terms.iter().filter(|term| term.size() <= LARGEST_TERM) {
                places_of(&mut spellings, term.to_string(), formulas.len())[place] = true;
            }
            crew.breathe().await;
        }

        // The first spelling of a term stands for the others, so the inputs and the best come first.
        let mut queue = Vec::new();
        for (text, places) in spellings {
            let expr = parse(&text)?;
            let Recurrence { size, suggested, formulas, .. } = self.count(text, expr.size(), &places);
            if let Some(profile) = profile(&expr, &table) {
                let key = (size > 1, suggested == 0, size, Reverse(formulas));
                queue.insert(
                    queue.partition_point(|(other, _)| *other <= key),
                    (key, Term { expr, places, profile }),
                );
            }
            crew.breathe().await;
        }
        let mut terms: Vec<Term> = Vec::new();
        for (_, term) in queue {
            match terms.iter_mut().find(|known| known.is(&term)) {
                Some(known) => {
                    known.places.iter_mut().zip(term.places).for_each(|(known, new)| *known |= new)
                }
                None => terms.push(term),
            }
            crew.breathe().await;
        }

        let mut ranking =
            Ranking { fronts: self.fronts.len(), formulas: formulas.len(), ..Ranking::default() };
        for Term { expr, places, .. } in terms.iter().filter(|term| term.expr.size() > 1) {
            rank_in(&mut ranking.terms, self.count(expr.to_string(), expr.size(), places));
            ranking.terms.truncate(MOST_LISTED);
        }
        inputs
            .into_iter()
            .for_each(|(name, places)| rank_in(&mut ranking.inputs, self.count(name, 1, &places)));
        Ok(ranking)
    }

    fn count(&self, text: String, size: usize, mut places: &[bool]) -> Recurrence {
        let mut count = Recurrence { text, size, ..Recurrence::default() };
        for front in &self.fronts {
            let on_front;
            (on_front, places) = places.split_at(front.formulas.len());
            count.fronts += usize::from(on_front.contains(&true));
            count.suggested += usize::from(on_front.get(front.suggested) == Some(&true));
            count.formulas += on_front.iter().filter(|&&has| has).count();
        }
        count
    }
}

/// Looks a text up in a sorted list, and adds it if it is new.
fn places_of(list: &mut Vec<(String, Places)>, text: String, formulas: usize) -> &mut Places {
    let at = list.binary_search_by(|(other, _)| other.cmp(&text)).unwrap_or_else(|at| {
        list.insert(at, (text, vec![false; formulas]));
        at
    });
    &mut list[at].1
}

/// Every front has the same crude small formulas and its own overfitted large ones, so the suggested
/// formulas count most. Of equals, the one that accounts for the most nodes comes first.
fn rank_in(ranked: &mut Vec<Recurrence>, new: Recurrence) {
    let merit = |it: &Recurrence| (2 * it.suggested + it.fronts, it.formulas * it.size);
    ranked.insert(ranked.partition_point(|other| merit(other) >= merit(&new)), new);
}

/// Nothing, if the term is constant or isn't computable on most rows.
fn profile(expr: &Expr, table: &Table) -> Option<Vec<f64>> {
    let mut values = expr.evaluate(table).ok()?;
    let finite: Vec<_> = values.iter().copied().filter(|value| value.is_finite()).collect();
    let mean = finite.iter().sum::<f64>() / finite.len() as f64;
    values.iter_mut().for_each(|value| *value = if value.is_finite() { *value - mean } else { 0.0 });
    let length = values.iter().map(|value| value * value).sum::<f64>().sqrt();
    values.iter_mut().for_each(|value| *value /= length);
    (2 * finite.len() > values.len() && length > 1e-12 * mean.abs() && length.is_finite()).then_some(values)
}

impl Term {
    fn is(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.expr.nodes(), other.expr.nodes());
        let alike =
            |pair: (&Node, &Node)| matches!(pair, (Node::Constant(_), Node::Constant(_))) || pair.0 == pair.1;
        let same_form = mine.len() == theirs.len() && mine.iter().zip(theirs).all(alike);
        // Half the squared distance between two profiles is 1 − their correlation.
        [1.0, -1.0].into_iter().any(|sign| {
            let mut distance = 0.0;
            self.profile.iter().zip(&other.profile).all(|(a, b)| {
                distance += (a - sign * b) * (a - sign * b) / 2.0;
                distance < SAME[usize::from(same_form)]
            })
        })
    }
}
