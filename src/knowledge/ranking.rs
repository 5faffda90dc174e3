//! Counts the terms and inputs that recur across fronts: the paper's meta-variables.
//!
//! Invariant: terms are told apart by their values, so two spellings of one term, or the same term with
//! slightly different constants, count as one.

use super::{Error, parts, subset};
use crate::crew::Crew;
use crate::formula::{Expr, Node, parse};
use crate::table::{Column, Table};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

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

/// Formulas, by their front and their place on it.
type Places = BTreeSet<(usize, usize)>;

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
        let mut spellings: BTreeMap<String, (Expr, Places)> = BTreeMap::new();
        let mut inputs: BTreeMap<String, Places> = BTreeMap::new();
        for (run, front) in self.fronts.iter().enumerate() {
            for (member, text) in front.formulas.iter().enumerate() {
                let (expr, mut terms) = (parse(text)?, Vec::new());
                for input in expr.inputs() {
                    inputs.entry(input.column.to_string()).or_default().insert((run, member));
                }
                parts::terms(&expr, &mut terms);
                for term in terms.into_iter().filter(|term| term.size() <= LARGEST_TERM) {
                    spellings
                        .entry(term.to_string())
                        .or_insert((term, Places::new()))
                        .1
                        .insert((run, member));
                }
                crew.breathe().await;
            }
        }

        // The first spelling of a term stands for the others, so the inputs and the best come first.
        let mut spellings: Vec<_> = spellings.into_values().collect();
        spellings.sort_by_cached_key(|(expr, places)| {
            (expr.size() > 1, self.suggested(places) == 0, expr.size(), usize::MAX - places.len())
        });
        let mut terms: Vec<Term> = Vec::new();
        for (expr, places) in spellings {
            let Some(profile) = profile(&expr, &table) else { continue };
            let term = Term { expr, places, profile };
            match terms.iter_mut().find(|known| known.is(&term)) {
                Some(known) => known.places.extend(term.places),
                None => terms.push(term),
            }
            crew.breathe().await;
        }

        let terms = terms.iter().filter(|term| term.expr.size() > 1);
        let mut terms = ranked(
            terms.map(|term| self.count(term.expr.to_string(), term.expr.size(), &term.places)).collect(),
        );
        terms.truncate(MOST_LISTED);
        Ok(Ranking {
            fronts: self.fronts.len(),
            formulas: self.fronts.iter().map(|front| front.formulas.len()).sum(),
            terms,
            inputs: ranked(inputs.into_iter().map(|(name, places)| self.count(name, 1, &places)).collect()),
        })
    }

    fn suggested(&self, places: &Places) -> usize {
        places.iter().filter(|&&(run, member)| self.fronts[run].suggested == member).count()
    }

    fn count(&self, text: String, size: usize, places: &Places) -> Recurrence {
        let fronts = places.iter().map(|&(run, _)| run).collect::<BTreeSet<_>>().len();
        Recurrence { text, size, fronts, suggested: self.suggested(places), formulas: places.len() }
    }
}

/// Every front has the same crude small formulas and its own overfitted large ones, so the suggested
/// formulas count most. Of equals, the one that accounts for the most nodes comes first.
fn ranked(mut all: Vec<Recurrence>) -> Vec<Recurrence> {
    all.sort_by_key(|it| std::cmp::Reverse((2 * it.suggested + it.fronts, it.formulas * it.size)));
    all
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
