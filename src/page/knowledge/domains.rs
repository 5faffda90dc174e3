//! Named domains: promoting knowledge to one, applying one to the table, and exchanging them as files.

use super::{adder, entries, entry, library, remove_button};
use crate::ui::{self, Field, dialog, live, paragraph, row};
use crate::{App, Derived, site};
use leptos::prelude::*;
use slopewise::knowledge::{ApplyOptions, ColumnMatch, Domain, Library};
use slopewise::table::wording::{counted, quoted};
use wasm_bindgen_futures::spawn_local;

/// Knowledge that waits for the user to say which domain it goes to.
pub type Promoting = RwSignal<Option<Domain>>;
/// How the last action ended.
type Outcome = RwSignal<Option<Result<String, String>>>;

fn told(outcome: Outcome) -> AnyView {
    live(move || match outcome.get() {
        Some(Ok(message)) => view! { <p class="hint" role="status">{message}</p> }.into_any(),
        Some(Err(message)) => ui::error(message),
        None => ().into_any(),
    })
}

/// A signal for a dialog that is open while `subject` holds something.
fn open_for(subject: RwSignal<Option<Domain>>) -> RwSignal<bool> {
    let open = RwSignal::new(false);
    Effect::new(move || open.set(subject.read().is_some()));
    open
}

pub fn promotion(app: App, promoting: Promoting) -> AnyView {
    dialog("", "Save to a domain", open_for(promoting), move || {
        let outcome = Outcome::default();
        library::refresh(move |cause| _ = outcome.try_set(Some(Err(cause))));
        let save = move |name: &str| {
            let (name, Some(new)) = (name.to_owned(), promoting.get_untracked()) else { return };
            let change = move |library: &mut Library| {
                let changes = library.promote(&name, new.clone()).map_err(|cause| cause.to_string())?;
                Ok(format!("Saved to the domain \"{name}\". {}", changes.join(" ")))
            };
            library::change(change, move |result| match result {
                Ok(message) => {
                    promoting.try_set(None);
                    app.notify(message);
                }
                refusal => _ = outcome.try_set(Some(refusal)),
            });
        };
        let choice = move |domain: Domain| {
            entry(
                paragraph(&domain.name),
                vec![ui::button("small", "Add to this", move || save(&domain.name))],
            )
        };
        vec![
            ui::hint(
                "A domain is saved in this browser, and can be applied to any table with matching columns.",
            ),
            live(move || entries("Domains", library::get().domains.into_iter().map(choice).collect())),
            adder("Create domain", "A name, such as Pendulums", move |name| {
                save(name);
                Ok(())
            }),
            told(outcome),
        ]
        .into_any()
    })
}

pub fn section(app: App) -> AnyView {
    let (outcome, applying, deleted) =
        (Outcome::default(), RwSignal::new(None), RwSignal::new(None::<Domain>));
    library::refresh(move |cause| _ = outcome.try_set(Some(Err(cause))));
    let card = move |domain: Domain| {
        let domain = StoredValue::new(domain);
        let name = move || domain.read_value().name.clone();
        let export = move || {
            library::download(app, &name(), &Library { domains: vec![domain.get_value()], kept: Vec::new() })
        };
        let delete = move || {
            deleted.set(Some(domain.get_value()));
            let name = name();
            change(outcome, move |library| {
                library.domains.retain(|other| other.name != name);
                format!("\"{name}\" was deleted.")
            });
        };
        let buttons = row(vec![
            ui::button("small", "Apply", move || applying.set(Some(domain.get_value()))),
            ui::button("small", "Export", export),
            ui::button("small quiet", "Delete", delete),
        ]);
        let contents = ui::fold(name(), false, move || contents(&domain.read_value(), outcome));
        view! { <div class="domain" role="group" aria-label=name()>{contents}{buttons}</div> }.into_any()
    };
    let restore = move || {
        let Some(domain) = deleted.write().take() else { return };
        change(outcome, move |library| format!("\"{}\" is back.", library.add(domain.clone())));
    };
    vec![
        live(move || match library::get().domains {
            domains if domains.is_empty() => {
                ui::hint("None is saved yet. Promote something that you kept, or save what the search knows.")
            }
            domains => domains.into_iter().map(card).collect::<Vec<_>>().into_any(),
        }),
        told(outcome),
        row(vec![
            importer(app, outcome),
            ui::when(
                move || deleted.read().is_some(),
                move || ui::button("small", "Undo the deletion", restore),
            ),
        ]),
        dialog("", "Apply a domain", open_for(applying), move || application(app, applying, outcome)),
    ]
    .into_any()
}

