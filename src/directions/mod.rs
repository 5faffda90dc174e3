//! The directions job: slopes and their signs, then trees and rules, then sentences.

mod findings;
mod options;

pub use findings::{Directions, DoubtCount, InputDirections, LeftOut, Model, RowExplanation, Rule};
pub use options::{DirectionOptions, ExplainOptions};
