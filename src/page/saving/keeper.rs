//! Keeps the work in storage and in the tab's history as it changes.
//!
//! Each piece of work has one entry in the history, which holds all of it but the table. A reload, Back and
//! Forward therefore bring back what this tab showed, whatever other tabs have stored since.

use super::storage::{self, Saved};
use super::{address, file};
use crate::App;
use leptos::{prelude::*, task::spawn_local};
use slopewise::app::project::{self, Contents};
use slopewise::app::{Event, Settings, Shared, Ticket, View, Work};
use slopewise::table::Table;
use std::sync::{Arc, Weak};
use std::{cell::RefCell, collections::BTreeMap, time::Duration};

/// Browsers refuse to change the history much more often than this.
const PAUSE: Duration = Duration::from_millis(350);

thread_local!(static KEEPER: RefCell<Keeper> = RefCell::default());

#[derive(Default)]
struct Keeper {
    /// By the work's serial number.
    pieces: BTreeMap<Ticket, Piece>,
    /// The work that the history's present entry belongs to.
    present: Option<Ticket>,
    /// A change that waits for the pause to end.
    waiting: Option<Work>,
    is_pausing: bool,
    is_storing: bool,
    /// Why the last attempt to store failed.
    failure: Option<String>,
}

#[derive(Default)]
struct Piece {
    saved: Saved,
    /// The table that `saved.table` stands for.
    table: Weak<Table>,
    /// What storage held when this tab last looked.
    seen: Option<Saved>,
    has_stored: bool,
    /// How the work was when it opened. An example that is only looked at isn't stored.
    at_first: Option<(Settings, View)>,
    is_changed: bool,
    /// Holds the table until it is stored.
    unstored: Option<Option<Shared<Table>>>,
    /// The version that is on its way to storage.
    storing: Option<Saved>,
}

/// Unless `at_once`, the work on show is left alone until it changes.
pub fn follow(app: App, at_once: bool) {
    // A lesson has links and history entries of its own.
    let kept = app.select(|state| {
        let Work { settings, view, table, formulas, origin, lesson, .. } = &state.work;
        let is_kept = lesson.is_none() && table.is_some();
        is_kept
            .then(|| (origin.serial, settings.clone(), view.clone(), table.clone(), formulas.output.clone()))
    });
    let keep_up = move |&is_kept: &bool, _: Option<&bool>, _| {
        if is_kept {
            changed(app, app.peek(|state| state.work.clone()));
        } else if app.peek(|state| state.lesson.is_some()) {
            leave_entry(app);
        }
    };
    Effect::watch(move || kept.read().is_some(), keep_up, at_once);
    window_event_listener_untyped("beforeunload", move |event| {
        catch_up(app);
        let is_own = app.peek(|state| !state.settings.source.is_replayable());
        if is_own && KEEPER.with_borrow(|keeper| keeper.has_unstored_table()) {
            event.prevent_default();
        }
    });
    window_event_listener_untyped("pagehide", move |_| {
        catch_up(app);
        KEEPER.with_borrow(|keeper| keeper.pieces.values().for_each(Piece::leave_note));
    });
}

pub fn changed(app: App, work: Work) {
    if KEEPER.with_borrow(|keeper| keeper.present != Some(work.origin.serial)) {
        catch_up(app);
        address::begin_entry();
        KEEPER.with_borrow_mut(|keeper| (keeper.present, keeper.failure) = (Some(work.origin.serial), None));
        return keep(app, &work);
    }
    let is_pausing = KEEPER.with_borrow_mut(|keeper| {
        keeper.waiting = Some(work);
        std::mem::replace(&mut keeper.is_pausing, true)
    });
    if !is_pausing {
        // Writing to the history lays out the page, which would lengthen the task that has just changed it.
        set_timeout(move || keep_and_pause(app), Duration::ZERO);
    }
}

fn keep_and_pause(app: App) {
    let is_pausing = KEEPER.with_borrow_mut(|keeper| {
        keeper.is_pausing = keeper.waiting.is_some();
        keeper.is_pausing
    });
    if is_pausing {
        catch_up(app);
        set_timeout(move || keep_and_pause(app), PAUSE);
    }
}

fn catch_up(app: App) {
    if let Some(work) = KEEPER.with_borrow_mut(|keeper| keeper.waiting.take()) {
        keep(app, &work);
    }
}

/// The history has moved to another entry, which the work on show must not be written into.
pub fn leave_entry(app: App) {
    KEEPER.with_borrow_mut(|keeper| keeper.present = None);
    catch_up(app);
}

/// Shows work that belongs to the history's present entry, and that came from storage if `saved` is given.
pub fn open(app: App, work: Work, saved: Option<Saved>) {
    leave_entry(app);
    let table = work.table.as_ref().map(|table| Arc::downgrade(&table.0)).unwrap_or_default();
    app.emit(Event::Opened(Box::new(work)));
    let serial = app.peek(|state| state.origin.serial);
    KEEPER.with_borrow_mut(|keeper| {
        keeper.present = Some(serial);
        if let Some(saved) = saved {
            keeper
                .pieces
                .insert(serial, Piece { seen: Some(saved.clone()), saved, table, ..Piece::default() });
        }
    });
}

