//! Opens what the host's page asks for, and tells it the findings.
//!
//! Invariant: the host hears nothing of a table that the visitor brought.

use crate::{App, data, lesson};
use leptos::prelude::*;
use serde_json::json;
use slopewise::app::figure::{self, Figure};
use slopewise::app::{Embed, Event, Job, Panel, Shared, Source, State, Status, Work};
use slopewise::table::{Outcome, Table};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, UrlSearchParams};

#[wasm_bindgen(raw_module = "#www/embed/frame.js")]
extern "C" {
    #[wasm_bindgen(js_name = listenToHost)]
    fn listen_to_host(on_data: JsValue, on_unreadable: JsValue);
    #[wasm_bindgen(js_name = tellHost)]
    fn tell_host(json: &str);
}

thread_local! {
    static HOSTS_TABLE: RefCell<Option<Shared<Table>>> = const { RefCell::new(None) };
}

pub fn start(app: App, query: &UrlSearchParams) {
    let figure = Figure::read(&|name| query.get(name), &window().location().hash().unwrap_or_default());
    let Figure { panels, theme, lesson, .. } = figure.as_ref().cloned().unwrap_or_default();
    app.emit(Event::Embedded(Embed { panels }));
    app.emit(Event::ThemeChosen(theme));
    match (&figure, lesson) {
        (Err(error), _) => app.notify(error.to_string()),
        (Ok(_), Some(id)) => lesson::open(app, &id, 0),
        (Ok(_), None) if query.has("hosted") => {}
        (Ok(figure), None) => open(app, figure, None),
    }
    listen(app, figure.unwrap_or_default());
    report(app);
}

fn open(app: App, figure: &Figure, hosted: Option<Work>) {
    // The page would quietly fall back on another column, and the author would never know.
    let table = hosted.as_ref().and_then(|work| work.table.as_ref());
    let mut names = figure.target.iter().chain(figure.inputs.iter().flatten());
    if let Some(error) = table.and_then(|table| names.find_map(|name| table.index_of(name).err())) {
        return app.notify(error.to_string());
    }
    HOSTS_TABLE.set(table.cloned());
    match figure.work(hosted) {
        Ok(work) => {
            app.emit(Event::Noticed(None));
            app.emit(Event::Opened(Box::new(work)));
        }
        Err(error) => app.notify(error.to_string()),
    }
}

fn listen(app: App, figure: Figure) {
    let reader = RefCell::new(None);
    let on_data = Closure::<dyn Fn(String, Blob)>::new(move |name: String, file| {
        let (options, figure) = (figure.reading.clone(), figure.clone());
        let done = move |outcome| match outcome {
            Ok(Outcome::Read(reading)) => {
                open(app, &figure, Some(Work::of_own_table(name.clone(), reading, Job::Directions)));
            }
            Ok(Outcome::Ask(question)) => {
                app.notify(format!(
                    "{name}: {} Its author can say in the figure's \"reading\".",
                    question.text
                ));
            }
            Err(message) => app.notify(format!("{name}: {message}")),
        };
        if let Some(earlier) = reader.replace(Some(data::read(file, options, |_| {}, done))) {
            earlier.stop();
        }
    });
    let on_unreadable = Closure::<dyn Fn(String)>::new(move |message: String| app.notify(message));
    listen_to_host(on_data.into_js_value(), on_unreadable.into_js_value());
}

fn report(app: App) {
    let message = app.select(|state| {
        let failure = match state.status() {
            Status::Failed(message) => Some(message),
            _ => state.load_failure.as_ref(),
        };
        // Where visitors can open files, a notice may quote one.
        let notice = state.notice.as_ref().filter(|_| !state.shows(Panel::Data));
        let message = match failure.filter(|_| shows_authors_table(state)).or(notice) {
            Some(message) => json!({ "slopewise": "problem", "message": message }),
            None if !shows_authors_table(state) => return None,
            None => json!({ "slopewise": "result", "result": figure::result(state)? }),
        };
        Some(message.to_string())
    });
    Effect::new(move || message.read().iter().for_each(|json| tell_host(json)));
}

pub fn shows_authors_table(state: &State) -> bool {
    let is_hosts = HOSTS_TABLE.with_borrow(|table| table.is_some() && *table == state.table);
    is_hosts || matches!(state.settings.source, Source::Example(_)) || !state.shows(Panel::Data)
}
