//! Opening, sampling and viewing tables.

mod columns;
mod downloads;
mod edit;
mod function;
mod intake;
mod load;
mod opening;
mod reading;
mod rows;
mod viewer;

use crate::App;
use crate::ui::{self, Icon, live, when};
pub use downloads::download;
pub use edit::put;
pub use function::source_form;
use intake::Intake;
use leptos::prelude::*;
pub use load::{load, read};
use slopewise::app::{Event, Settings, Source, View, Work, picture};
use slopewise::table::{Kind, wording::counted};

/// The ways to bring data in and to see it, under the example picker.
pub fn buttons(app: App) -> AnyView {
    let intake = Intake::new(app);
    let (is_pasting, is_viewing) = (RwSignal::new(false), RwSignal::new(false));
    let open = move |work| app.emit(Event::Opened(Box::new(work)));
    let sample = move || {
        let settings = Settings { source: Source::Function(Box::default()), ..Settings::default() };
        open(Work::new(settings, View::default(), None));
    };
    let view_table = ui::icon_button("small", Icon::Table, "Table and columns", move || is_viewing.set(true));
    view! {
        <div class="data-buttons">
            {opening::file_button(intake)}
            {ui::icon_button("small", Icon::Paste, "Paste", move || is_pasting.set(true))}
            {ui::icon_button("small", Icon::Function, "Function", sample)}
            {ui::icon_button("small", Icon::Brush, "Paint", move || open(picture::blank_painting(false)))}
            {ui::enabled(view_table, move || app.with(|state| state.table.is_some()))}
        </div>
        {opening::progress(intake)}
        {reading::sheet_picker(intake)}
        {notes_offer(app, is_viewing)}
        {classes_offer(intake)}
        {opening::listen(intake)}
        {ui::dialog("", "Paste a table", is_pasting, move || opening::paste_box(intake, is_pasting))}
        {opening::question(intake)}
        {ui::dialog("wide", "Table", is_viewing, move || viewer::table(intake))}
    }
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
