//! Holds the state for components, and carries out the effects that [`update`] asks for.

use crate::{Derived, data, jobs::Jobs, later};
use leptos::prelude::*;
use slopewise::app::{Effect, Event, Job, Settings, State, View, update};

/// A component's handle on the page. It reads slices of the state and emits events.
#[derive(Clone, Copy)]
pub struct App {
    state: StoredValue<State>,
    /// Fires at the next event, and is then replaced. Leptos never takes a dropped view off a signal's list of
    /// followers, so with one signal for good that list would grow with every job.
    next_change: StoredValue<ArcTrigger>,
    pub jobs: StoredValue<Jobs, LocalStorage>,
    pub overlays: crate::stage::Overlays,
}

impl App {
    pub fn new() -> Self {
        Self {
            state: StoredValue::default(),
            next_change: StoredValue::default(),
            jobs: StoredValue::new_local(Jobs::default()),
            overlays: RwSignal::default(),
        }
    }

    /// A slice of the state. What reads it is redone only when the slice changes.
    pub fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        slice: impl Fn(&State) -> T + Send + Sync + 'static,
    ) -> Derived<T> {
        // Boxed, so that the memo's code is compiled once for each type and not once for each caller.
        let slice: Box<dyn Fn(&State) -> T + Send + Sync> = Box::new(slice);
        self.select_boxed(slice)
    }

    fn select_boxed<T: PartialEq + Send + Sync + 'static>(
        self,
        slice: Box<dyn Fn(&State) -> T + Send + Sync>,
    ) -> Derived<T> {
        Derived::new(move |_| self.with(&slice))
    }

    /// Reads the state, and is redone after every event. For attributes, text, and the bodies of memos.
    pub fn with<T>(self, read: impl FnOnce(&State) -> T) -> T {
        self.next_change.read_value().track();
        self.peek(read)
    }

    /// Reads the state without following it. For event handlers; `read` must not emit.
    pub fn peek<T>(self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.state.read_value())
    }

    /// Changes the settings, as one step for undo.
    pub fn set(self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.peek(|state| Box::new(state.settings.clone()));
        change(&mut settings);
        self.emit(Event::SettingsChanged(settings));
    }

    /// Changes what is selected or on show.
    pub fn look(self, change: impl FnOnce(&mut View)) {
        let mut view = self.peek(|state| Box::new(state.view.clone()));
        change(&mut view);
        self.emit(Event::ViewChanged(view));
    }

    /// Shows a message at the top of the page until it is dismissed.
    pub fn notify(self, message: impl Into<String>) {
        self.emit(Event::Noticed(Some(message.into())));
    }

    pub fn emit(self, event: Event) {
        let effects = update(&mut self.state.write_value(), event);
        let change = std::mem::take(&mut *self.next_change.write_value());
        change.notify();
        for effect in effects {
            self.perform(effect);
        }
    }

    fn perform(self, effect: Effect) {
        match effect {
            Effect::Load(ticket, source) => data::load::load(self, ticket, *source),
            Effect::FindDirections(ticket, options, table) => {
                Jobs::find_directions(self, ticket, &options, &table);
            }
            Effect::FindFormulas(ticket, options, table) => {
                later::call(move |later| later.find_formulas(self, ticket, &options, &table));
            }
            // A command must not overtake the search that it is for.
            Effect::Tell(job @ Job::Formulas, command) => {
                later::call(move |_| self.jobs.read_value().tell(job, command));
            }
            Effect::Tell(job, command) => self.jobs.read_value().tell(job, command),
        }
    }
}
