//! How each event changes the state.
//!
//! Events only say what is no longer valid. [`catch_up`] then starts whatever is missing, so no event
//! needs to know what to recompute.

use super::lesson::Place;
use super::{
    Command, Embed, Job, News, Origin, Run, Settings, Shared, Source, State, Status, Theme, Ticket, View,
    Work,
};
use crate::directions::{DirectionOptions, Directions};
use crate::search::{Findings, SearchOptions};
use crate::table::Table;

const MOST_UNDO_STEPS: usize = 100;
/// Undo forgets its oldest steps once their tables hold this many cells beyond the newest step's.
const MOST_UNDO_CELLS: usize = 20_000_000;

#[derive(Debug)]
pub enum Event {
    /// An example, file, link or project replaces the work.
    Opened(Box<Work>),
    SettingsChanged(Box<Settings>),
    ViewChanged(Box<View>),
    /// Points were painted, or a column was added or changed. The settings are kept where they still fit.
    TableEdited(Source, Shared<Table>),
    /// A step's setup replaces the user's. Results are kept where the setups agree.
    LessonOpened(Place),
    LessonClosed,
    TableLoaded(Ticket, Result<Table, String>),
    Commanded(Command),
    Directions(Ticket, Box<News<Directions>>),
    Formulas(Ticket, Box<News<Findings>>),
    Undo,
    Redo,
    /// Shows a message for the whole page, or dismisses it.
    Noticed(Option<String>),
    ThemeChosen(Theme),
    PresentingChosen(bool),
    Embedded(Embed),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Load(Ticket, Box<Source>),
    FindDirections(Ticket, Shared<DirectionOptions>, Shared<Table>),
    FindFormulas(Ticket, Shared<SearchOptions>, Shared<Table>),
    /// Pauses, resumes, steps or stops a job that the workers hold.
    Tell(Job, Command),
}

pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    let mut effects = Vec::new();
    match event {
        Event::Opened(mut work) => {
            remember(state);
            work.origin.serial = next_ticket(state);
            replace(state, *work, &mut effects);
        }
        Event::SettingsChanged(settings) => change_settings(state, *settings, &mut effects),
        Event::ViewChanged(view) => change_view(state, *view),
        Event::TableEdited(source, table) => {
            remember(state);
            let mut settings = Settings { source, ..state.settings.clone() };
            // Paint changes the rows, where other edits only change a column.
            settings.kept.harvested.take_if(|_| settings.source == Source::Painted);
            let view = View { row: None, leaf: None, ..state.view.clone() };
            let (lesson, origin) = (state.lesson.clone(), state.origin.after_edit(&table));
            let work = Work { lesson, origin, ..Work::new(settings, view, Some(table)) };
            replace(state, work, &mut effects);
        }
        Event::LessonOpened(place) => {
            change_settings(state, place.step().settings.clone(), &mut effects);
            state.view = place.step().view.clone();
            state.lesson = Some(place);
            state.origin = Origin { serial: next_ticket(state), remarks: None };
            fit(state);
        }
        Event::LessonClosed => state.lesson = None,
        Event::TableLoaded(ticket, result) if state.loading == Some(ticket) => {
            state.loading = None;
            match result {
                Ok(table) => {
                    state.table = Some(Shared::new(table));
                    fit(state);
                }
                Err(message) => state.load_failure = Some(message),
            }
        }
        Event::TableLoaded(..) => {}
        Event::Commanded(command) => obey(state, command, &mut effects),
        Event::Directions(ticket, news) => state.directions.hear(ticket, *news),
        Event::Formulas(ticket, news) => state.formulas.hear(ticket, *news),
        Event::Undo => {
            if let Some(work) = state.past.pop() {
                state.future.push(state.work.at_rest());
                replace(state, work, &mut effects);
            }
        }
        Event::Redo => {
            if let Some(work) = state.future.pop() {
                state.past.push(state.work.at_rest());
                replace(state, work, &mut effects);
            }
        }
        Event::Noticed(notice) => state.notice = notice,
        Event::ThemeChosen(theme) => state.theme = theme,
        Event::PresentingChosen(presenting) => state.presenting = presenting,
        Event::Embedded(embed) => state.embed = Some(embed),
    }
    catch_up(state, &mut effects);
    effects
}

/// Loads the table if there is none, and starts the job on show if it is due.
fn catch_up(state: &mut State, effects: &mut Vec<Effect>) {
    let Some(table) = state.table.clone() else {
        if state.settings.source.is_replayable() && !state.is_loading() && state.load_failure.is_none() {
            let ticket = next_ticket(state);
            state.loading = Some(ticket);
            effects.push(Effect::Load(ticket, Box::new(state.settings.source.clone())));
        }
        return;
    };
    // An empty table is a canvas that waits for paint.
    if *state.status() != Status::Due || table.rows() == 0 {
        return;
    }
    match state.settings.job {
        Job::Directions => {
            let (ticket, options) = (next_ticket(state), Shared::new(state.settings.direction_options()));
            state.directions.start(ticket, options.clone());
            effects.push(Effect::FindDirections(ticket, options, table));
        }
        Job::Formulas => start_search(state, state.settings.search_options(), table, effects),
    }
}

fn start_search(state: &mut State, options: SearchOptions, table: Shared<Table>, effects: &mut Vec<Effect>) {
    let (ticket, options) = (next_ticket(state), Shared::new(options));
    state.formulas.start(ticket, options.clone());
    effects.push(Effect::FindFormulas(ticket, options, table));
}

fn next_ticket(state: &mut State) -> Ticket {
    state.last_ticket += 1;
    state.last_ticket
}

