//! What a formula means inside the ranges: its poles, statements, rule and region.

use super::{Tools, answered, display, list, typeset, word};
use crate::Derived;
use crate::knowledge;
use crate::ui::{self, live, paragraph};
use leptos::prelude::*;
use slopewise::formula::quoted_name;
use slopewise::reason::{
    Boundary, BoundaryOptions, Condition, HazardOptions, RegionOptions, StatementOptions,
};

const RANGES_HINT: &str = "Set ranges under Knowledge.";

pub(super) fn hazards(tools: Tools) -> AnyView {
    let answer = tools.app.ask(move || Some(HazardOptions { subject: tools.subject.get()? }));
    live(move || {
        let found = answer.get().map(|found| found.hazards.clone()).unwrap_or_default();
        list("Poles and undefined regions", found.into_iter().map(|hazard| paragraph(hazard.text)).collect())
            .attr("data-kind", "warning")
            .into_any()
    })
}

pub(super) fn statements(tools: Tools) -> AnyView {
    let answer = tools.app.ask(move || Some(StatementOptions { subject: tools.subject.get()? }));
    answered(answer, move |found| {
        // An old answer stays up while the next is on its way, and mustn't be kept under the new formula.
        let formula = tools.formula().filter(|_| !answer.is_waiting());
        let keep = |text: &String| {
            formula.clone().map(|formula| knowledge::keep_statement(tools.app, formula, text.clone()))
        };
        let line = |text: &String| vec![paragraph(text), keep(text).into_any()];
        let lines: Vec<_> =
            found.statements.iter().map(|statement| line(&statement.text).into_any()).collect();
        let body = match lines.len() {
            0 => paragraph("No single input was proved to settle the answer."),
            _ => list("Statements", lines),
        };
        vec![body, ui::hint(format!("{} {RANGES_HINT}", found.scope))].into_any()
    })
}

fn in_plane(tools: Tools) -> Derived<Option<RegionOptions>> {
    let (app, view) = (
        tools.app,
        tools.app.select(|state| (state.view.stage.clone(), state.view.row, state.table.clone())),
    );
    // Finding where the plot holds its inputs reads whole columns, so it isn't redone for every event.
    Derived::new(move |_| {
        view.track();
        tools.subject.track();
        app.peek(|state| state.subject_in_plane())
    })
}

pub(super) fn boundary(tools: Tools) -> AnyView {
    let ((picker, input), plane) = (tools.column_picker("Solve for"), in_plane(tools));
    let answer =
        tools.app.ask(move || Some(BoundaryOptions { subject: plane.get()?.subject, input: input.get() }));
    vec![picker, answered(answer, rule)].into_any()
}

fn rule(found: &Boundary) -> AnyView {
    let mut parts = Vec::new();
    for equation in &found.equations {
        let mut line = vec![typeset(&quoted_name(&found.input)), word("="), typeset(&equation.value)];
        line.extend((!equation.when.is_empty()).then(|| word("where")));
        line.extend(conditions(&equation.when));
        parts.push(display("Boundary", line));
    }
    if found.equations.is_empty() {
        parts.push(paragraph("No boundary lies within the ranges."));
    }
    if found.cases.iter().all(Vec::is_empty) || !found.held.is_empty() {
        parts.push(paragraph(&found.text));
    } else {
        let case = |(index, case): (usize, &Vec<Condition>)| {
            display("Case", (index > 0).then(|| word("or")).into_iter().chain(conditions(case)).collect())
        };
        parts.push(paragraph(format!("By this rule, {} where", found.then)));
        parts.extend(found.cases.iter().enumerate().map(case));
        parts.push(paragraph(format!("Elsewhere {}.", found.otherwise)));
    }
    parts.push(ui::notes(found.notes.iter().chain([&found.scope]).cloned()));
    parts.into_any()
}

fn conditions(conditions: &[Condition]) -> Vec<AnyView> {
    let mut parts = Vec::new();
    for condition in conditions {
        parts.extend((!parts.is_empty()).then(|| word("and")));
        match condition.op.as_str() {
            "is" => parts.push(word(&condition.text)),
            op => parts.extend([typeset(&condition.left), word(op), typeset(&condition.right)]),
        }
    }
    parts
}

pub(super) fn region(tools: Tools) -> AnyView {
    let plane = in_plane(tools);
    answered(tools.app.ask(move || plane.get()), |found| {
        found.sentences.iter().map(paragraph).chain([ui::hint(&found.scope)]).collect::<Vec<_>>().into_any()
    })
}
