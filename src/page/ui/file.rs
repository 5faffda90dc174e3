//! Lets the user choose a file.

use super::Icon;
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

/// `accept` lists the extensions to offer, or is empty for any.
pub fn file_button(
    class: &'static str,
    label: &'static str,
    accept: &'static str,
    take: Box<dyn Fn(File)>,
) -> AnyView {
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(&take);
        // Otherwise choosing the same file again, after editing it, would do nothing.
        input.set_value("");
    };
    view! {
        <label class=format!("button file {class}")>
            {Icon::Upload.view()}
            {label}
            <input type="file" class="unseen" accept=accept on:change=chosen />
        </label>
    }
    .into_any()
}
