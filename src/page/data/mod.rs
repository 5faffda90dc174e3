//! Opening, sampling and viewing tables.

use crate::App;
use leptos::prelude::*;

/// The ways to bring data in and to see it, under the example picker.
pub fn buttons(_app: App) -> AnyView {
    ().into_any()
}

/// The form of a sampled function, above the folded settings. Empty for other sources.
pub fn source_form(_app: App) -> AnyView {
    ().into_any()
}

/// Makes the table of a replayable source. `done` is called later, never from within this call.
pub fn load(
    _source: &slopewise::app::Source,
    _done: impl Fn(Result<slopewise::table::Table, String>) + 'static,
) {
}
