//! Autosave, projects, links and reports. An embedded page uses none of this.

pub mod address;
mod file;
mod keeper;
mod list;
mod restore;
mod share;
mod storage;

use crate::App;
use crate::ui::{self, Icon};
pub use file::{blob_of, is_project};
use leptos::{ev, prelude::*, task::spawn_local};
use slopewise::app::Work;

/// For the header.
pub fn buttons(app: App) -> AnyView {
    let (is_listing, is_sharing) = (RwSignal::new(false), RwSignal::new(false));
    let share = ui::icon_button("quiet shrinks", Icon::Link, "Share", move || is_sharing.set(true));
    view! {
        {ui::icon_button("quiet shrinks", Icon::Folder, "Saved", move || is_listing.set(true))}
        {ui::enabled(share, move || app.with(|state| state.table.is_some()))}
        {ui::dialog("", "Saved work", is_listing, move || list::saved_work(app, is_listing))}
        {ui::dialog("", "Share", is_sharing, move || share::ways(app))}
    }
    .into_any()
}

/// Opens the link's work, or the saved work, or the first example, and keeps the work from then on.
pub fn start(app: App) {
    keeper::follow(app);
    window_event_listener(ev::popstate, move |_| spawn_local(restore::arrive(app)));
    spawn_local(restore::arrive(app));
}

pub async fn read_project(project: &web_sys::Blob) -> Result<Work, String> {
    file::read(None, project).await
}
