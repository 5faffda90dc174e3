//! The table dialog: what reading remarked on, the columns or the rows, and the downloads.

use super::intake::Intake;
use super::{columns, downloads, edit, reading, rows};
use crate::Derived;
use crate::ui::{self, Field, choices, live, when};
use leptos::prelude::*;
use slopewise::table::wording::{counted, grouped};
use std::ops::Range;

/// A wider table is shown so many columns at a time.
const COLUMNS_AT_ONCE: usize = 40;

pub fn table(intake: Intake) -> AnyView {
    let app = intake.app;
    let size = app
        .select(|state| state.table.as_ref().map_or((0, 0), |table| (table.rows(), table.columns().len())));
    let title = move || {
        let ((rows, columns), name) = (size.get(), app.with(|state| state.name()));
        format!("{name}: {}, {}", counted(rows, "row"), counted(columns, "column"))
    };
    let remarks = app.select(|state| state.origin.remarks.clone());
    let notice = app.select(|state| state.notice.clone());
    let old_notice = notice.get_untracked();
    let part = RwSignal::new("columns".to_owned());
    let first = RwSignal::new(0);
    let shown = Derived::new(move |_| {
        let columns = size.get().1;
        let first = Some(first.get()).filter(|&first| first < columns).unwrap_or(0);
        first..columns.min(first + COLUMNS_AT_ONCE)
    });
    let parts = choices(&[("columns", "Columns"), ("rows", "Rows")]);
    view! {
        <div class="row table-head">
            <h3>{title}</h3>
            {live(move || pager(size.get().1, first, shown))}
            {Field::new("Show").class("unlabeled").segments(parts, move || part.get(), move |chosen| part.set(chosen))}
        </div>
        // The page's own notice is hidden behind the dialog.
        {live(move || notice.get().filter(|text| Some(text) != old_notice.as_ref()).map(ui::error).into_any())}
        {live(move || remarks.get().map(|remarks| notes(&remarks.notes)).into_any())}
        {when(move || *part.read() == "columns", move || columns::list(intake, shown))}
        {when(move || *part.read() == "rows", move || rows::grid(app, shown))}
        {ui::fold("Add a computed column", false, move || edit::computed_column(app))}
        {when(move || intake.file().is_some(), move || ui::fold("How the file is read", false, move || reading::options(intake)))}
        {downloads::buttons(app)}
    }
    .into_any()
}

fn notes(notes: &[String]) -> AnyView {
    let list = (!notes.is_empty()).then(|| ui::notes(notes.to_vec()));
    list.map(|list| view! { <div class="remarks scrolls" tabindex="0" role="group" aria-label="Notes">{list}</div> }).into_any()
}

fn pager(columns: usize, first: RwSignal<usize>, shown: Derived<Range<usize>>) -> AnyView {
    if columns <= COLUMNS_AT_ONCE {
        return ().into_any();
    }
    let page = |start: usize| {
        (
            start.to_string(),
            format!("{} to {}", grouped(start + 1), grouped(columns.min(start + COLUMNS_AT_ONCE))),
        )
    };
    Field::new("Columns on show").class("inline").select(
        (0..columns).step_by(COLUMNS_AT_ONCE).map(page).collect(),
        move || shown.get().start.to_string(),
        move |start| first.set(start.parse().unwrap_or(0)),
    )
}
