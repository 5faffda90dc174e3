//! What the central plot shows. It is part of the settings, so links and lessons can set it.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A choice that doesn't suit the table or the job is ignored, so no view is ever invalid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct View {
    pub kind: ViewKind,
    /// The input across the plot. Default: the one that the findings are about.
    pub x: Option<String>,
    /// The input up the plot, or the target.
    pub y: Option<String>,
    /// Where inputs that aren't axes are held, by name. A category is held by its label's index.
    pub held: BTreeMap<String, f64>,
    pub arrows: bool,
    pub regions: bool,
    /// Whether rows with a wrong sign or class are marked.
    pub errors: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            kind: ViewKind::Map,
            x: None,
            y: None,
            held: BTreeMap::new(),
            arrows: false,
            regions: true,
            errors: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ViewKind {
    /// The rows, with the model behind them.
    Map,
    Heat,
    Surface,
    /// The direction tree, or the formula as a tree.
    Tree,
    /// The four slope methods side by side.
    Compare,
    /// Each slope method's accuracy against the number of rows.
    Learning,
    /// A numeric formula against the target, and its residuals.
    Fit,
}

impl crate::app::View {
    /// The plot's other inputs are then held at the row's own values.
    pub fn choose_row(&mut self, row: Option<usize>) {
        (self.row, self.leaf) = (row, None);
        self.stage.held.retain(|_, _| row.is_none());
    }

    /// Chooses a leaf of the tree on show, or lets go of it if it is chosen already.
    pub fn choose_leaf(&mut self, leaf: Option<usize>) {
        (self.row, self.leaf) = (None, leaf.filter(|_| leaf != self.leaf));
        if self.leaf.is_some() && self.model == crate::app::Model::RuleLists {
            self.model = crate::app::Model::Trees;
        }
    }
}