fn change(outcome: Outcome, change: impl Fn(&mut Library) -> String + 'static) {
    library::change(move |library| Ok(change(library)), move |result| _ = outcome.try_set(Some(result)));
}

fn contents(domain: &Domain, outcome: Outcome) -> AnyView {
    let line = |text: String| {
        let (name, shown) = (domain.name.clone(), paragraph(&text));
        let remove = move || {
            let (name, text) = (name.clone(), text.clone());
            change(outcome, move |library| {
                library
                    .domains
                    .iter_mut()
                    .filter(|domain| domain.name == name)
                    .for_each(|domain| domain.forget(&text));
                format!("Removed from \"{name}\": {text}")
            });
        };
        entry(shown, vec![remove_button(remove)])
    };
    entries("Contents", domain.lines().into_iter().map(line).collect())
}

fn importer(app: App, outcome: Outcome) -> AnyView {
    let chosen = move |file: web_sys::File| {
        spawn_local(async move {
            let start = file.slice_with_f64_and_f64(0.0, slopewise::knowledge::LONGEST_FILE as f64 + 1.0);
            let text = site::text_of(&start.expect("a file can be sliced")).await;
            match Library::from_json(&text.unwrap_or_default()) {
                Ok(file) => import(app, file, outcome),
                Err(cause) => _ = outcome.try_set(Some(Err(cause.to_string()))),
            }
        });
    };
    ui::file_button("small", "Import knowledge", ".json,.jsonld", Box::new(chosen))
}

fn import(app: App, Library { domains, kept }: Library, outcome: Outcome) {
    let items = counted(kept.len(), "kept item");
    let add = move |library: &mut Library| {
        let names: Vec<_> = domains.iter().map(|domain| library.add(domain.clone())).collect();
        Ok(match quoted(names.iter().map(String::as_str), 8) {
            names if names.is_empty() => format!("Imported {items}."),
            names => format!("Imported {names}, and {items}."),
        })
    };
    library::change(add, move |result| {
        if result.is_ok() {
            app.set(|settings| kept.into_iter().for_each(|item| settings.keep(item)));
        }
        outcome.try_set(Some(result));
    });
}

/// Lets the user check and change which column stands for which.
fn application(app: App, applying: RwSignal<Option<Domain>>, outcome: Outcome) -> AnyView {
    let (Some(domain), Some(table)) = (applying.get_untracked(), app.peek(|state| state.table.clone()))
    else {
        return ui::error("Open a table first.");
    };
    let target = app.peek(|state| state.settings.target.clone());
    let others = table.columns().iter().map(|column| column.name.clone()).filter(|name| *name != target);
    let choices: Vec<_> =
        [(String::new(), "Leave out".into())].into_iter().chain(ui::named(others)).collect();
    let names = domain.columns();
    let options = RwSignal::new(ApplyOptions { domain, target: Some(target), columns: Default::default() });
    let table = StoredValue::new(table);
    let applied =
        Derived::new(move |_| options.read().apply(&table.read_value()).map_err(|cause| cause.to_string()));
    let picker = |name: String| {
        let (field, key) = (Field::new(format!("{name} is")).class("inline"), name.clone());
        let matched = move || {
            let found =
                |columns: Vec<ColumnMatch>| columns.into_iter().find(|found| found.name == name)?.column;
            let chosen = options.read().columns.get(&name).cloned();
            chosen.unwrap_or_else(|| found(applied.get().ok()?.columns)).unwrap_or_default()
        };
        let choose = move |column: String| {
            _ = options.write().columns.insert(key.clone(), Some(column).filter(|it| !it.is_empty()))
        };
        field.select(choices.clone(), matched, choose)
    };
    let refusal = Outcome::default();
    let apply = move || {
        let Ok(applied) = applied.get_untracked() else { return };
        let (name, mut result) = (applied.domain.name.clone(), Ok(Vec::new()));
        app.set(|settings| result = settings.apply_domain(&table.read_value(), applied.domain));
        match result {
            Ok(changes) => {
                outcome.set(Some(Ok(format!("\"{name}\" now binds the search. {}", changes.join(" ")))));
                applying.set(None);
            }
            Err(cause) => refusal.set(Some(Err(cause.to_string()))),
        }
    };
    vec![
        ui::hint("Say which of this table's columns stands for each of the domain's. Their units must be the same."),
        names.into_iter().map(picker).collect::<Vec<_>>().into_any(),
        live(move || applied.get().map_or_else(ui::error, |applied| ui::notes(applied.notes))),
        told(refusal),
        ui::enabled(ui::button("primary", "Apply to this table", apply), move || applied.read().is_ok()),
    ]
    .into_any()
}
