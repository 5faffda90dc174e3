//! The question: which job, about which column, from which inputs.

use super::section;
use crate::ui::{self, Field, choices, live, named};
use crate::{App, Derived};
use leptos::prelude::*;
use slopewise::app::{Job, Settings, State};
use slopewise::table::Values;

/// With more inputs than this, there are buttons to choose all or none.
const FEW_INPUTS: usize = 8;
/// A column with more classes than this is an identifier in all but name.
const MOST_CLASSES_LISTED: usize = 200;

pub fn job_section(app: App) -> AnyView {
    let job = app.select(|state| state.settings.job);
    let jobs = Field::new("Find").class("unlabeled").segments(
        choices(&[("directions", "Directions"), ("formulas", "Formulas")]),
        move || if job.get() == Job::Directions { "directions" } else { "formulas" }.into(),
        move |name| {
            app.set(|settings| {
                settings.job = if name == "directions" { Job::Directions } else { Job::Formulas }
            })
        },
    );
    let meaning = move || {
        ui::hint(match job.get() {
            Job::Directions => "Where does the target rise, fall or stay steady as each input grows?",
            Job::Formulas => "Which short formula fits the target, or separates its classes?",
        })
    };
    section("first", "Question", vec![jobs, live(meaning)].into_any())
}

pub fn columns_section(app: App) -> AnyView {
    // The last table's columns stay up while the next one loads, so that the controls don't jump.
    let columns = Derived::new(move |last: Option<&Vec<String>>| {
        let table = app.with(|state| state.table.clone());
        let names = table.map(|table| table.columns().iter().map(|column| column.name.clone()).collect());
        names.or(last.cloned()).unwrap_or_default()
    });
    let target = app.select(|state| state.settings.target.clone());
    let targets = move || {
        Field::new("Target").select(
            named(columns.get()),
            move || target.get(),
            move |name| {
                app.set(|settings| settings.choose_target(name));
            },
        )
    };
    section(
        "later",
        "Columns",
        vec![live(targets), positive_class(app), inputs(app, columns, target)].into_any(),
    )
}

fn positive_class(app: App) -> AnyView {
    let classes = app.select(|state| (state.settings.job, classes(state)));
    live(move || {
        let (job, classes) = classes.get();
        if classes.len() < 2 {
            return ().into_any();
        }
        let unchosen = (job == Job::Formulas && classes.len() > 2).then_some("Each class in turn");
        let default = if unchosen.is_some() { String::new() } else { classes[1].clone() };
        let options = unchosen.map(|label| (String::new(), label.into())).into_iter().chain(named(classes));
        let chosen = move |settings: &Settings| match job {
            Job::Directions => settings.directions.positive.clone(),
            Job::Formulas => settings.search.positive.clone(),
        };
        Field::new("Class of interest").select(
            options.collect(),
            move || app.with(|state| chosen(&state.settings)).unwrap_or(default.clone()),
            move |class| {
                let class = Some(class).filter(|class| !class.is_empty());
                app.set(|settings| {
                    (settings.directions.positive, settings.search.positive) = (class.clone(), class)
                });
            },
        )
    })
}

fn classes(state: &State) -> Vec<String> {
    let target = state.table.as_ref().and_then(|table| table.column(&state.settings.target).ok());
    match target.map(|column| &column.values) {
        Some(Values::Category { labels, .. }) => labels.iter().take(MOST_CLASSES_LISTED).cloned().collect(),
        _ => Vec::new(),
    }
}

fn inputs(app: App, columns: Derived<Vec<String>>, target: Derived<String>) -> AnyView {
    let used = app.select(|state| state.inputs());
    let choose = move |inputs| app.set(|settings| settings.choose_inputs(inputs));
    live(move || {
        let mut candidates = columns.get();
        candidates.retain(|name| *name != *target.read());
        let shortcuts = (candidates.len() > FEW_INPUTS).then(|| {
            let all = candidates.clone();
            view! {
                <div class="row">
                    {ui::button("quiet small", "All", move || choose(all.clone()))}
                    {ui::button("quiet small", "None", move || choose(Vec::new()))}
                </div>
            }
        });
        let chips = Field::new("Inputs").chips(named(candidates), move || used.get(), choose);
        view! { <div class="inputs">{chips}{shortcuts}</div> }.into_any()
    })
}
