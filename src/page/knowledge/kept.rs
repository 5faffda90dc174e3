//! The table's own knowledge: kept formulas, terms, statements and notes.

use super::domains::Promoting;
use super::{adder, entries, entry, library, remove_button};
use crate::ui::{self, live, paragraph};
use crate::{App, Derived};
use leptos::prelude::*;
use slopewise::app::State;
use slopewise::knowledge::{Item, ItemKind, Library};

/// A switch that keeps an item, or lets it go again.
pub fn button(app: App, item: impl Fn() -> Option<Item> + Send + Sync + 'static) -> AnyView {
    any_button(app, Box::new(item))
}

fn any_button(app: App, item: Box<dyn Fn() -> Option<Item> + Send + Sync>) -> AnyView {
    let item = Derived::new(move |_| item());
    let is_kept =
        move || app.with(|state| item.get().is_some_and(|item| state.settings.kept.items.contains(&item)));
    let toggle = move || match (item.get_untracked(), untrack(is_kept)) {
        (Some(item), true) => forget(app, &item),
        (Some(item), false) => app.set(|settings| settings.keep(item)),
        (None, _) => {}
    };
    ui::pressed(ui::button("small keep", "Keep", toggle), is_kept)
}

fn forget(app: App, item: &Item) {
    app.set(|settings| settings.kept.items.retain(|other| other != item));
}

fn about_target(state: &State, kind: ItemKind, text: &str) -> Item {
    let (target, positive) = (Some(state.settings.target.clone()), state.positive().map(String::from));
    Item { target, positive, ..Item::new(kind, text) }
}

/// Keeps the formula on show.
pub fn formula_button(app: App) -> AnyView {
    button(app, move || app.with(|state| Some(about_target(state, ItemKind::Formula, state.formula()?))))
}

/// Keeps a statement that was derived from a formula.
pub fn keep_statement(app: App, formula: String, text: String) -> AnyView {
    let item =
        Item { formula: Some(formula), ..app.peek(|state| about_target(state, ItemKind::Statement, &text)) };
    button(app, move || Some(item.clone()))
}

pub fn list(app: App, promoting: Promoting) -> AnyView {
    let items = app.select(|state| state.settings.kept.items.clone());
    let export =
        move || library::download(app, "kept", &Library { kept: items.get_untracked(), domains: Vec::new() });
    vec![
        live(move || match items.get() {
            items if items.is_empty() => ui::hint(
                "Press Keep beside a formula, a term or a statement. What you keep is saved with this work.",
            ),
            items => entries("Kept", items.into_iter().map(|item| line(app, item, promoting)).collect()),
        }),
        adder("Add note", "Anything worth remembering", move |text| {
            app.set(|settings| settings.keep(Item::new(ItemKind::Note, text)));
            Ok(())
        }),
        ui::when(
            move || !items.read().is_empty(),
            move || ui::icon_button("small", ui::Icon::Download, "Export what is kept", export),
        ),
    ]
    .into_any()
}

fn line(app: App, item: Item, promoting: Promoting) -> AnyView {
    let target = item.target.as_deref().unwrap_or("the target");
    let (content, caption) = match (item.kind, &item.positive, &item.formula) {
        (ItemKind::Formula, Some(class), _) => {
            (super::formula(&item.text), format!("Above 0 where {target} is {class}"))
        }
        (ItemKind::Formula, ..) => (super::formula(&item.text), format!("Formula for {target}")),
        (ItemKind::Term, ..) => (super::formula(&item.text), "Term".into()),
        (ItemKind::Statement, _, Some(formula)) => {
            (paragraph(&item.text), format!("Statement from {formula}"))
        }
        (ItemKind::Statement, ..) => (paragraph(&item.text), "Statement".into()),
        (ItemKind::Note, ..) => (paragraph(&item.text), "Note".into()),
    };
    let item = StoredValue::new(item);
    let use_button =
        move || ui::button("small", "Use", move || app.set(|settings| settings.use_item(&item.get_value())));
    let buttons = vec![
        ui::when(move || app.with(|state| state.settings.can_use(&item.read_value())), use_button),
        ui::button("small", "Promote", move || promoting.set(Some((&item.get_value()).into()))),
        remove_button(move || forget(app, &item.get_value())),
    ];
    entry(vec![content, ui::hint(caption)].into_any(), buttons)
}