/// A stored table that is still in memory, as it is while undo can return to it.
pub fn remembered_table(id: &str) -> Option<Shared<Table>> {
    KEEPER.with_borrow(|keeper| {
        let mut pieces = keeper.pieces.values().filter(|piece| piece.saved.table.as_deref() == Some(id));
        pieces.find_map(|piece| piece.table.upgrade()).map(Shared)
    })
}

fn keep(app: App, work: &Work) {
    let must_start = KEEPER.with_borrow_mut(|keeper| {
        let piece = keeper.pieces.entry(work.origin.serial).or_default();
        piece.take_in(work);
        if keeper.present == Some(work.origin.serial) {
            address::fill_entry(&piece.saved, work, piece.is_changed);
        }
        let is_unstored = piece.unstored.is_some();
        keeper
            .pieces
            .retain(|&serial, piece| piece.is_behind() || app.peek(|state| state.can_return_to(serial)));
        is_unstored && !std::mem::replace(&mut keeper.is_storing, true)
    });
    if must_start {
        spawn_local(store_all(app));
    }
}

impl Keeper {
    fn has_unstored_table(&self) -> bool {
        let piece = self.present.and_then(|serial| self.pieces.get(&serial));
        piece.is_some_and(|piece| piece.seen.as_ref().is_none_or(|seen| seen.table != piece.saved.table))
    }
}

impl Piece {
    fn is_behind(&self) -> bool {
        self.unstored.is_some() || self.storing.is_some()
    }

    fn leave_note(&self) {
        if self.is_behind() {
            storage::leave_note(&self.saved, &self.seen.iter().chain(&self.storing).collect::<Vec<_>>());
        }
    }

    fn take_in(&mut self, work: &Work) {
        let own_table = work.table.clone().filter(|_| !work.settings.source.is_replayable());
        let table = own_table.as_ref().map(|table| Arc::downgrade(&table.0)).unwrap_or_default();
        let is_new_table = !table.ptr_eq(&self.table);
        // Replacing a table deletes the old one, which the tab that stored it may come back for.
        if self.saved.id.is_empty() || (is_new_table && !self.has_stored) {
            self.saved.id = storage::new_id();
        }
        if is_new_table {
            (self.table, self.saved.table) = (table, own_table.as_ref().map(|_| storage::new_id()));
        }
        let contents = Contents { table: own_table.is_some(), formulas: true, directions: false };
        (self.saved.name, self.saved.head) = (work.name(), project::head_line(work, contents));

        let (settings, view) =
            self.at_first.get_or_insert_with(|| (work.settings.clone(), work.view.clone()));
        self.is_changed |= *settings != work.settings || *view != work.view;
        let is_continued =
            work.formulas.asked.as_ref().is_some_and(|asked| asked.seed != settings.search.seed);
        let is_worth_storing = match &own_table {
            Some(table) => table.rows() > 0,
            None => {
                self.has_stored
                    || is_continued
                    || *settings != work.settings
                    || view.formula != work.view.formula
            }
        };
        let is_stored = self
            .seen
            .as_ref()
            .is_some_and(|seen| (&seen.head, &seen.table) == (&self.saved.head, &self.saved.table));
        if is_worth_storing && (!is_stored || self.is_behind()) {
            self.unstored = Some(own_table);
        }
    }
}

async fn store_all(app: App) {
    let next = |keeper: &mut Keeper| {
        let mut pieces = keeper.pieces.iter_mut();
        let next = pieces.find_map(|(&serial, piece)| {
            let table = piece.unstored.take()?;
            piece.storing = Some(piece.saved.clone());
            Some((serial, table, piece.saved.clone(), piece.seen.clone()))
        });
        keeper.is_storing = next.is_some();
        next
    };
    while let Some((serial, table, saved, seen)) = KEEPER.with_borrow_mut(next) {
        let result = store(&saved, seen.as_ref(), table).await;
        let failure = result.clone().err();
        let last_failure = KEEPER.with_borrow_mut(|keeper| {
            if let Some(piece) = keeper.pieces.get_mut(&serial) {
                piece.storing = None;
                if let Ok(id) = result {
                    // A tab that was left may come back to life, and then its note is out of date.
                    if !piece.is_behind() {
                        storage::drop_note(&saved.id);
                    }
                    (piece.saved.id, piece.seen, piece.has_stored) = (id, Some(saved), true);
                }
            }
            std::mem::replace(&mut keeper.failure, failure.clone())
        });
        // Each failure is said once for each piece of work, not at every change.
        if let Some(failure) = failure.filter(|failure| last_failure.as_ref() != Some(failure)) {
            app.notify(format!("Your work isn't being saved. {failure}"));
        }
    }
}

async fn store(saved: &Saved, seen: Option<&Saved>, table: Option<Shared<Table>>) -> Result<String, String> {
    let lines = match &saved.table {
        Some(id) if storage::table(id).await?.is_none() => Some(file::write("", table.as_deref()).await),
        _ => None,
    };
    storage::save(saved, seen, lines).await
}

/// Why work isn't being stored, if it isn't.
pub fn failure() -> Option<String> {
    KEEPER.with_borrow(|keeper| keeper.failure.clone())
}
