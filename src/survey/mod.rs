//! Computes what plots show of a model: its values over a plane, its boundaries, and its verdict on each
//! row. Never knows how they are drawn.

mod learning;
mod model;
mod rows;
mod sheet;
mod span;
mod trace;

pub use learning::{LearningCurves, LearningOptions, ROW_COUNTS};
pub use model::Model;
pub use rows::{AssessOptions, Assessment, Truth, TruthOptions};
pub use sheet::{Coloring, Sheet, SheetOptions};
pub use span::{GAP, Point, Span, Window};
pub use trace::{Grid, NO_CLASS};

type Failure = Box<dyn std::error::Error>;
