//! Everything that the page shows, and the questions that components ask of it.
//!
//! Invariant: the results in [`Work`] were computed from its table and settings.

use super::lesson::Place;
use super::overview::has_direction;
use super::{Job, Origin, Progress, Run, Settings, Shared, Status, Ticket, View};
use crate::directions::{DirectionOptions, Directions};
use crate::search::{Findings, Member, SearchOptions};
use crate::table::{Column, Table};
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

/// Dereferences to its [`Work`], so `state.table` and `state.settings` read directly.
#[derive(Debug, Default)]
pub struct State {
    pub work: Work,
    /// Why there is no table, if it couldn't be loaded.
    pub load_failure: Option<String>,
    /// A message for the whole page, until it is dismissed.
    pub notice: Option<String>,
    pub theme: Theme,
    /// Large type and marks, for a projector.
    pub presenting: bool,
    pub embed: Option<Embed>,
    pub(super) past: Vec<Work>,
    pub(super) future: Vec<Work>,
    pub(super) last_ticket: Ticket,
    /// The ticket of the table on its way.
    pub(super) loading: Option<Ticket>,
}

/// What undo restores, and what opening an example, a link or a project replaces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub settings: Settings,
    pub view: View,
    /// Without one, it is loaded from the settings' source.
    pub table: Option<Shared<Table>>,
    pub directions: Run<DirectionOptions, Directions>,
    pub formulas: Run<SearchOptions, Findings>,
    pub lesson: Option<Place>,
    pub origin: Origin,
    /// Follows from the table and the settings, and is kept because choosing default inputs reads every cell.
    pub input_indices: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Theme {
    /// As the system has it.
    #[default]
    Auto,
    Light,
    Dark,
}

/// How the page appears inside another site.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Embed {
    pub panels: Vec<Panel>,
}

/// The parts of the page that an embed can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Panel {
    Lesson,
    /// The choice of data.
    Data,
    /// The job, the target and the inputs.
    Question,
    Settings,
    /// Run, Pause, Step and Stop.
    Run,
    Plot,
    /// The tree, the Pareto chart and the other plots under the main one.
    Details,
    Findings,
    /// The reasoning and knowledge tabs.
    Tools,
}

impl Deref for State {
    type Target = Work;

    fn deref(&self) -> &Work {
        &self.work
    }
}

impl DerefMut for State {
    fn deref_mut(&mut self) -> &mut Work {
        &mut self.work
    }
}

impl State {
    pub fn shows(&self, panel: Panel) -> bool {
        self.embed.as_ref().is_none_or(|embed| embed.panels.contains(&panel))
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether the work with this serial number is on show, or undo or redo can bring it back.
    pub fn can_return_to(&self, serial: Ticket) -> bool {
        self.past.iter().chain(&self.future).chain([&self.work]).any(|work| work.origin.serial == serial)
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

impl Work {
    pub fn new(settings: Settings, view: View, table: Option<Shared<Table>>) -> Self {
        Self { settings, view, table, ..Self::default() }
    }

    /// Of the job on show.
    pub fn status(&self) -> &Status {
        match self.settings.job {
            Job::Directions => &self.directions.status,
            Job::Formulas => &self.formulas.status,
        }
    }

    /// Of the job on show.
    pub fn progress(&self) -> &Progress {
        match self.settings.job {
            Job::Directions => &self.directions.progress,
            Job::Formulas => &self.formulas.progress,
        }
    }

    /// The names of the inputs in use.
    pub fn inputs(&self) -> Vec<String> {
        self.input_columns().map(|column| column.name.clone()).collect()
    }

    pub fn numeric_inputs(&self) -> Vec<String> {
        let numeric = self.input_columns().filter(|column| column.numbers().is_some());
        numeric.map(|column| column.name.clone()).collect()
    }

    fn input_columns(&self) -> impl Iterator<Item = &Column> {
        let columns = self.table.as_ref().map_or(&[][..], |table| table.columns());
        self.input_indices.iter().filter_map(|&index| columns.get(index))
    }

    /// The input whose direction is on show: the chosen one, or else the first that has a direction.
    pub fn by(&self) -> Option<String> {
        let mut numeric = self.numeric_inputs();
        if let Some(only) = &self.settings.directions.by {
            numeric.retain(|name| only.contains(name));
        }
        let found = self.directions.output.iter().flat_map(|found| &found.inputs);
        let telling = found.filter(|input| has_direction(input)).map(|input| &input.input);
        self.view.by.iter().chain(telling).find(|by| numeric.contains(by)).or(numeric.first()).cloned()
    }

    /// The class where the formula on show is positive, unless the target is a number.
    pub fn positive(&self) -> Option<&str> {
        let findings = self.formulas.output.as_ref()?;
        let has_front =
            |class: &&String| findings.by_class.as_ref().is_some_and(|all| all.contains_key(*class));
        self.view.class.as_ref().filter(has_front).or(findings.positive.as_ref()).map(String::as_str)
    }

    /// The front on show, and the index of its suggested member.
    pub fn front(&self) -> (&[Member], usize) {
        let Some(findings) = &self.formulas.output else { return (&[], 0) };
        match self.positive().and_then(|class| findings.by_class.as_ref()?.get(class)) {
            Some(class) => (&class.front, class.suggested),
            None => (&findings.front, findings.suggested),
        }
    }

    /// The formula on show: the chosen one, or else the suggested one.
    pub fn formula(&self) -> Option<&str> {
        let (front, suggested) = self.front();
        self.view.formula.as_deref().or(front.get(suggested).map(|member| member.text.as_str()))
    }

    /// The search's options, with the class on show as the positive one. Tasks on one formula take these.
    pub fn scoring_options(&self) -> SearchOptions {
        let options = self.settings.search_options();
        SearchOptions { positive: self.positive().map(String::from).or(options.positive.clone()), ..options }
    }

    /// A copy that no worker will report to.
    pub(super) fn at_rest(&self) -> Self {
        Self { directions: self.directions.at_rest(), formulas: self.formulas.at_rest(), ..self.clone() }
    }
}
