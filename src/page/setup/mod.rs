//! The left column: the data, the question, and the folded settings of each job.

mod directions;
mod formulas;
mod question;

use crate::layout::shown;
use crate::ui::{self, Choice, Field, live};
use crate::{App, data};
use leptos::prelude::*;
use slopewise::app::{EXAMPLES, Event, Example, Job, Panel, Source, wording::counted};

/// What every visitor needs.
pub fn essentials(app: App) -> AnyView {
    view! {
        <div class="essentials">
            {shown(app, &[Panel::Data], data_section)}
            {shown(app, &[Panel::Question], question::section)}
        </div>
    }
    .into_any()
}

/// What can wait: on a phone, it comes after the findings.
pub fn particulars(app: App) -> AnyView {
    let job = app.select(|state| state.settings.job);
    view! {
        <section class="particulars stack" aria-label="Settings">
            {live(move || match job.get() {
                Job::Directions => directions::settings(app),
                Job::Formulas => formulas::settings(app),
            })}
            {data::source_form(app)}
        </section>
    }
    .into_any()
}

fn data_section(app: App) -> AnyView {
    let example = app.select(|state| Example::behind(&state.settings).map(|example| example.id.clone()));
    let other = app.select(|state| match &state.settings.source {
        _ if Example::behind(&state.settings).is_some() => None,
        Source::Example(name) | Source::Own(name) => Some(name.clone()),
        Source::Function(_) => Some("Your function".into()),
        Source::Painted => Some("Painted points".into()),
    });
    let picker = move || {
        let examples = EXAMPLES.iter().map(|example| (example.id.clone(), example.title.clone()));
        let options: Vec<Choice> =
            other.get().map(|name| (String::new(), name)).into_iter().chain(examples).collect();
        Field::new("Example").class("unlabeled").select(
            options,
            move || example.get().unwrap_or_default(),
            move |id| {
                if let Some(example) = Example::named(&id) {
                    app.emit(Event::Opened(Box::new(example.work())));
                }
            },
        )
    };
    let about = app.select(|state| match (Example::behind(&state.settings), &state.table) {
        (Some(example), _) => example.about.clone(),
        (None, Some(table)) => {
            format!("{}, {}.", counted(table.rows(), "row"), counted(table.columns().len(), "column"))
        }
        (None, None) => "Loading…".into(),
    });
    view! {
        <section class="stack" aria-label="Data">
            <h2>"Data"</h2>
            {live(picker)}
            {live(move || ui::hint(about.get()))}
            {data::buttons(app)}
        </section>
    }
    .into_any()
}

/// Names that stand for themselves.
fn named(names: impl IntoIterator<Item = String>) -> impl Iterator<Item = Choice> {
    names.into_iter().map(|name| (name.clone(), name))
}
