//! Decides what the page shows when it opens, and after Back or Forward.

use super::storage::{self, Saved};
use super::{address, file, keeper};
use crate::{App, lesson};
use slopewise::app::project::{Opening, link};
use slopewise::app::{EXAMPLES, Work};

/// Opens the first of: a lesson's link, the entry's own work, a link to work, the work saved last, an example.
pub async fn arrive(app: App) {
    keeper::leave_entry(app);
    let (fragment, serial) = (address::fragment(), app.peek(|state| state.origin.serial));
    if lesson::open_link(app, &fragment) {
        return;
    }
    let is_blank = app.peek(|state| state.table.is_none() && !state.is_loading());
    let found = match (address::saved(), link::read(&fragment)) {
        (Some(saved), linked) => match (load(storage::as_left(saved).await).await, linked) {
            (Err(_), Some(Ok(work))) => Some(Ok((work, None))),
            (loaded, _) => Some(loaded),
        },
        (None, Some(linked)) => Some(linked.map(|work| (work, None)).map_err(|error| error.to_string())),
        (None, None) if is_blank => latest().await,
        (None, None) => None,
    };
    // The user has moved on meanwhile.
    if app.peek(|state| state.origin.serial != serial) || address::fragment() != fragment {
        return;
    }
    match found {
        Some(Ok((work, saved))) => return keeper::open(app, work, saved),
        Some(Err(message)) => app.notify(message),
        None => {}
    }
    if is_blank {
        keeper::open(app, EXAMPLES[0].work(), None);
    }
}

type Loaded = Result<(Work, Option<Saved>), String>;

/// Blocked storage is said aloud when there is something to save, not before.
async fn latest() -> Option<Loaded> {
    Some(load(storage::list().await.ok()?.into_iter().next()?).await)
}

/// Opens work from the list of what is stored.
pub async fn reopen(app: App, saved: Saved) {
    match load(saved).await {
        Ok((work, saved)) => {
            keeper::leave_entry(app);
            address::begin_entry();
            keeper::open(app, work, saved);
        }
        Err(message) => app.notify(message),
    }
}

async fn load(saved: Saved) -> Loaded {
    if let Some(work) = with_table(&saved).await? {
        return Ok((work, Some(saved)));
    }
    // The tab was closed before its newest table was stored, or another tab has replaced the table.
    if let Some(stored) = storage::list().await?.into_iter().find(|stored| stored.id == saved.id)
        && let Some(work) = with_table(&stored).await?
    {
        return Ok((work, Some(stored)));
    }
    Err(format!("\"{}\" is no longer stored in this browser. Open its file again.", saved.name))
}

/// None if the table isn't stored.
async fn with_table(saved: &Saved) -> Result<Option<Work>, String> {
    let opening = Opening::begin(saved.head.as_bytes()).map_err(|error| error.to_string())?;
    let remembered = saved.table.as_deref().and_then(keeper::remembered_table);
    match &saved.table {
        Some(id) if remembered.is_none() => match storage::table(id).await? {
            Some(lines) => file::read(Some(opening), &lines).await.map(Some),
            None => Ok(None),
        },
        _ => opening.finish(remembered).map(Some).map_err(|error| error.to_string()),
    }
}
