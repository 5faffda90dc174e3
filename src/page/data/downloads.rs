//! Downloads the table as CSV, alone or with what was found.

use crate::App;
use crate::pool::{self, Order, Report};
use crate::ui::{self, Icon, when};
use leptos::prelude::*;
use slopewise::app::Shared;
use slopewise::protocol::tables::WriteCsv;
use slopewise::table::Table;

/// Without it, Excel takes the file for one in a Windows code page.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn buttons(app: App) -> AnyView {
    let plain = move || {
        app.peek(|state| state.table.clone()).into_iter().for_each(|table| download(app, &table, "csv"))
    };
    let with_signs = move || match app
        .peek(|state| Some(state.directions.output.as_ref()?.added_to(state.table.as_ref()?)))
    {
        Some(Ok(table)) => download(app, &Shared::new(table), "csv"),
        Some(Err(error)) => app.notify(error.to_string()),
        None => {}
    };
    view! {
        <div class="row">
            {ui::icon_button("small", Icon::Download, "Download CSV", plain)}
            {when(
                move || app.with(|state| state.directions.output.is_some()),
                move || ui::icon_button("small", Icon::Download, "Download with slopes and signs", with_signs),
            )}
        </div>
    }
    .into_any()
}

/// `extension` ends the file's name.
pub fn download(app: App, table: &Shared<Table>, extension: &str) {
    let (name, dates) = app.peek(|state| (state.file_name(extension), state.settings.dates.clone()));
    pool::start(&WriteCsv { dates }, Order { table: Some(&table.0), ..Order::default() }, move |report| {
        match report {
            Report::Done(text) if text.is_ascii() => ui::download(&name, "text/csv", &text),
            Report::Done(text) => ui::download(&name, "text/csv", &[BYTE_ORDER_MARK, &text].concat()),
            Report::Failed(message) => app.notify(message),
            Report::Progress(_) | Report::Partial(_) => {}
        }
    });
}
