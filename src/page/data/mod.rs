//! Opening, sampling and viewing tables.

mod load;

use crate::App;
use leptos::prelude::*;
pub use load::load;

/// The ways to bring data in and to see it, under the example picker.
pub fn buttons(_app: App) -> AnyView {
    ().into_any()
}

/// The form of a sampled function, above the folded settings. Empty for other sources.
pub fn source_form(_app: App) -> AnyView {
    ().into_any()
}
