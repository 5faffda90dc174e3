//! Changes a column's kind, or adds a computed column. The workers make the new column.

use super::intake::Intake;
use super::load;
use crate::App;
use crate::pool::{self, Order, Report};
use crate::ui::{self, Field, live};
use leptos::prelude::*;
use slopewise::app::{Event, Shared, Source};
use slopewise::protocol::{Task, tables::ChangeKind};
use slopewise::sample::ComputedColumn;
use slopewise::table::{Column, Kind, Outcome, Table};

pub fn change_kind(intake: Intake, column: String, kind: Kind) {
    let app = intake.app;
    let Some(table) = app.peek(|state| state.table.clone()) else { return };
    let change = ChangeKind { column: column.clone(), kind };
    let convert =
        move || ask_for_column(app, &change, move |result| _ = result.map_err(|message| app.notify(message)));
    // The file still has the cells that didn't fit the old kind.
    let Some(mut file) = untrack(|| intake.file()) else { return convert() };
    file.options.kinds.insert(column.clone(), kind);
    let done = move |outcome| match &outcome {
        Ok(Outcome::Read(reading)) if let Ok(column) = reading.table.column(&column) => {
            _ = put(app, &table, column.clone()).map_err(|message| app.notify(message));
        }
        _ => convert(),
    };
    load::read(file.bytes, file.options, |_| {}, done);
}

fn ask_for_column(app: App, task: &impl Task<Output = Column>, done: impl Fn(Result<(), String>) + 'static) {
    let Some(table) = app.peek(|state| state.table.clone()) else { return };
    let asked = table.clone();
    pool::start(task, Order { table: Some(&table.0), ..Order::default() }, move |report| match report {
        Report::Done(column) => done(put(app, &asked, column)),
        Report::Failed(message) => done(Err(message)),
        Report::Progress(_) | Report::Partial(_) => {}
    });
}

/// Puts the column in the table that it was made for, if that is still on show.
pub fn put(app: App, table: &Shared<Table>, column: Column) -> Result<(), String> {
    if app.peek(|state| state.table.as_ref() != Some(table)) {
        return Err(format!("The table changed while \"{}\" was being made. Try again.", column.name));
    }
    let edited = table.with_column(column).map_err(|error| error.to_string())?;
    let name = app.peek(|state| match &state.settings.source {
        Source::Own(name) => name.clone(),
        _ => format!("{} (edited)", state.name()),
    });
    app.emit(Event::TableEdited(Source::Own(name), Shared::new(edited)));
    Ok(())
}

pub fn computed_column(app: App) -> AnyView {
    let (name, formula) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let said = RwSignal::new(None::<Result<String, String>>);
    let add = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let column = ComputedColumn { name: name.get_untracked(), formula: formula.get_untracked() };
        let added = format!("Added \"{}\".", column.name.trim());
        ask_for_column(app, &column, move |result| _ = said.try_set(Some(result.map(|()| added.clone()))));
    };
    let outcome = move || match said.get() {
        Some(Ok(text)) => view! { <p class="hint" role="status">{text}</p> }.into_any(),
        Some(Err(message)) => ui::error(message),
        None => ui::hint("Such as log(mass) or weight / height^2. A name with spaces goes in `backticks`."),
    };
    view! {
        <form class="computed" on:submit=add>
            {Field::new("Name").text(move || name.get(), move |text| name.set(text))}
            {Field::new("Formula").text(move || formula.get(), move |text| formula.set(text))}
            <button type="submit">"Add column"</button>
        </form>
        {live(outcome)}
    }
    .into_any()
}
