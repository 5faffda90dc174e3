//! Living in another site.

use crate::App;
use leptos::prelude::*;

/// For the header.
pub fn button(_app: App) -> AnyView {
    ().into_any()
}

/// The link to the full app, under an embed.
pub fn footer(_app: App) -> AnyView {
    ().into_any()
}

/// Opens what the host asks for. False if the page isn't embedded.
pub fn start(_app: App) -> bool {
    false
}
