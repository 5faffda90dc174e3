//! What the page offers about a table that the user brought.

use super::{Intake, edit, opening, reading};
use crate::App;
use crate::ui::{self, live, when};
use leptos::prelude::*;
use slopewise::table::{Kind, wording::counted};

pub fn all(intake: Intake, is_viewing: RwSignal<bool>) -> AnyView {
    vec![
        opening::progress(intake),
        reading::sheet_picker(intake),
        notes_offer(intake.app, is_viewing),
        classes_offer(intake),
        opening::question(intake),
    ]
    .into_any()
}

/// Says that reading had something to remark on, and leads there.
fn notes_offer(app: App, is_viewing: RwSignal<bool>) -> AnyView {
    let remarks = app.select(|state| state.origin.remarks.clone());
    live(move || {
        let Some(remarks) = remarks.get().filter(|remarks| !remarks.notes.is_empty()) else {
            return ().into_any();
        };
        let text = match remarks.bad_cells.first() {
            Some(cell) => format!(
                "\"{}\" on line {} doesn't fit its column, and counts as missing.",
                cell.text, cell.line
            ),
            None => remarks.notes[0].clone(),
        };
        let label = format!("See {}", counted(remarks.notes.len(), "note"));
        offer(text, ui::button("small", label, move || is_viewing.set(true)))
    })
}

fn classes_offer(intake: Intake) -> AnyView {
    let app = intake.app;
    let target = app.select(|state| (state.table.clone(), state.settings.target.clone()));
    let is_zero_one = move || {
        let (table, target) = target.get();
        table.is_some_and(|table| table.column(&target).is_ok_and(|column| column.is_zero_one()))
    };
    when(is_zero_one, move || {
        let convert = move || edit::change_kind(intake, target.get_untracked().1, Kind::Category);
        offer("The target is always 0 or 1.".into(), ui::button("small", "Treat as two classes", convert))
    })
}

fn offer(text: String, button: AnyView) -> AnyView {
    view! { <div class="offer" role="status"><p>{text}</p>{button}</div> }.into_any()
}