/// Makes the present work the step that undo returns to.
fn remember(state: &mut State) {
    if state.table.is_none() && !state.settings.source.is_replayable() {
        return;
    }
    state.future.clear();
    state.past.push(state.work.at_rest());
    let mut cells = 0;
    let within_limits = state.past.windows(2).rev().take(MOST_UNDO_STEPS - 1).take_while(|pair| {
        if let Some(table) = pair[0].table.as_ref().filter(|_| pair[0].table != pair[1].table) {
            cells += table.rows() * table.columns().len();
        }
        cells <= MOST_UNDO_CELLS
    });
    let forgotten = state.past.len() - 1 - within_limits.count();
    state.past.drain(..forgotten);
}

fn replace(state: &mut State, work: Work, effects: &mut Vec<Effect>) {
    discard(state, Job::Directions, effects);
    discard(state, Job::Formulas, effects);
    (state.work, state.loading, state.load_failure) = (work, None, None);
    fit(state);
}

/// Drops the choices that the table can't honor.
fn fit(state: &mut State) {
    let Some(table) = state.table.clone() else { return };
    // A project or an embed's view may have been made without knowing of them.
    if let Some(remarks) = state.origin.remarks.clone().filter(|_| state.settings.dates.is_empty()) {
        state.settings.dates = remarks.dates.clone();
    }
    state.settings.fit(&table);
    let roles = table.roles(&state.settings.target, state.settings.inputs.as_deref());
    state.input_indices = roles.map(|roles| roles.inputs).unwrap_or_default();
    state.view.row.take_if(|row| *row >= table.rows());
}

/// Forgets a job's result, and stops the job if it runs.
fn discard(state: &mut State, job: Job, effects: &mut Vec<Effect>) {
    let status = match job {
        Job::Directions => std::mem::take(&mut state.directions).status,
        Job::Formulas => std::mem::take(&mut state.formulas).status,
    };
    if status.is_live() {
        effects.push(Effect::Tell(job, Command::Stop));
    }
}

fn change_settings(state: &mut State, mut settings: Settings, effects: &mut Vec<Effect>) {
    if let Some(table) = state.table.as_ref().filter(|_| settings.source == state.settings.source) {
        settings.fit(table);
    }
    if settings == state.settings {
        return;
    }
    remember(state);
    let old = std::mem::replace(&mut state.settings, settings);
    if old.source != state.settings.source && state.settings.source.is_replayable() {
        state.settings.kept.harvested = None;
        let view = View { row: None, leaf: None, formula: None, ..state.view.clone() };
        // The user's own table stays saved as a piece of work apart.
        let serial = if old.source.is_replayable() { state.origin.serial } else { next_ticket(state) };
        let (lesson, origin) = (state.lesson.clone(), Origin { serial, remarks: None });
        let work = Work { lesson, origin, ..Work::new(state.settings.clone(), view, None) };
        return replace(state, work, effects);
    }
    if old.target != state.settings.target {
        state.view.level = None;
    }
    if (&old.target, &old.inputs) != (&state.settings.target, &state.settings.inputs) {
        fit(state);
    }
    if old.direction_options() != state.settings.direction_options() {
        discard(state, Job::Directions, effects);
        state.view.leaf = None;
    }
    if old.search_options() != state.settings.search_options() {
        // A typed formula is the user's own work, and doesn't go with the front.
        let is_found = state.front().0.iter().any(|member| Some(&member.text) == state.view.formula.as_ref());
        if is_found || old.target != state.settings.target {
            state.view.formula = None;
        }
        discard(state, Job::Formulas, effects);
    }
}

fn change_view(state: &mut State, mut view: View) {
    let old = &state.view;
    if view.leaf == old.leaf && (view.by != old.by || view.model != old.model) {
        view.leaf = None;
    }
    if view.formula == old.formula && view.class != old.class {
        view.formula = None;
    }
    state.view = view;
}

fn obey(state: &mut State, command: Command, effects: &mut Vec<Effect>) {
    let job = state.settings.job;
    if let Some(status) = state.status().after(command) {
        match job {
            Job::Directions => state.directions.status = status,
            Job::Formulas => state.formulas.status = status,
        }
        return effects.push(Effect::Tell(job, command));
    }
    match (command, job) {
        (Command::Continue, Job::Formulas) => continue_search(state, effects),
        (Command::Run | Command::Step, _) => {
            if job == Job::Formulas {
                // A timed search may not find the same formulas again.
                remember(state);
                state.view.formula = None;
            }
            discard(state, job, effects);
            state.load_failure = None;
            catch_up(state, effects);
            if command == Command::Step && state.status().is_live() {
                obey(state, command, effects);
            }
        }
        _ => {}
    }
}

/// Starts a search from the formulas found so far and the one on show, which stay up meanwhile.
fn continue_search(state: &mut State, effects: &mut Vec<Effect>) {
    let Some(table) = state.table.clone() else { return };
    let Run { asked, output, status, .. } = &state.formulas;
    if status.is_live() {
        effects.push(Effect::Tell(Job::Formulas, Command::Stop));
    }
    let mut options = state.settings.search_options();
    // The same seed would retrace the same steps.
    options.seed = asked.as_ref().map_or(options.seed, |asked| asked.seed + 1);
    let found = output.iter().flat_map(|findings| {
        let by_class = findings.by_class.iter().flat_map(|classes| classes.values());
        findings.front.iter().chain(by_class.flat_map(|class| &class.front))
    });
    for text in found.map(|member| &member.text).chain(&state.view.formula) {
        if !options.knowledge.formulas.contains(text) {
            options.knowledge.formulas.push(text.clone());
        }
    }
    state.view.formula = None;
    start_search(state, options, table, effects);
}
