//! The preview: each column's kind, role, distribution and missing cells.

use super::{edit, intake::Intake};
use crate::ask::Answer;
use crate::ui::{self, Field, choices, live};
use crate::{App, Derived};
use leptos::prelude::*;
use slopewise::app::wording::quantity;
use slopewise::protocol::tables::ProfileColumns;
use slopewise::table::wording::{counted, grouped, shortened};
use slopewise::table::{Distribution, Kind, Profile, date_text};
use std::ops::Range;

pub fn list(intake: Intake, shown: Derived<Range<usize>>) -> AnyView {
    let app = intake.app;
    let profiles = app.ask(|| Some(ProfileColumns {}));
    let inputs = app.select(|state| state.inputs());
    let names = app.select(move |state| {
        let columns = state.table.as_ref().and_then(|table| table.columns().get(shown.get()));
        columns.unwrap_or_default().iter().map(|column| column.name.clone()).collect::<Vec<_>>()
    });
    let lines = move || {
        let line = |(index, name)| line(intake, index, name, inputs, profiles);
        shown.get().zip(names.get()).map(line).collect::<Vec<_>>().into_any()
    };
    let headings = ["Column", "Kind", "Role", "Distribution", "Missing"];
    view! {
        <div class="scrolls" tabindex="0" role="group" aria-label="Columns">
            <table class="columns">
                <thead><tr>{Vec::from(headings.map(|heading| view! { <th scope="col">{heading}</th> }))}</tr></thead>
                <tbody>{live(lines)}</tbody>
            </table>
        </div>
        {live(move || profiles.error().map(ui::error).into_any())}
    }
    .into_any()
}

fn line(
    intake: Intake,
    index: usize,
    name: String,
    inputs: Derived<Vec<String>>,
    profiles: Answer<Vec<Profile>>,
) -> AnyView {
    let app = intake.app;
    let name = StoredValue::new(name);
    let profile = move || profiles.get()?.get(index).cloned();
    let is_date = app.peek(|state| state.holds_dates(&name.read_value()));
    let kind = Field::new(format!("Kind of {}", name.read_value())).class("unlabeled").select(
        choices(&[("number", if is_date { "Date" } else { "Number" }), ("category", "Category")]),
        move || {
            let kind = app.with(|state| Some(state.table.as_ref()?.columns().get(index)?.kind()));
            if kind == Some(Kind::Category) { "category" } else { "number" }.into()
        },
        move |kind| {
            edit::change_kind(
                intake,
                name.get_value(),
                if kind == "number" { Kind::Number } else { Kind::Category },
            )
        },
    );
    let summary = move || {
        let is_date = app.peek(|state| state.holds_dates(&name.read_value()));
        profile().map(|profile| distribution(&profile, is_date)).into_any()
    };
    view! {
        <tr>
            <th scope="row">{name.get_value()}</th>
            <td>{kind}</td>
            <td>{role(app, name, inputs)}</td>
            <td>{live(summary)}</td>
            <td>{move || profile().map(|profile| grouped(profile.missing))}</td>
        </tr>
    }
    .into_any()
}

fn role(app: App, name: StoredValue<String>, inputs: Derived<Vec<String>>) -> AnyView {
    let get = move || match name.get_value() {
        name if app.with(|state| state.settings.target == name) => "target",
        name if inputs.read().contains(&name) => "input",
        _ => "unused",
    };
    let set = move |role: String| {
        let (name, mut inputs) = (name.get_value(), inputs.get_untracked());
        inputs.retain(|input| *input != name);
        app.set(|settings| {
            if role == "target" {
                return settings.choose_target(name);
            }
            // There is always a target, so the last input takes over from one that gets another role.
            if settings.target == name {
                let Some(heir) = inputs.pop() else { return };
                settings.choose_target(heir);
            }
            inputs.extend((role == "input").then_some(name));
            settings.choose_inputs(inputs);
        });
    };
    let roles = choices(&[("input", "Input"), ("target", "Target"), ("unused", "Not used")]);
    Field::new(format!("Role of {}", name.read_value())).class("unlabeled").select(
        roles,
        move || get().into(),
        set,
    )
}

fn distribution(profile: &Profile, is_date: bool) -> AnyView {
    let end = |value: f64| {
        if value.fract() == 0.0 && value.abs() < 1e6 {
            value.to_string().replace('-', "−")
        } else {
            quantity(value)
        }
    };
    let (counts, mut text) = match &profile.distribution {
        Distribution::Empty => (Vec::new(), "No values".into()),
        Distribution::Numbers { least, most, counts, .. } if is_date => {
            (counts.clone(), format!("{} to {}", date_text(*least), date_text(*most)))
        }
        Distribution::Numbers { least, most, mean, counts } => {
            (counts.clone(), format!("{} to {}, mean {}", end(*least), end(*most), quantity(*mean)))
        }
        Distribution::Labels { commonest, labels } => {
            let named = commonest
                .iter()
                .take(3)
                .map(|(label, rows)| format!("{} ({})", shortened(label), grouped(*rows)));
            let more = (*labels > 3).then(|| counted(labels - 3, "other"));
            (
                commonest.iter().map(|(_, rows)| *rows).collect(),
                named.chain(more).collect::<Vec<_>>().join(", "),
            )
        }
    };
    if let Some(unusable) = profile.unusable {
        text += &format!(". It {}, so it isn't an input by default.", unusable.reason());
    }
    view! { <div class="distribution">{bars(&counts)}<span>{text}</span></div> }.into_any()
}

fn bars(counts: &[usize]) -> AnyView {
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    let width = 100 / counts.len().max(5);
    // Rounding up keeps a bin with one row visible.
    let bar = |(bin, count): (usize, &usize)| {
        format!("M{} 24v-{}h{}V24z", bin * width, (24 * count).div_ceil(most), width - 1)
    };
    let path: String = counts.iter().enumerate().map(bar).collect();
    view! { <svg viewBox="0 0 100 24" aria-hidden="true"><path d=path /></svg> }.into_any()
}
