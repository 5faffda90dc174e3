//! Autosave, projects, links and reports.

use crate::App;
use leptos::prelude::*;

/// For the header.
pub fn buttons(_app: App) -> AnyView {
    ().into_any()
}

/// Opens the link's work, or the saved work, or the first example.
pub fn start(app: App) {
    app.emit(slopewise::app::Event::Opened(Box::new(slopewise::app::EXAMPLES[0].work())));
}
