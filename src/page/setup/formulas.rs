//! The settings of the formula search.

use crate::App;
use crate::ui::{self, Field, fold, live};
use leptos::prelude::*;
use slopewise::formula::Op;
use slopewise::search::{LARGEST_SIZE, Metric};

pub fn settings(app: App) -> AnyView {
    // Negation comes with subtraction.
    let operators = Op::ALL.into_iter().filter(|&op| op != Op::Neg);
    let picker = Field::new("Operators").class("operators").hint("What formulas may be built from.").chips(
        operators.map(|op| (op.name().into(), symbol(op.name()).into())).collect(),
        move || app.with(|state| state.settings.search.operators.clone()),
        move |operators| app.set(|settings| settings.search.operators = operators),
    );
    vec![
        picker,
        fold("Time and seed", false, move || budget(app)),
        fold("Size and costs", false, move || size(app)),
        fold("Scoring", false, move || scoring(app)),
    ]
    .into_any()
}

fn symbol(name: &str) -> &str {
    match name {
        "-" => "−",
        "*" => "×",
        "/" => "÷",
        "pow" => "power",
        _ => name,
    }
}

fn budget(app: App) -> AnyView {
    vec![
        Field::new("Seconds").hint("How long a search lasts. Left empty, it takes a few seconds.").optional(
            0.05..=86_400.0,
            false,
            move || app.with(|state| state.settings.search.seconds),
            move |seconds| app.set(|settings| settings.search.seconds = seconds),
        ),
        Field::new("Evaluations")
            .hint("Ends the search after this much work. The same count and seed give the same formulas on any machine.")
            .optional(
                1.0..=f64::INFINITY,
                true,
                move || app.with(|state| state.settings.search.evaluations.map(|count| count as f64)),
                move |count| app.set(|settings| settings.search.evaluations = count.map(|count| count.min(1e15) as u64)),
            ),
        Field::new("Good enough score").hint("Ends the search at this training score, such as 0.99.").optional(
            0.0..=1.0,
            false,
            move || app.with(|state| state.settings.search.stop_at),
            move |score| app.set(|settings| settings.search.stop_at = score),
        ),
        Field::new("Search seed").hint("Another seed takes another path, and may find other formulas.").integer(
            0.0..=1e9,
            move || app.with(|state| state.settings.search.seed as f64),
            move |seed| app.set(|settings| settings.search.seed = seed as u64),
        ),
    ]
    .into_any()
}

fn size(app: App) -> AnyView {
    let operators = app.select(|state| state.settings.search.operators.clone());
    let cost = move |name: String| {
        let key = name.clone();
        Field::new(format!("Cost of {}", symbol(&name))).integer(
            1.0..=20.0,
            move || app.with(|state| state.settings.search.costs.get(&name).map_or(1.0, |&cost| cost as f64)),
            move |cost| app.set(|settings| _ = settings.search.costs.insert(key.clone(), cost as usize)),
        )
    };
    vec![
        Field::new("Largest size")
            .hint("Each input, constant and operator adds 1 to a formula's size.")
            .integer(
                1.0..=LARGEST_SIZE as f64,
                move || app.with(|state| state.settings.search.max_size as f64),
                move |size| app.set(|settings| settings.search.max_size = size as usize),
            ),
        ui::hint("An operator that costs more than 1 is used only where it earns its keep."),
        live(move || {
            view! { <div class="pair">{operators.get().into_iter().map(cost).collect::<Vec<_>>()}</div> }
                .into_any()
        }),
    ]
    .into_any()
}

fn scoring(app: App) -> AnyView {
    vec![
        Field::new("Test rows, in percent")
            .hint("The search never sees these rows, so their score shows how a formula does on new data.")
            .integer(
                0.0..=90.0,
                move || app.with(|state| (100.0 * state.settings.search.holdout).round()),
                move |percent| app.set(|settings| settings.search.holdout = percent / 100.0),
            ),
        Field::new("Balance the classes")
            .hint("Scores by balanced accuracy, where a rare class counts as much as a common one.")
            .checkbox(
                move || app.with(|state| state.settings.search.metric == Metric::BalancedAccuracy),
                move |balanced| {
                    let metric = if balanced { Metric::BalancedAccuracy } else { Metric::Accuracy };
                    app.set(|settings| settings.search.metric = metric);
                },
            ),
    ]
    .into_any()
}
