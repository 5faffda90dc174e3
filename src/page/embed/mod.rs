//! Living in another site, and the dialog that writes the snippet for it.

pub mod dialog;
mod host;

use crate::saving::address;
use crate::ui::{self, Icon};
use crate::{App, later, layout};
use leptos::{html::A, prelude::*};
use slopewise::app::{State, project::link};
use web_sys::UrlSearchParams;

/// For the header.
pub fn button(app: App) -> AnyView {
    let is_open = RwSignal::new(false);
    let button = ui::icon_button("quiet shrinks", Icon::Code, "Embed", move || is_open.set(true));
    view! {
        {ui::enabled(button, move || app.with(|state| state.table.is_some()))}
        {ui::dialog("wide", "Embed this view", is_open, move || later::view(move |later| later.embed_dialog(app)))}
    }
    .into_any()
}

pub fn is_embedded() -> bool {
    query().has("embed")
}

fn query() -> UrlSearchParams {
    UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default())
        .expect("any query parses")
}

/// The page as the host asks for it.
pub fn page(app: App) -> AnyView {
    host::start(app, &query());
    vec![layout::page(app), footer(app)].into_any()
}

/// The link to the full app.
fn footer(app: App) -> AnyView {
    let anchor = NodeRef::<A>::new();
    // Packing a table into the link is too slow to do at every change of the view.
    let aim = move || {
        if let Some(anchor) = anchor.get_untracked() {
            anchor.set_href(&format!("{}#{}", site(), app.peek(fragment).unwrap_or_default()));
        }
    };
    view! {
        <footer class="embed-footer">
            <a node_ref=anchor href="./" target="_blank" rel="noopener" on:pointerdown=move |_| aim() on:focus=move |_| aim()>
                "Open in Slopewise"
            </a>
        </footer>
    }
    .into_any()
}

fn fragment(state: &State) -> Option<String> {
    match &state.lesson {
        Some(place) => place.link(),
        None => host::shows_authors_table(state).then(|| link::write(state).ok())?,
    }
}

/// The address of the site's folder.
fn site() -> String {
    let page = address::page();
    let path = page.split('?').next().unwrap_or_default();
    path[..path.rfind('/').map_or(0, |slash| slash + 1)].into()
}
