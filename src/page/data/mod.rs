//! Opening, sampling and viewing tables.

mod columns;
mod downloads;
mod edit;
pub mod function;
mod intake;
pub mod load;
pub mod offers;
pub mod opening;
mod reading;
mod rows;
pub mod viewer;

use crate::ui::{self, Icon};
use crate::{App, later};
pub use downloads::download;
pub use edit::put;
pub use intake::Intake;
use leptos::prelude::*;
pub use load::read;
use slopewise::app::{Event, Settings, Source, View, Work, picture};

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
        {later::view_on_arrival(move |later| later.file_offers(intake, is_viewing))}
        {opening::listen(intake)}
        {ui::dialog("", "Paste a table", is_pasting, move || later::view(move |later| later.paste_dialog(intake, is_pasting)))}
        {ui::dialog("wide", "Table", is_viewing, move || later::view(move |later| later.table_dialog(intake)))}
    }
    .into_any()
}
