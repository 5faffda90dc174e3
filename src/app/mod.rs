//! The page's state and how events change it.
//!
//! Invariant: only [`update`] changes the state. It touches no browser, and asks for side effects by
//! returning them.

mod examples;
pub mod figure;
mod knowledge;
pub mod lesson;
mod origin;
pub mod overview;
pub mod picture;
pub mod project;
pub mod reasoning;
mod run;
pub mod scores;
mod settings;
mod shared;
mod state;
#[cfg(test)]
mod tests;
mod update;
pub mod wording;

pub use examples::{EXAMPLES, Example};
pub use knowledge::{Harvested, Notebook};
pub use origin::Origin;
pub use run::{Command, News, Progress, Run, Status, Ticket};
pub use settings::{Job, Model, Settings, Source, Tab, View};
pub use shared::Shared;
pub use state::{Embed, Panel, State, Theme, Work};
pub use update::{Effect, Event, update};
