//! Autosave, projects, links and reports. An embedded page uses none of this.

pub mod address;
mod file;
mod keeper;
pub mod list;
mod restore;
pub mod share;
mod storage;

use crate::ui::{self, Icon};
use crate::{App, later, lesson};
pub use file::{blob_of, is_project};
use leptos::{ev, prelude::*, task::spawn_local};
use slopewise::app::{EXAMPLES, Event, Work};
pub use storage::settled;

/// For the header.
pub fn buttons(app: App) -> AnyView {
    let (is_listing, is_sharing) = (RwSignal::new(false), RwSignal::new(false));
    let share = ui::icon_button("quiet shrinks", Icon::Link, "Share", move || is_sharing.set(true));
    view! {
        {ui::icon_button("quiet shrinks", Icon::Folder, "Saved", move || is_listing.set(true))}
        {ui::enabled(share, move || app.with(|state| state.table.is_some()))}
        {ui::dialog("", "Saved work", is_listing, move || later::view(move |later| later.saved_dialog(app, is_listing)))}
        {ui::dialog("", "Share", is_sharing, move || later::view(move |later| later.share_dialog(app)))}
    }
    .into_any()
}

/// Opens the link's work, or the saved work, or the first example, and keeps the work from then on.
pub fn start(app: App) {
    spawn_local(async move {
        // A newcomer has nothing to restore and, until they change something, nothing to keep.
        let is_newcomer = address::fragment().is_empty()
            && address::saved().is_none()
            && storage::list().await.unwrap_or_default().is_empty()
            && app.peek(|state| state.origin.serial == 0);
        if !is_newcomer {
            return later::call(move |later| later.keep_work(app, None));
        }
        app.emit(Event::Opened(Box::new(EXAMPLES[0].work())));
        let first = app.peek(|state| state.work.clone());
        later::on_arrival(move |later| later.keep_work(app, Some(first)));
    });
}

/// `first` is the work that the page opened on, as it was then, if it has opened any.
pub fn keep_work(app: App, first: Option<Work>) {
    lesson::keep_link(app);
    // Following a link has moved the history on, to an entry that the first work doesn't belong in.
    let has_left_first = first.is_some() && !address::fragment().is_empty();
    keeper::follow(app, !has_left_first);
    window_event_listener(ev::popstate, move |_| spawn_local(restore::arrive(app)));
    match first.filter(|_| !has_left_first) {
        Some(first) => keeper::changed(app, first),
        None => spawn_local(restore::arrive(app)),
    }
}

pub async fn read_project(project: &web_sys::Blob) -> Result<Work, String> {
    file::read(None, project).await
}
