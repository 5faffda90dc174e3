//! The settings of the directions job.

use crate::ui::{self, Field, fold, live, named, when};
use crate::{App, later};
use leptos::prelude::*;
use slopewise::slopes::Method;

pub fn settings(app: App) -> AnyView {
    let method = app.select(|state| state.settings.directions.method);
    let methods = Field::new("Method").select(
        named(Method::ALL.map(|method| method.name())),
        move || method.get().name().into(),
        move |name| {
            let method = Method::ALL.into_iter().find(|method| method.name() == name);
            app.set(|settings| settings.directions.method = method.unwrap_or_default());
        },
    );
    let tube =
        move || fold("Tube settings", false, move || later::view(move |later| later.tube_settings(app)));
    view! {
        <div class="field">{methods}{live(move || ui::hint(how_it_works(method.get())))}</div>
        {when(move || method.get() == Method::Tube, tube)}
        {fold("Tree settings", false, move || later::view(move |later| later.tree_settings(app)))}
    }
    .into_any()
}

fn how_it_works(method: Method) -> &'static str {
    match method {
        Method::Auto => {
            "Fits smooth patches around each row, with the other inputs held fixed. Needs no tuning."
        }
        Method::Triangle => {
            "Takes the slope of the one triangle ahead of each row. Sharp, but upset by noise."
        }
        Method::Star => "Fits a line to the corners of all the triangles around each row. For a few inputs.",
        Method::Tube => {
            "Fits a line to the rows in a thin tube along the input. Stands noise, but blurs detail."
        }
    }
}

pub fn tube(app: App) -> AnyView {
    let tube = move || app.with(|state| state.settings.directions.tube);
    vec![
        Field::new("Rows in the tube").hint("More rows average out noise, but widen the tube.").integer(
            3.0..=1000.0,
            move || tube().size as f64,
            move |size| app.set(|settings| settings.directions.tube.size = size as usize),
        ),
        Field::new("Weight of the farthest row")
            .hint("The nearest row weighs about 1. The smaller this is, the more local the slope.")
            .number(
                1e-9..=1.0,
                move || tube().farthest_weight,
                move |weight| app.set(|settings| settings.directions.tube.farthest_weight = weight),
            ),
        Field::new("Threshold on p")
            .hint("A slope gets + or − where its t-test's p is below this, and ○ elsewhere.")
            .number(
                0.0001..=1.0,
                move || tube().threshold,
                move |threshold| app.set(|settings| settings.directions.tube.threshold = threshold),
            ),
    ]
    .into_any()
}

pub fn trees(app: App) -> AnyView {
    let tree = move || app.with(|state| state.settings.directions.tree);
    let numeric = app.select(|state| state.numeric_inputs());
    let along = move || {
        let options = [(String::new(), "Every numeric input".into())].into_iter().chain(named(numeric.get()));
        Field::new("Find directions along").hint("With many inputs, one at a time is quicker.").select(
            options.collect(),
            move || {
                app.with(|state| {
                    state.settings.directions.by.iter().flatten().next().cloned().unwrap_or_default()
                })
            },
            move |input| {
                app.set(|settings| settings.directions.by = (!input.is_empty()).then(|| vec![input]))
            },
        )
    };
    vec![
        Field::new("Build trees and rules").hint("Without them, each row just gets its signs.").checkbox(
            move || app.with(|state| state.settings.directions.rules),
            move |rules| app.set(|settings| settings.directions.rules = rules),
        ),
        Field::new("Most conditions in a rule")
            .hint("Deeper trees follow finer detail, and are harder to read.")
            .integer(
                1.0..=20.0,
                move || tree().max_depth as f64,
                move |depth| app.set(|settings| settings.directions.tree.max_depth = depth as usize),
            ),
        Field::new("Fewest rows in a rule").hint("Raise it to ignore small pockets of rows.").integer(
            1.0..=1e6,
            move || tree().min_leaf_rows as f64,
            move |rows| app.set(|settings| settings.directions.tree.min_leaf_rows = rows as usize),
        ),
        live(along),
    ]
    .into_any()
}
