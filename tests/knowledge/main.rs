//! Knowledge: its stores and files, what is learned for a search, and what is checked against the data.

mod bridge;
mod conflicts;
mod harvest;
mod stores;
mod support;
