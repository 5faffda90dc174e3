//! The smallest change that flips the chosen row's class, in words and as an arrow on the plot.

use super::{Tools, answered};
use crate::stage;
use crate::ui::{self, Field, live, paragraph, when};
use leptos::prelude::*;
use slopewise::app::{picture::Overlay, reasoning::place_of, wording::quantity};
use slopewise::reason::{WayOut, WayOutOptions};

pub(super) fn way_out(tools: Tools) -> AnyView {
    let app = tools.app;
    let row = app.select(|state| state.view.row);
    let rows = app.select(|state| state.table.as_ref().map_or(0, |table| table.rows()));
    let fixed = app.select(|state| state.settings.fixed.clone());
    let answer = app.ask(move || {
        let mut fixed = fixed.get();
        fixed.retain(|name| tools.columns.read().iter().any(|(used, _)| used == name));
        Some(WayOutOptions { subject: tools.subject.get()?, row: row.get()?, fixed })
    });
    stage::overlay(app, move || {
        let (found, table) = (answer.get()?, app.peek(|state| state.table.clone())?);
        let to: Vec<_> = found.changes.iter().filter_map(|change| place_of(change, &table)).collect();
        (!to.is_empty()).then_some(Overlay::WayOut { row: row.get()?, to })
    });
    let row_field = move || {
        Field::new("Row").hint("Click a row on the plot, or type its number.").optional(
            1.0..=rows.get() as f64,
            true,
            move || row.get().map(|row| row as f64 + 1.0),
            move |number| app.look(|view| view.choose_row(number.map(|number| number as usize - 1))),
        )
    };
    let fixed_field = move || {
        let names: Vec<_> = tools.columns.get().into_iter().map(|(name, _)| name).collect();
        let choices = ui::named(&names);
        // Fixed inputs that this formula doesn't use stay fixed.
        let set = move |chosen: Vec<String>| {
            app.set(|settings| {
                settings.fixed.retain(|name| !names.contains(name));
                settings.fixed.extend(chosen);
            });
        };
        Field::new("Inputs that can't change").chips(choices, move || fixed.get(), set)
    };
    vec![
        live(row_field),
        live(fixed_field),
        when(move || row.get().is_some(), move || answered(answer, sentences)),
    ]
    .into_any()
}

fn sentences(found: &WayOut) -> AnyView {
    let size = found.distance.map(|distance| {
        let claim = if found.proved { "the smallest there is" } else { "the smallest found" };
        format!("That is a change of {} standard deviations, {claim}.", quantity(distance))
    });
    let caution = "This describes the model. It isn't advice, and says nothing about causes.".into();
    vec![paragraph(&found.text), ui::notes(size.into_iter().chain([found.scope.clone(), caution]))].into_any()
}
