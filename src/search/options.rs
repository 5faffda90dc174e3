//! What a caller may ask of a search.

use super::{Error, Knowledge, tree::Grammar};
use crate::formula::Op;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const DEFAULT_OPERATORS: [&str; 10] = ["+", "-", "*", "/", "sin", "cos", "exp", "log", "sqrt", "square"];
/// The budget of a search that states none.
pub const DEFAULT_SECONDS: f64 = 3.0;
/// The most that [`SearchOptions::max_size`] may be.
pub const LARGEST_SIZE: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SearchOptions {
    pub target: String,
    /// Default: every other usable column.
    pub inputs: Option<Vec<String>>,
    /// The class where f > 0, against the rest. Default: the second of two, or each of many in turn.
    pub positive: Option<String>,
    pub operators: Vec<String>,
    /// What an operator adds to a formula's cost, by name, where that isn't 1.
    pub costs: BTreeMap<String, usize>,
    /// The largest cost of a formula, which is its size unless `costs` are set.
    pub max_size: usize,
    /// The search ends at `seconds` or `evaluations`, whichever comes first.
    pub seconds: Option<f64>,
    pub evaluations: Option<u64>,
    /// Ends the search once the suggested formula has this training score.
    pub stop_at: Option<f64>,
    pub seed: u64,
    /// The share of the rows that is kept for testing.
    pub holdout: f64,
    /// How classes are scored. Numbers are always scored by R².
    pub metric: Metric,
    pub knowledge: Knowledge,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            target: String::new(),
            inputs: None,
            positive: None,
            operators: DEFAULT_OPERATORS.map(String::from).into(),
            costs: BTreeMap::new(),
            max_size: 64,
            seconds: None,
            evaluations: None,
            stop_at: None,
            seed: 1,
            holdout: 0.25,
            metric: Metric::Accuracy,
            knowledge: Knowledge::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Metric {
    #[default]
    Accuracy,
    /// The mean of the classes' shares of right answers, so that a rare class counts as much as a common one.
    BalancedAccuracy,
    R2,
}

impl SearchOptions {
    /// Refuses options that no table could make sense of, and returns the operators in use.
    pub(super) fn check(&self) -> Result<Grammar, Error> {
        let demand = |holds: bool, option: &str, wanted, value: &dyn ToString| match holds {
            true => Ok(()),
            false => Err(Error::BadOption { option: option.into(), wanted, value: value.to_string() }),
        };
        let (seconds, stop_at) = (self.seconds.unwrap_or(1.0), self.stop_at.unwrap_or(1.0));
        demand(seconds > 0.0 && seconds.is_finite(), "seconds", "a number above 0", &seconds)?;
        demand(self.evaluations != Some(0), "evaluations", "1 or more", &0)?;
        demand(stop_at <= 1.0, "stopAt", "a score of at most 1", &stop_at)?;
        demand((0.0..1.0).contains(&self.holdout), "holdout", "at least 0 and below 1", &self.holdout)?;
        demand((1..=LARGEST_SIZE).contains(&self.max_size), "maxSize", "from 1 to 200", &self.max_size)?;
        if let Some(column) = self.knowledge.backward_range() {
            return Err(Error::BackwardRange(column.into()));
        }
        if self.operators.is_empty() {
            return Err(Error::NoOperators);
        }
        let mut grammar = Grammar { costs: [1; _], allowed: [false; _] };
        for name in &self.operators {
            grammar.allowed[operator(name)? as usize] = true;
        }
        grammar.allowed[Op::Neg as usize] |= grammar.has(Op::Sub);
        grammar.allowed[Op::Square as usize] |= grammar.has(Op::Pow);
        for (name, &cost) in &self.costs {
            demand(
                (1..=LARGEST_SIZE).contains(&cost),
                &format!("the cost of {name}"),
                "from 1 to 200",
                &cost,
            )?;
            grammar.costs[operator(name)? as usize] = cost;
        }
        Ok(grammar)
    }
}

fn operator(name: &str) -> Result<Op, Error> {
    Op::named(name)
        .ok_or_else(|| Error::UnknownOperator { name: name.into(), known: Op::ALL.map(Op::name).join(" ") })
}
