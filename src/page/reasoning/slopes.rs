//! How much each input matters, and the formula's first and second derivatives.

use super::{Tools, answered, display, typeset, word};
use crate::Derived;
use crate::ui;
use leptos::prelude::*;
use slopewise::app::wording::{percent, quantity};
use slopewise::protocol::reasoning::Differentiate;
use slopewise::reason::{Course, Sensitivities, SensitivityOptions};

pub(super) fn slopes(tools: Tools) -> AnyView {
    let sensitivity = tools.app.ask(move || Some(SensitivityOptions { subject: tools.subject.get()? }));
    let (first_picker, first) = tools.column_picker("Derivative by");
    let (second_picker, second) = tools.column_picker("And again by");
    let derivative = move |label: &'static str, columns: Vec<Derived<Option<String>>>| {
        let answer = tools.app.ask(move || {
            let by = columns.iter().map(|column| column.get()).collect::<Option<_>>()?;
            Some(Differentiate { formula: tools.formula()?, by })
        });
        answered(answer, move |text| display(label, vec![word(format!("{label}:")), typeset(text)]))
    };
    vec![
        answered(sensitivity, table),
        first_picker,
        derivative("First derivative", vec![first]),
        second_picker,
        derivative("Second derivative", vec![first, second]),
    ]
    .into_any()
}

fn table(found: &Sensitivities) -> AnyView {
    if found.inputs.is_empty() {
        return ui::hint("The formula uses no input.");
    }
    let mut rows = vec![["Input", "Share", "Mean slope", "Direction"].map(String::from).to_vec()];
    for input in &found.inputs {
        let direction = match input.direction {
            Course::Rises => "rises",
            Course::Falls => "falls",
            Course::Steady => "steady",
            Course::Both => "both ways",
            Course::Unknown if input.mean_slope.is_none() => "–",
            Course::Unknown => "unproved",
        };
        let slope = input.mean_slope.map_or("–".into(), quantity);
        rows.push(vec![input.input.clone(), percent(input.share), slope, direction.into()]);
    }
    let meaning = "A share compares how far one standard deviation of each input moves the formula. Rises and falls are proved.";
    vec![ui::table("Sensitivity", rows), ui::hint(format!("{meaning} {}", found.scope))].into_any()
}
