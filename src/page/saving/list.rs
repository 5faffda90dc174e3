//! The list of the work that this browser holds.

use super::storage::{self, Saved};
use super::{address, keeper, restore};
use crate::App;
use crate::ui::{self, live};
use leptos::{prelude::*, task::spawn_local};

type Listing = RwSignal<Option<Result<Vec<Saved>, String>>>;

pub fn saved_work(app: App, open: RwSignal<bool>) -> AnyView {
    let listing = Listing::new(None);
    spawn_local(async move { _ = listing.try_set(Some(storage::list().await)) });
    let body = move || match listing.get() {
        None => ui::hint("Looking…"),
        Some(Err(message)) => ui::error(message),
        Some(Ok(all)) if all.is_empty() => ui::hint("Nothing is stored in this browser."),
        Some(Ok(all)) => view! {
            <ul class="saved-work">
                {all.into_iter().map(|saved| item(app, open, listing, saved)).collect::<Vec<_>>()}
            </ul>
            {delete_button("Delete all".into(), listing, None)}
        }
        .into_any(),
    };
    view! {
        {ui::hint("Work is saved as you go, in this browser only. Clearing the site's data deletes it.")}
        {keeper::failure().map(ui::error)}
        {live(body)}
    }
    .into_any()
}

fn item(app: App, open: RwSignal<bool>, listing: Listing, saved: Saved) -> AnyView {
    let size = match saved.bytes {
        ..1e6 => format!("{:.0} kB", (saved.bytes / 1e3).ceil()),
        _ => format!("{:.1} MB", saved.bytes / 1e6),
    };
    let about = ui::hint(format!("{} · {size}", saved.when));
    let delete = delete_button("Delete".into(), listing, Some(saved.id.clone()));
    let name = saved.name.clone();
    let reopen = ui::button("small", "Open", move || {
        open.set(false);
        spawn_local(restore::reopen(app, saved.clone()));
    });
    view! { <li><div><strong>{name}</strong>{about}</div>{reopen}{delete}</li> }.into_any()
}

/// Asks once more, since nothing brings deleted work back.
fn delete_button(label: String, listing: Listing, id: Option<String>) -> AnyView {
    let is_armed = RwSignal::new(false);
    let press = move |_| {
        if !is_armed.get_untracked() {
            return is_armed.set(true);
        }
        let id = id.clone();
        spawn_local(async move {
            let deleted = storage::delete(id.as_deref()).await;
            if deleted.is_ok() && address::saved().is_some_and(|shown| id.is_none_or(|id| id == shown.id)) {
                address::clear_entry();
            }
            listing.try_set(Some(deleted.and(storage::list().await)));
        });
    };
    view! {
        <button type="button" class="small" class:armed=move || is_armed.get() on:click=press on:blur=move |_| _ = is_armed.try_set(false)>
            {move || if is_armed.get() { format!("{label} for good") } else { label.clone() }}
        </button>
    }
    .into_any()
}
