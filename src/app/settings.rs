//! What the user has chosen. Links, projects, lessons and undo all carry these two types.

use super::picture;
use crate::directions::DirectionOptions;
use crate::sample::Sampling;
use crate::search::SearchOptions;
use crate::table::{Table, Values};
use serde::{Deserialize, Serialize};

/// The choices that results depend on. A change can be undone, and recomputes what it affects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    pub source: Source,
    pub job: Job,
    pub target: String,
    /// Default: every other usable column.
    pub inputs: Option<Vec<String>>,
    /// The columns whose numbers are dates, as days since 1899-12-30.
    pub dates: Vec<String>,
    /// Its own target, inputs and dates are unused: see [`Settings::direction_options`].
    pub directions: DirectionOptions,
    /// Its own target and inputs are unused: see [`Settings::search_options`].
    pub search: SearchOptions,
    /// The inputs that a way out leaves alone.
    pub fixed: Vec<String>,
    pub kept: super::Notebook,
}

/// Where the table comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    /// A file in `data/`, without its `.csv`.
    Example(String),
    Function(Box<Sampling>),
    /// The user's own table, by its name. The settings alone can't bring it back.
    Own(String),
    /// Points painted on the plot. The settings alone can't bring them back.
    #[default]
    Painted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Job {
    #[default]
    Directions,
    Formulas,
}

/// What the user is looking at. No result depends on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct View {
    pub stage: picture::View,
    /// For a numeric target, the value that the reasoning tools divide high from low at.
    pub level: Option<f64>,
    pub tab: Tab,
    /// The input whose direction is on show: see [`State::by`](super::State::by).
    pub by: Option<String>,
    pub model: Model,
    /// A row of the table, from 0.
    pub row: Option<usize>,
    /// An index into the rules of the model on show.
    pub leaf: Option<usize>,
    /// A found or typed formula. Default: the suggested one.
    pub formula: Option<String>,
    /// With a front for each class, the one on show.
    pub class: Option<String>,
}

/// The panel beside the plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tab {
    #[default]
    Findings,
    Reasoning,
    Knowledge,
}

/// How the signs are summed up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Model {
    /// A tree for each input.
    #[default]
    Trees,
    /// One tree for all inputs.
    Joint,
    /// An ordered list of rules for each input.
    RuleLists,
}

impl View {
    /// Shows an input's direction, on a plot that has the input as an axis.
    pub fn show_input(&mut self, input: String) {
        if ![&self.stage.x, &self.stage.y].into_iter().flatten().any(|axis| *axis == input) {
            self.stage.x = None;
        }
        self.by = Some(input);
    }
}

impl Source {
    /// Whether the table can be made again from this alone.
    pub fn is_replayable(&self) -> bool {
        matches!(self, Self::Example(_) | Self::Function(_))
    }
}

impl Settings {
    pub fn direction_options(&self) -> DirectionOptions {
        DirectionOptions {
            target: self.target.clone(),
            inputs: self.inputs.clone(),
            dates: self.dates.clone(),
            ..self.directions.clone()
        }
    }

    pub fn search_options(&self) -> SearchOptions {
        SearchOptions { target: self.target.clone(), inputs: self.inputs.clone(), ..self.search.clone() }
    }

    /// Makes `target` the target. If inputs were chosen, the old target doesn't join them.
    pub fn choose_target(&mut self, target: String) {
        if let Some(inputs) = &mut self.inputs {
            inputs.retain(|input| *input != target);
        }
        self.inputs.take_if(|inputs| inputs.is_empty());
        // These were statements about the old target.
        (self.directions.positive, self.search.positive) = (None, None);
        self.search.knowledge = Default::default();
        (self.directions.by, self.kept.harvested) = (None, None);
        self.target = target;
    }

    pub fn choose_inputs(&mut self, inputs: Vec<String>) {
        self.directions.by.take_if(|by| by.iter().any(|input| !inputs.contains(input)));
        self.inputs = Some(inputs);
    }

    /// Drops the names that `table` lacks. Without a target, the last column is taken; and of many classes,
    /// directions follow the first.
    pub(super) fn fit(&mut self, table: &Table) {
        let known = |name: &String| table.columns().iter().any(|column| column.name == *name);
        self.dates.retain(|name| table.column(name).is_ok_and(|column| column.numbers().is_some()));
        if let Some(inputs) = &mut self.inputs {
            let before = inputs.len();
            inputs.retain(known);
            self.inputs.take_if(|inputs| inputs.is_empty() && before > 0);
        }
        if !known(&self.target)
            && let Some(last) = table.columns().last()
        {
            self.choose_target(last.name.clone());
        }
        if let Ok(Values::Category { labels, .. }) = table.column(&self.target).map(|column| &column.values)
            && let [first, _, _, ..] = &labels[..]
        {
            self.directions.positive.get_or_insert_with(|| first.clone());
        }
    }
}
