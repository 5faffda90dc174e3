//! The tab's address and history.
//!
//! Invariant: the address never gets the user's own table. Only the share dialog puts that in a link.

use super::storage::Saved;
use crate::ui;
use leptos::prelude::*;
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

/// Says so if nobody else could follow a link to this copy of the site.
pub fn warning_if_local() -> AnyView {
    let is_local =
        matches!(window().location().hostname().as_deref(), Ok("localhost" | "127.0.0.1" | "[::1]"));
    let warning = "This copy of Slopewise runs on your own computer, so its address works only here.";
    is_local.then(|| ui::hint(warning)).into_any()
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
