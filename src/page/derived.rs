//! A memo that forgets the views that followed it.
//!
//! Leptos never takes a dropped view off a memo's list of followers, so one that outlives a job would grow with
//! every job.

use leptos::prelude::*;
use leptos::reactive::graph::{AnySource, Observer, Source, Subscriber, ToAnySource};
use std::panic::Location;

/// A value computed from signals. What reads it is redone only when it changes.
pub struct Derived<T: Send + Sync + 'static> {
    memo: Memo<T>,
    source: StoredValue<AnySource>,
}

impl<T: PartialEq + Send + Sync> Derived<T> {
    /// `compute` is given the last value.
    pub fn new(compute: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Self {
        Self::of(ArcMemo::new(compute))
    }

    fn of(memo: ArcMemo<T>) -> Self {
        Self { source: StoredValue::new(memo.to_any_source()), memo: memo.into() }
    }
}

impl<T: Send + Sync> Track for Derived<T> {
    fn track(&self) {
        follow(self.source);
    }
}

fn follow(source: StoredValue<AnySource>) {
    if let Some((source, follower)) = source.try_get_value().zip(Observer::get()) {
        follower.add_source(source.clone());
        source.add_subscriber(follower.clone());
        on_cleanup(move || source.remove_subscriber(&follower));
    }
}

impl<T: Send + Sync> ReadUntracked for Derived<T> {
    type Value = <Memo<T> as ReadUntracked>::Value;

    fn try_read_untracked(&self) -> Option<Self::Value> {
        self.memo.try_read_untracked()
    }
}

impl<T: Send + Sync> DefinedAt for Derived<T> {
    fn defined_at(&self) -> Option<&'static Location<'static>> {
        self.memo.defined_at()
    }
}

impl<T: Send + Sync> Clone for Derived<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Derived<T> {}
