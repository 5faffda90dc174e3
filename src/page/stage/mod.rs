//! The central plot and its companions.

use crate::App;
use leptos::prelude::*;

/// The plot with its toolbar.
pub fn stage(_app: App) -> AnyView {
    ().into_any()
}

/// Score against size, for the findings panel.
pub fn pareto_chart(_app: App) -> AnyView {
    ().into_any()
}
