//! The formula in another language, to copy or download.

use super::{Tools, answered, group};
use crate::ui::{self, Field, Icon};
use leptos::prelude::*;
use slopewise::formula::Language;
use slopewise::protocol::reasoning::Export;

const CODE_HINT: &str = "Defines f(row), where row maps column names to values.";
const FRAME_HINT: &str = "Defines f(row), where row is one row or a whole data frame.";
const CELL_HINT: &str =
    "For row 2 of a sheet that holds this table from cell A1. ±1E+300 stands for infinity.";

/// Each with its name, file extension and hint.
const LANGUAGES: [(Language, &str, &str, &str); 5] = [
    (Language::Python, "Python", "py", FRAME_HINT),
    (Language::R, "R", "R", FRAME_HINT),
    (Language::JavaScript, "JavaScript", "js", CODE_HINT),
    (Language::Excel, "Excel", "txt", CELL_HINT),
    (Language::Latex, "LaTeX", "tex", "For math mode, with the amsmath package."),
];

pub(super) fn export(tools: Tools) -> AnyView {
    let (chosen, said) = (RwSignal::new(0), RwSignal::new(String::new()));
    let answer = tools.app.ask(move || {
        Some(Export {
            formula: tools.formula()?,
            language: LANGUAGES[chosen.get()].0,
            placement: Default::default(),
        })
    });
    let picker = Field::new("Language").class("inline").select(
        LANGUAGES.iter().map(|(_, name, ..)| (name.to_string(), name.to_string())).collect(),
        move || LANGUAGES[chosen.get()].1.into(),
        move |name| {
            chosen.set(LANGUAGES.iter().position(|language| language.1 == name).unwrap_or(0));
            said.set(String::new());
        },
    );
    let copy = move || answer.get().into_iter().for_each(|code| ui::copy(&code, said));
    let download = move || {
        let name = tools.app.peek(|state| state.file_name(LANGUAGES[chosen.get_untracked()].2));
        answer.get().into_iter().for_each(|code| ui::download(&name, "text/plain", code.as_bytes()));
    };
    let buttons = [
        ui::icon_button("small", Icon::Code, "Copy", copy),
        ui::icon_button("small", Icon::Download, "Download", download),
    ];
    let mut row = Vec::from(buttons.map(|button| ui::enabled(button, move || answer.get().is_some())));
    row.push(view! { <p class="hint" role="status">{move || said.get()}</p> }.into_any());
    let code = move |code: &String| {
        let listing = view! { <pre class="listing" tabindex="0" role="group" aria-label="Exported formula">{code.clone()}</pre> };
        vec![listing.into_any(), ui::hint(LANGUAGES[chosen.get_untracked()].3)].into_any()
    };
    vec![picker, answered(answer, code), group("row", row)].into_any()
}
