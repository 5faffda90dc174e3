//! The reasoning tab.

use crate::App;
use leptos::prelude::*;

/// Answers questions about the formula on show.
pub fn panel(_app: App) -> AnyView {
    ().into_any()
}
