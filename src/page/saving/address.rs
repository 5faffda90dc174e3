//! The tab's address and history.
//!
//! Invariant: the address never gets the user's own table. Only the share dialog puts that in a link.

use super::storage::Saved;
use leptos::prelude::window;
use slopewise::app::{Work, lesson::Place, project::link};
use slopewise::worker::{from_js, to_js};
use wasm_bindgen::JsValue;

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The page's address, without its fragment.
pub fn page() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().into()
}

/// What the present entry holds.
pub fn saved() -> Option<Saved> {
    from_js::<Option<Saved>>(window().history().ok()?.state().ok()?).ok()?
}

/// Makes room for other work, unless the present entry is still empty.
pub fn begin_entry() {
    if let Ok(history) = window().history()
        && (saved().is_some() || Place::from_link(&fragment()).is_some())
    {
        _ = history.push_state_with_url(&JsValue::NULL, "", Some(&format!("{}#", page())));
    }
}

/// The address that the visitor came by stays until they change something.
pub fn fill_entry(saved: &Saved, work: &Work, is_changed: bool) {
    let is_fresh = window().location().href().is_ok_and(|address| address.ends_with('#'));
    let address = (is_changed || is_fresh).then(|| {
        let fragment = work.settings.source.is_replayable().then(|| link::write(work).ok()).flatten();
        fragment.map_or_else(page, |fragment| format!("{}#{fragment}", page()))
    });
    if let Ok(history) = window().history() {
        _ = history.replace_state_with_url(&to_js(saved), "", address.as_deref());
    }
}

/// Takes deleted work out of the present entry, so that a reload doesn't look for it.
pub fn clear_entry() {
    if let Ok(history) = window().history() {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&page()));
    }
}
