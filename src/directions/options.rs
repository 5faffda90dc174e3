//! What the caller of a directions job may choose.

use crate::slopes::{Method, TubeOptions};
use crate::tree::TreeOptions;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DirectionOptions {
    pub target: String,
    /// By default, every other usable column.
    pub inputs: Option<Vec<String>>,
    /// The inputs to find directions along. By default, every numeric one.
    pub by: Option<Vec<String>>,
    /// For a target of classes, the one whose probability is followed. By default, the second of two.
    pub positive: Option<String>,
    /// The columns that hold days since 1899-12-30, whose thresholds are worded as dates.
    pub dates: Vec<String>,
    pub method: Method,
    /// False stops at the signs.
    pub rules: bool,
    pub tube: TubeOptions,
    pub tree: TreeOptions,
}

impl Default for DirectionOptions {
    fn default() -> Self {
        Self {
            target: String::new(),
            inputs: None,
            by: None,
            positive: None,
            dates: Vec::new(),
            method: Method::default(),
            rules: true,
            tube: TubeOptions::default(),
            tree: TreeOptions::default(),
        }
    }
}

/// Asks how a job with these options gives one row its slope along one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplainOptions {
    pub directions: DirectionOptions,
    pub input: String,
    pub row: usize,
}
