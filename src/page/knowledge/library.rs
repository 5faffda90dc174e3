//! The domains saved in this browser, which are stored in the format that they are exported in.
//!
//! Invariant: a change is made to what is stored at that moment, so tabs don't undo each other's, and a
//! store that can't be read is never written over.

use crate::App;
use crate::saving::settled;
use crate::ui;
use js_sys::Promise;
use leptos::prelude::*;
use slopewise::knowledge::Library;
use std::{cell::Cell, rc::Rc};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

const KEY: &str = "domains";

#[wasm_bindgen(raw_module = "#www/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = readValue)]
    fn read_value(key: &str) -> Promise;
    #[wasm_bindgen(js_name = updateValue)]
    fn update_value(key: &str, change: &JsValue) -> Promise;
}

thread_local!(static LIBRARY: ArcRwSignal<Library> = ArcRwSignal::default());

/// What was last read. It is reactive.
pub fn get() -> Library {
    LIBRARY.with(|library| library.get())
}

fn read(stored: Option<String>) -> Result<Library, String> {
    let refusal = |cause| format!("The domains saved in this browser can't be read. {cause}");
    stored.map_or(Ok(Library::default()), |text| Library::from_json(&text).map_err(refusal))
}

async fn reload() -> Result<(), String> {
    let library = read(settled(read_value(KEY)).await?.as_string())?;
    LIBRARY.with(|shown| shown.set(library));
    Ok(())
}

/// Reads the store again, as another tab may have changed it.
pub fn refresh(failed: impl FnOnce(String) + 'static) {
    spawn_local(async move { reload().await.unwrap_or_else(failed) });
}

/// `change` returns what to tell the user. If it or the storage refuses, nothing changes.
pub fn change(
    change: impl Fn(&mut Library) -> Result<String, String> + 'static,
    done: impl FnOnce(Result<String, String>) + 'static,
) {
    change_boxed(Box::new(change), Box::new(done));
}

type Outcome = Result<String, String>;

fn change_boxed(change: Box<dyn Fn(&mut Library) -> Outcome>, done: Box<dyn FnOnce(Outcome)>) {
    // The storage words every failure as its own, so a refusal from here is kept aside.
    let outcome = Rc::new(Cell::new(Ok(String::new())));
    let told = outcome.clone();
    let rewrite = Closure::<dyn Fn(Option<String>) -> Result<String, JsError>>::new(move |stored| {
        let rewritten = read(stored).and_then(|mut library| {
            told.set(Ok(change(&mut library)?));
            library.to_json().map_err(|cause| cause.to_string())
        });
        rewritten.inspect_err(|cause| told.set(Err(cause.clone()))).map_err(|cause| JsError::new(&cause))
    });
    spawn_local(async move {
        let stored = settled(update_value(KEY, rewrite.as_ref())).await;
        let outcome = outcome.replace(Ok(String::new())).and_then(|message| stored.map(|_| message));
        let reloaded = reload().await;
        done(outcome.and_then(|message| reloaded.map(|()| message)));
    });
}

pub fn download(app: App, name: &str, library: &Library) {
    match library.to_json() {
        Ok(text) => ui::download(&format!("{name}.knowledge.json"), "application/ld+json", text.as_bytes()),
        Err(cause) => app.notify(cause.to_string()),
    }
}
