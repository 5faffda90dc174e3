//! Typesets formulas.

use leptos::prelude::*;

pub fn typeset(formula: &str) -> AnyView {
    view! { <code>{formula.to_owned()}</code> }.into_any()
}
