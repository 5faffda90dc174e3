//! The run's status and progress, and the buttons that steer it.

use crate::App;
use crate::ui::{self, Icon, live, when};
use leptos::prelude::*;
use slopewise::app::{Command, Event, Job, State, Status, wording};

pub fn bar(app: App) -> AnyView {
    let searching = app.select(|state| state.settings.job == Job::Formulas);
    let is_live = app.select(|state| state.status().is_live());
    let status = app.select(status);
    let wait = app.select(|state| {
        let seconds = state.progress().seconds_left.filter(|_| *state.status() == Status::Running);
        seconds.map(wording::wait).unwrap_or_default()
    });
    let button = move |icon, label, command| {
        ui::icon_button("quiet icon-only", icon, label, move || app.emit(Event::Commanded(command)))
    };
    view! {
        <div class="run">
            {when(move || searching.get(), move || main_button(app))}
            <p>
                <span role="status">{move || status.get()}</span>
                " "
                <span class="hint">{move || wait.get()}</span>
            </p>
            {when(move || searching.get(), move || button(Icon::Step, "Step", Command::Step))}
            {ui::enabled(button(Icon::Stop, "Stop", Command::Stop), move || is_live.get())}
            {button(Icon::Restart, "Run again", Command::Run)}
            <progress
                aria-label="Progress" hidden=move || !is_live.get()
                value=move || app.with(|state| state.progress().fraction.to_string())
            ></progress>
        </div>
    }
    .into_any()
}

fn status(state: &State) -> String {
    if state.is_loading() {
        return "Loading the data…".into();
    }
    wording::status(state.status(), state.progress(), || match state.settings.job {
        Job::Directions => state.directions.output.as_ref().map_or_else(String::new, |found| {
            format!("Done: {} on {}", found.method.name(), wording::counted(found.rows_used, "row"))
        }),
        Job::Formulas => state.formulas.output.as_deref().map_or_else(String::new, wording::ending),
    })
}

/// One button whose meaning follows the run, so that it keeps the focus.
fn main_button(app: App) -> AnyView {
    let next = app.select(|state| match state.status() {
        Status::Running | Status::Stepping => (Icon::Pause, "Pause", Command::Pause),
        Status::Paused => (Icon::Play, "Resume", Command::Resume),
        _ if state.formula().is_some() => (Icon::Play, "Continue", Command::Continue),
        _ => (Icon::Play, "Search", Command::Run),
    });
    view! {
        <button type="button" class="primary" on:click=move |_| app.emit(Event::Commanded(next.get().2))>
            {live(move || next.get().0.view())}
            {move || next.get().1}
        </button>
    }
    .into_any()
}
