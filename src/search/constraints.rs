//! Proves that a formula follows the known directions, and is defined and in bounds over the known ranges.
//!
//! Invariant: a formula that can't be proved to agree is refused, even if it does agree.

use super::rows::{Goal, Rows};
use super::{Error, Knowledge};
use crate::formula::{Expr, Interval, Ranges, Trend};

/// How many boxes a proof may try.
const BOXES: usize = 24;

/// In the user's units.
pub struct Constraints {
    /// The training rows' ranges, and the same with the known ones in their place.
    observed: Ranges,
    stated: Ranges,
    trends: Vec<Demand>,
    /// The target's known range.
    bounds: Option<Interval>,
}

struct Demand {
    column: String,
    trend: Trend,
    /// Whether it holds only over the observed ranges.
    learned: bool,
}

impl Constraints {
    /// Nothing, if the knowledge demands nothing. `observed` has the range of each input.
    pub fn new(rows: &Rows, knowledge: &Knowledge, observed: Ranges) -> Result<Option<Self>, Error> {
        let mut trends = Vec::new();
        for (column, direction) in &knowledge.directions {
            rows.table.column(column)?;
            let learned = knowledge.observed.contains(column);
            trends.extend(direction.trend().map(|trend| Demand { column: column.clone(), trend, learned }));
        }
        for column in trends.iter().map(|demand| &demand.column).chain(knowledge.ranges.keys()) {
            rows.table.column(column)?.numbers().ok_or_else(|| Error::KnowledgeOfCategory(column.clone()))?;
        }
        if trends.is_empty() && knowledge.ranges.is_empty() {
            return Ok(None);
        }
        let mut stated = observed.clone();
        for (column, range) in &mut stated {
            *range = knowledge.range(column).unwrap_or(*range);
        }
        let bounds = knowledge.range(&rows.target.name).filter(|_| rows.goals[0] == Goal::Number);
        // Every front grows from the constant that is the mean.
        if bounds.is_some_and(|bounds| !bounds.contains(rows.mean(&Goal::Number))) {
            return Err(Error::TargetOutOfRange(rows.target.name.clone()));
        }
        Ok(Some(Self { observed, stated, trends, bounds }))
    }

    /// A sentence for each input whose training rows leave its known range.
    pub fn contradictions(&self) -> impl Iterator<Item = String> {
        let beyond = self.observed.iter().filter(|&(column, seen)| seen.within(self.stated[column]) != *seen);
        beyond.map(|(column, Interval { low, high, .. })| {
            format!(
                "The data contradict the known range of \"{column}\": its values run from {low} to {high}."
            )
        })
    }

    pub fn permit(&self, expr: &Expr) -> bool {
        expr.proves_defined(&self.stated, BOXES)
            && self.broken_trend(expr).is_none()
            && self.is_in_bounds(expr)
    }

    /// The first column whose known direction the formula isn't proved to follow.
    pub fn broken_trend(&self, expr: &Expr) -> Option<&str> {
        let is_broken = |Demand { column, trend, learned }: &&Demand| {
            let ranges = if *learned { &self.observed } else { &self.stated };
            expr.uses(column) && !expr.proves_trend(column, *trend, ranges, BOXES)
        };
        self.trends.iter().find(is_broken).map(|demand| demand.column.as_str())
    }

    /// For a formula that follows the trends, and so has its extremes at the ends of their ranges.
    fn is_in_bounds(&self, expr: &Expr) -> bool {
        let Some(bounds) = self.bounds else { return true };
        let sides = [Interval::new(bounds.low, f64::INFINITY), Interval::new(f64::NEG_INFINITY, bounds.high)];
        sides.into_iter().zip([Trend::NeverRises, Trend::NeverFalls]).all(|(side, extreme_at_high_end)| {
            let mut ranges = self.stated.clone();
            for Demand { column, trend, .. } in self.trends.iter().filter(|demand| !demand.learned) {
                let Some(range) = ranges.get_mut(column) else { continue };
                let end = if *trend == extreme_at_high_end { range.high } else { range.low };
                *range = if end.is_finite() { Interval::point(end) } else { *range };
            }
            side == Interval::ALL || expr.proves_within(side, &ranges, BOXES)
        })
    }
}
