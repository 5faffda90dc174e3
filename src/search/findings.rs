//! What a search returns.
//!
//! Invariant: every score is computed in f64 from the member's printed text.

use super::Metric;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    /// By rising cost and training score. With `by_class`, this is the front of the class `positive`.
    pub front: Vec<Member>,
    /// An index into `front`, chosen from the training rows alone.
    pub suggested: usize,
    /// The score of always answering the training rows' commonest class, or their mean.
    pub baseline: Baseline,
    /// The class where f > 0, unless the target is a number.
    pub positive: Option<String>,
    /// The class elsewhere: the other label, or "not" and the positive one.
    pub negative: Option<String>,
    pub metric: Metric,
    /// With three or more classes and none chosen as positive: each class against the rest.
    pub by_class: Option<BTreeMap<String, ClassFront>>,
    pub combination: Option<Combination>,
    /// The columns that formulas could use.
    pub inputs: Vec<String>,
    pub rows: RowCounts,
    /// Sentences on what was left out and why, and on knowledge that couldn't be used.
    pub notes: Vec<String>,
    /// Passing this count with the same seed replays the run.
    pub evaluations: u64,
    pub seconds: f64,
    /// `None` while the search runs.
    pub ended: Option<Ending>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub text: String,
    pub size: usize,
    /// The size with each operator counted at its cost.
    pub cost: usize,
    pub train_score: f64,
    pub test_score: Option<f64>,
    pub train: Details,
    pub test: Option<Details>,
}

/// How a formula does on the training or the test rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub rows: usize,
    /// Rows where the formula is NaN or, for a numeric target, infinite. Each counts as an error.
    pub undefined: usize,
    pub confusion: Option<Confusion>,
    /// The area under the ROC curve, if both classes are present.
    pub auc: Option<f64>,
    pub residuals: Option<Residuals>,
}

/// An undefined row counts under the wrong class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Confusion {
    pub true_positives: usize,
    pub false_positives: usize,
    pub false_negatives: usize,
    pub true_negatives: usize,
}

/// Of target minus formula, over the rows where the formula is defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Residuals {
    pub mean: f64,
    pub root_mean_square: f64,
    pub mean_absolute: f64,
    pub largest_absolute: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    pub train_score: f64,
    pub test_score: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassFront {
    pub front: Vec<Member>,
    pub suggested: usize,
    pub baseline: Baseline,
}

/// Gives each row the class whose suggested formula, times its weight, is largest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Combination {
    pub classes: Vec<String>,
    /// By class. They put the formulas on one scale, that of log odds.
    pub weights: Vec<f64>,
    pub train_score: f64,
    pub test_score: Option<f64>,
    pub baseline: Baseline,
    /// Counts by true class, then by given class. A row with no defined formula is in no count.
    pub train_confusion: Vec<Vec<usize>>,
    pub test_confusion: Option<Vec<Vec<usize>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RowCounts {
    pub train: usize,
    pub test: usize,
    /// Rows left out because the target is missing.
    pub missing_target: usize,
    /// Other rows left out because an input is missing.
    pub missing_input: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Seconds,
    Evaluations,
    /// The suggested formula reached `stop_at`.
    Quality,
    /// A formula makes no error, and no shorter one has turned up for a while.
    Exact,
}
