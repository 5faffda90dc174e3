//! Answers questions about a formula: what it implies, where it breaks, and what would change its answer.
//!
//! Invariant: a row's class is the positive one where the formula is above its level, which is zero for
//! classes. It is the negative one at or below the level, and there is none where the formula is NaN.

mod boundary;
mod breaks;
mod combine;
mod function;
mod hazards;
mod region;
mod rewrite;
mod sensitivity;
mod space;
mod statements;
mod subject;
mod way_out;
mod wording;

use crate::formula::{ColumnError, ParseError};
use crate::{search, table};
pub use boundary::{Boundary, BoundaryOptions, Condition, Equation, boundary};
pub use combine::{
    Combinations, CombineOptions, Combined, MOST_MEMBERS, Method, Model, Predictions, combine, predict,
};
pub use hazards::{Hazard, HazardKind, HazardOptions, Hazards, hazards};
pub use region::{Curve, Figure, Region, RegionOptions, Share, region};
pub use rewrite::{Rewrite, RewriteOptions, Rewritten, rewrite};
pub use sensitivity::{Course, Sensitivities, Sensitivity, SensitivityOptions, sensitivity};
pub use space::Cell;
pub use statements::{Statement, StatementOptions, Statements, statements};
pub use subject::Subject;
pub use way_out::{Change, WayOut, WayOutOptions, way_out};
pub use wording::readable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Column(#[from] ColumnError),
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Search(#[from] search::Error),
    #[error("The range of \"{0}\" holds no number. Give its lowest value first and its highest second.")]
    EmptyRange(String),
    #[error("The level must be a finite number.")]
    BadLevel,
    #[error("Say which class of \"{column}\" is the positive one: {known}.")]
    WhichClass { column: String, known: String },
    #[error("The formula doesn't use \"{0}\" as a number. Choose one of its numeric inputs.")]
    NotAnInput(String),
    #[error("The formula uses no numeric column, so it has no boundary to describe.")]
    NoNumericInput,
    #[error("Both axes are \"{0}\". Choose two different inputs.")]
    SameAxes(String),
    #[error("\"{0}\" can't be held at that value. Give a finite number, or one of the column's labels.")]
    BadValue(String),
    #[error("The table has {rows} rows, so there is no row at index {row}.")]
    NoSuchRow { row: usize, rows: usize },
    #[error(
        "The formula gives this row no class, because a value is missing or the formula is undefined there."
    )]
    NoClass,
    #[error("Choose from 1 to {MOST_MEMBERS} formulas to combine, not {0}.")]
    MemberCount(usize),
    #[error("The agreement is a share from 0 to 1, but it is {0}.")]
    BadAgreement(f64),
    #[error("The model is incomplete. Use one that came from combining formulas, unchanged.")]
    BadModel,
}
