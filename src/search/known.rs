//! What a caller may know before a search: directions, ranges, starting formulas and terms.

use crate::formula::{Interval, Trend};
use crate::slopes::Sign;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What is known before the search, by column name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Knowledge {
    /// Every formula is proved to follow these over `ranges`, or else over the training rows' range.
    pub directions: BTreeMap<String, Direction>,
    /// The inputs whose directions were learned from data, and so hold only over the training rows' range.
    pub observed: Vec<String>,
    /// Lowest and highest value, where `None` is unbounded. Every formula is defined throughout the
    /// inputs' ranges, and stays within that of a numeric target. Ranges that reach beyond the data also
    /// say that formulas will be used there, so plain and tame ones are favored.
    pub ranges: BTreeMap<String, (Option<f64>, Option<f64>)>,
    /// Starting formulas. Each stays on the front until one that is no larger scores as well.
    pub formulas: Vec<String>,
    /// Building blocks, which are tried first and used as if they were inputs.
    pub terms: Vec<String>,
}

/// What a known formula is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Start,
    Term,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "starting formula",
            Self::Term => "term",
        }
    }
}

impl Knowledge {
    /// The starting formulas, then the terms.
    pub fn texts(&self) -> impl Iterator<Item = (&String, Role)> {
        let starts = self.formulas.iter().map(|text| (text, Role::Start));
        starts.chain(self.terms.iter().map(|text| (text, Role::Term)))
    }

    pub fn range(&self, column: &str) -> Option<Interval> {
        self.ranges.get(column).copied().map(Interval::between)
    }

    /// The first column whose range holds no number.
    pub fn backward_range(&self) -> Option<&str> {
        let backward = self.ranges.iter().find(|&(_, &range)| Interval::between(range).is_empty());
        backward.map(|(column, _)| column.as_str())
    }
}

/// A [`Sign`] that is known, and is written as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Sign", into = "Sign")]
pub enum Direction {
    /// The formula never falls as the input rises.
    Rises,
    Falls,
    /// The formula doesn't use the input.
    Steady,
}

impl Direction {
    /// What must be proved of a formula that uses the input. If it is steady, none may.
    pub fn trend(self) -> Option<Trend> {
        match self {
            Self::Rises => Some(Trend::NeverFalls),
            Self::Falls => Some(Trend::NeverRises),
            Self::Steady => None,
        }
    }
}

impl From<Direction> for Sign {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Rises => Self::Rises,
            Direction::Falls => Self::Falls,
            Direction::Steady => Self::Steady,
        }
    }
}

impl TryFrom<Sign> for Direction {
    type Error = &'static str;

    fn try_from(sign: Sign) -> Result<Self, Self::Error> {
        let known = [Self::Rises, Self::Falls, Self::Steady].into_iter().find(|&it| Sign::from(it) == sign);
        known.ok_or("an unknown direction binds nothing, so leave that input out of the directions")
    }
}
