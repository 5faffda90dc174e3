//! Slopewise turns a table into something a person can read: **directions** ("period rises with
//! length and ignores mass") and **formulas** (symbolic classification and regression).
//!
//! Long jobs are `async` functions that take a [`crew::Crew`]; natively, [`crew::run`] drives them.

// Each module uses only those listed above it.
pub mod crew; // Shares a job between workers. Never knows what the job is.
pub mod packed; // Sends long columns as bytes.

pub mod table; // Columns, and reading and writing them.

pub mod formula; // Parses, evaluates, rewrites and prints formulas. Never knows how they are found.

pub mod sample; // Makes tables from typed functions.

pub mod slopes; // Estimates slopes and their signs. Never knows about trees.
pub mod tree; // Learns trees and rule lists from labels. Never knows where the labels came from.

pub mod directions; // The directions job: slopes, then trees, then sentences.
pub mod search; // The formula job. Never knows about browsers.

pub mod reason; // Answers questions about one formula.

pub mod knowledge; // Carries ranges, directions and terms from run to run.

pub mod survey; // Computes what plots show of a model. Never knows how it is drawn.

pub mod protocol; // The tasks that a worker accepts, and their results.

#[cfg(any(not(target_arch = "wasm32"), feature = "page"))]
pub mod app; // The page's state and how events change it. Never touches the browser.
#[cfg(target_arch = "wasm32")]
pub mod worker; // Runs tasks inside a web worker.
