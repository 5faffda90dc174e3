//! What every question starts from: a formula, what its two sides are called, and the inputs' ranges.

use super::{
    Error,
    function::Function,
    space::{Cell, Space, typical},
    wording::figure,
};
use crate::formula::Expr;
use crate::table::{Table, Values, wording::quoted};
use crate::{crew::Crew, search::SearchOptions};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    pub formula: String,
    /// The column that names the classes. Without it they are "positive" and "negative".
    pub target: Option<String>,
    /// The class where the formula is above zero. Default: the second of two.
    pub positive: Option<String>,
    /// For a numeric target, the value that divides high from low. Default: the target's median.
    pub level: Option<f64>,
    /// Lowest and highest value, where `None` is unbounded. Default: a column's range in the table.
    pub ranges: BTreeMap<String, (Option<f64>, Option<f64>)>,
    /// Where inputs stay while others vary. Default: the median, or the commonest label.
    pub held: BTreeMap<String, Cell>,
}

impl Subject {
    /// A formula under the target and known ranges of a search.
    pub fn new(formula: &str, search: &SearchOptions) -> Self {
        Self {
            formula: formula.into(),
            target: Some(search.target.clone()),
            positive: search.positive.clone(),
            ranges: search.knowledge.ranges.clone(),
            ..Self::default()
        }
    }

    pub(super) async fn check(&self, table: &Table, crew: Crew<'_>) -> Result<Study, Error> {
        let formula = Expr::parse_for(&self.formula, table)?;
        let space = Space::new(table, &formula, self, crew).await?;
        let (level, sides) = self.sides(table)?;
        let margin = if level == 0.0 { formula } else { formula - Expr::constant(level) };
        Ok(Study { function: space.function(margin), space, sides })
    }

    fn sides(&self, table: &Table) -> Result<(f64, Sides), Error> {
        let target = self.target.as_ref().map(|target| table.column(target)).transpose()?;
        let classes = |negative: &str, positive: &str| {
            Ok((0.0, Sides { noun: "the class", names: [negative.into(), positive.into()] }))
        };
        let cut = |level: f64| {
            let names = ["at most", "above"].map(|side| format!("{side} {}", figure(level)));
            level.is_finite().then_some((level, Sides { noun: "the formula", names })).ok_or(Error::BadLevel)
        };
        match (target.map(|target| (target, &target.values)), self.positive.as_deref(), self.level) {
            (Some((target, Values::Category { labels, .. })), positive, _) => {
                let counted = labels.iter().zip(target.label_counts()).filter(|(_, rows)| *rows > 0);
                let present: Vec<_> = counted.map(|(label, _)| label.as_str()).collect();
                match (&present[..], positive) {
                    (&[first, second], None) => classes(first, second),
                    (&[first, second], Some(positive)) if positive == first => classes(second, first),
                    (&[first, second], Some(positive)) if positive == second => classes(first, second),
                    (_, Some(positive)) if present.contains(&positive) => {
                        classes(&format!("not {positive}"), positive)
                    }
                    _ => Err(Error::WhichClass { column: target.name.clone(), known: quoted(present, 12) }),
                }
            }
            (_, Some(positive), _) => classes(&format!("not {positive}"), positive),
            (_, None, Some(level)) => cut(level),
            (Some((_, Values::Number(values))), None, None) => cut(typical(values).0),
            (None, None, None) => classes("negative", "positive"),
        }
    }
}

/// A checked [`Subject`].
pub(super) struct Study {
    /// The formula less its level, so that the sides meet at zero.
    pub function: Function,
    pub space: Space,
    pub sides: Sides,
}

pub(super) struct Sides {
    noun: &'static str,
    names: [String; 2],
}

impl Sides {
    /// "died", or "above 20".
    pub fn name(&self, positive: bool) -> String {
        self.names[usize::from(positive)].clone()
    }

    /// "the class is died", or "the formula is above 20".
    pub fn clause(&self, positive: bool) -> String {
        format!("{} is {}", self.noun, self.name(positive))
    }
}

/// Whether a value is on the positive side, unless it is NaN.
pub(super) fn side_of(value: f64) -> Option<bool> {
    (!value.is_nan()).then_some(value > 0.0)
}
