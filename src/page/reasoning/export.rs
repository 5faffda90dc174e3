//! The formula in another language, to copy or download.

use super::answered;
use crate::App;
use crate::ui::{self, Field, Icon, live, when};
use leptos::prelude::*;
use slopewise::formula::Language;
use slopewise::protocol::reasoning::Export;
use slopewise::table::Placement;

const CODE_HINT: &str = "Defines f(row), where row maps column names to values.";
const FRAME_HINT: &str = "Defines f(row), where row is one row or a whole data frame.";
const CELL_HINT: &str =
    "Paste it beside the first row of data, and fill it down. ±1E+300 stands for infinity.";

/// Each with its name, file extension and hint.
const LANGUAGES: [(Language, &str, &str, &str); 5] = [
    (Language::Python, "Python", "py", FRAME_HINT),
    (Language::R, "R", "R", FRAME_HINT),
    (Language::JavaScript, "JavaScript", "js", CODE_HINT),
    (Language::Excel, "Excel", "txt", CELL_HINT),
    (Language::Latex, "LaTeX", "tex", "For math mode, with the amsmath package."),
];

/// For the findings.
pub fn button(app: App) -> AnyView {
    let is_open = RwSignal::new(false);
    let button = ui::button("small", "Export", move || is_open.set(true));
    vec![
        ui::enabled(button, move || app.with(|state| state.settled_formula().is_some())),
        ui::dialog("", "Export the formula", is_open, move || export(app)),
    ]
    .into_any()
}

pub(super) fn export(app: App) -> AnyView {
    let formula = app.select(|state| state.settled_formula().map(String::from));
    let remarks = app.peek(|state| state.origin.remarks.clone());
    let is_from_workbook = remarks.as_ref().is_some_and(|remarks| remarks.sheet.is_some());
    let placement = RwSignal::new(remarks.and_then(|remarks| remarks.placement.clone()).unwrap_or_default());
    let name = RwSignal::new(if is_from_workbook { "Excel" } else { "Python" }.to_owned());
    let chosen = move || LANGUAGES.into_iter().find(|it| it.1 == *name.read()).unwrap_or(LANGUAGES[0]);
    let answer = app.ask(move || {
        Some(Export { formula: formula.get()?, language: chosen().0, placement: placement.get() })
    });

    let said = RwSignal::new(String::new());
    let picker = Field::new("Language").class("inline").select(
        ui::named(LANGUAGES.map(|language| language.1)),
        move || name.get(),
        move |chosen| {
            name.set(chosen);
            said.set(String::new());
        },
    );
    let copy = move || answer.get().into_iter().for_each(|code| ui::copy(&code, said));
    let download = move || {
        let name = app.peek(|state| state.file_name(untrack(chosen).2));
        answer.get().into_iter().for_each(|code| ui::download(&name, "text/plain", code.as_bytes()));
    };
    let buttons = [
        ui::icon_button("small", Icon::Code, "Copy", copy),
        ui::icon_button("small", Icon::Download, "Download", download),
    ];
    let mut row = Vec::from(buttons.map(|button| ui::enabled(button, move || answer.get().is_some())));
    row.push(ui::status(said));
    let code = move |code: &String| {
        view! { <pre class="listing" tabindex="0" role="group" aria-label="Exported formula">{code.clone()}</pre> }
            .into_any()
    };
    vec![
        picker,
        when(move || chosen().0 == Language::Excel, move || first_cell(app, placement)),
        answered(answer, code),
        live(move || ui::hint(chosen().3)),
        ui::row(row),
    ]
    .into_any()
}

/// Pasted cells don't say where they came from, and the user may have moved a file's.
fn first_cell(app: App, placement: RwSignal<Placement>) -> AnyView {
    let column = app.peek(|state| Some(state.table.as_ref()?.columns().first()?.name.clone()));
    Field::new("First cell of data")
        .hint(format!("Where your sheet has the first value of “{}”.", column.unwrap_or_default()))
        .checked_text(
            move || placement.read().cell(0),
            move |cell| {
                let moved =
                    placement.read_untracked().moved_to(&cell).ok_or("Enter one cell, such as B5.")?;
                placement.set(moved);
                Ok(())
            },
        )
}
