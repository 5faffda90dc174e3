//! Runs the jobs that a click starts, one at a time. They go on when the user turns to another tab.
//!
//! Invariant: a job's result is used only if the table and the search are still those it started from.

use crate::App;
use crate::pool::{self, Order, Progress, Report};
use crate::ui::{self, live, when};
use leptos::prelude::*;
use slopewise::app::{Shared, State};
use slopewise::protocol::Task;
use slopewise::search::SearchOptions;
use slopewise::table::Table;
use std::cell::RefCell;

thread_local! {
    static JOB: RefCell<Option<pool::Job>> = RefCell::default();
    static PROGRESS: ArcRwSignal<Option<Progress>> = ArcRwSignal::default();
    static FAILURE: ArcRwSignal<Option<(Scope, String)>> = ArcRwSignal::default();
}

/// What decides the training rows, and so whether something that was learned still applies.
#[derive(Clone, PartialEq)]
pub struct Scope {
    pub table: Option<Shared<Table>>,
    target: String,
    holdout: f64,
}

impl Scope {
    pub fn of(state: &State) -> Self {
        let settings = &state.settings;
        Self { table: state.table.clone(), target: settings.target.clone(), holdout: settings.search.holdout }
    }
}

/// A button that starts a job, and so must wait for the table.
pub fn button(app: App, label: &str, press: impl Fn() + 'static) -> AnyView {
    ui::enabled(ui::button("small", label, press), move || app.with(|state| state.table.is_some()))
}

pub fn start<T: Task>(app: App, task: &T, done: impl Fn(T::Output) + 'static) {
    stop();
    let asked = question(app);
    let Some(table) = asked.0.table.clone() else { return };
    PROGRESS.with(|progress| progress.set(Some(Progress { stage: "Starting".into(), fraction: 0.0 })));
    let order = Order { table: Some(&table.0), shared: true, ..Order::default() };
    let job = pool::start(task, order, move |report| match report {
        _ if question(app) != asked => {
            fail(app, "The job was stopped, as the table or the search changed.".into())
        }
        Report::Progress(progress) => PROGRESS.with(|shown| shown.set(Some(progress))),
        Report::Partial(_) => {}
        Report::Failed(message) => fail(app, message),
        Report::Done(output) => {
            stop();
            done(output);
        }
    });
    JOB.set(Some(job));
}

fn question(app: App) -> (Scope, SearchOptions) {
    app.peek(|state| (Scope::of(state), state.settings.search_options()))
}

fn stop() {
    JOB.take().inspect(|job| job.stop());
    PROGRESS.with(|progress| progress.set(None));
    FAILURE.with(|failure| failure.set(None));
}

pub fn fail(app: App, message: String) {
    stop();
    FAILURE.with(|failure| failure.set(Some((app.peek(Scope::of), message))));
}

/// The running job's progress and Stop button, or why the last one failed.
pub fn status(app: App) -> AnyView {
    let progress = || PROGRESS.with(|progress| progress.get());
    let running = move || {
        view! {
            <div class="errand">
                <p role="status">{move || progress().map(|progress| format!("{}…", progress.stage))}</p>
                {ui::button("small", "Cancel", stop)}
                <progress aria-label="Progress" value=move || progress().map_or(0.0, |progress| progress.fraction).to_string() />
            </div>
        }
        .into_any()
    };
    let scope = app.select(Scope::of);
    let failure = move || FAILURE.with(|failure| failure.get()).filter(|(then, _)| *then == *scope.read());
    vec![
        when(move || progress().is_some(), running),
        live(move || failure().map(|(_, message)| ui::error(message)).into_any()),
    ]
    .into_any()
}
