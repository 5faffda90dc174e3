//! The knowledge tab.

use crate::App;
use leptos::prelude::*;

/// The stores of knowledge.
pub fn panel(_app: App) -> AnyView {
    ().into_any()
}

/// What can be done with the findings of the job on show, at the foot of the findings.
pub fn next_steps(_app: App) -> AnyView {
    ().into_any()
}
