//! The left column: the data, the question, and the folded settings of each job.

pub mod directions;
pub mod formulas;
mod question;

use crate::ui::{self, Choice, Field, live};
use crate::{App, data, later};
use leptos::prelude::*;
pub use question::{columns_section, job_section};
use slopewise::app::{EXAMPLES, Event, Example, Job, Source, wording::counted};

pub fn source_section(app: App) -> AnyView {
    view! { <div class="source later">{later::view_on_arrival(move |later| later.function_form(app))}</div> }
        .into_any()
}

pub fn settings_section(app: App) -> AnyView {
    let job = app.select(|state| state.settings.job);
    let settings = move || match job.get() {
        Job::Directions => directions::settings(app),
        Job::Formulas => later::view(move |later| later.search_settings(app)),
    };
    section("later", "Settings", live(settings))
}

/// `class` is "first" or "later", which on a narrow screen is before the plot or after the findings.
fn section(class: &'static str, name: &'static str, body: AnyView) -> AnyView {
    view! { <section class=format!("stack {class}") aria-label=name><h2>{name}</h2>{body}</section> }
        .into_any()
}

pub fn data_section(app: App) -> AnyView {
    let example = app.select(|state| Example::behind(&state.settings).map(|example| example.id));
    let other = app.select(|state| match &state.settings.source {
        _ if Example::behind(&state.settings).is_some() => None,
        Source::Example(name) | Source::Own(name) => Some(name.clone()),
        Source::Function(_) => Some("Your function".into()),
        Source::Painted => Some("Painted points".into()),
    });
    let picker = move || {
        let examples = EXAMPLES.iter().map(|example| (example.id.into(), example.title.into()));
        let options: Vec<Choice> =
            other.get().map(|name| (String::new(), name)).into_iter().chain(examples).collect();
        Field::new("Example").class("unlabeled").select(
            options,
            move || example.get().unwrap_or_default().into(),
            move |id| {
                if let Some(example) = Example::named(&id) {
                    app.emit(Event::Opened(Box::new(example.work())));
                }
            },
        )
    };
    let about = app.select(|state| match (Example::behind(&state.settings), &state.table) {
        (Some(example), _) => example.about.into(),
        (None, Some(table)) => {
            format!("{}, {}.", counted(table.rows(), "row"), counted(table.columns().len(), "column"))
        }
        (None, None) => "Loading…".into(),
    });
    section(
        "first",
        "Data",
        vec![live(picker), live(move || ui::hint(about.get())), data::buttons(app)].into_any(),
    )
}
