//! Why a search is refused.

use super::LARGEST_SIZE;
use crate::formula::ParseError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] crate::table::Error),
    #[error(transparent)]
    Formula(#[from] ParseError),
    #[error("The known formula \"{text}\" can't be read. {cause}")]
    KnownFormula { text: String, cause: ParseError },
    #[error("There is no operator named \"{name}\". Choose from {known}.")]
    UnknownOperator { name: String, known: String },
    #[error("No operator is chosen. Choose at least one, such as + or *.")]
    NoOperators,
    #[error("\"{option}\" must be {wanted}, but it is {value}.")]
    BadOption { option: String, wanted: &'static str, value: String },
    #[error("The range of \"{0}\" ends below its start. Swap the two ends.")]
    BackwardRange(String),
    #[error("The data contradict the known range of \"{0}\": even its mean lies outside. Widen the range.")]
    TargetOutOfRange(String),
    #[error(
        "\"{0}\" holds categories, so it can't rise, fall or have a range. Remove that from the knowledge."
    )]
    KnowledgeOfCategory(String),
    #[error("\"{column}\" has no class \"{positive}\". Its classes are {known}.")]
    UnknownClass { column: String, positive: String, known: String },
    #[error(
        "\"{0}\" has a single class in the usable rows, so there is nothing to separate. Choose another target."
    )]
    SingleClass(String),
    #[error(
        "\"{0}\" is constant in the training rows, so there is nothing to explain. Choose another target."
    )]
    ConstantTarget(String),
    #[error(
        "\"{column}\" has {classes} classes, and at most {most} can be searched at once. Choose one as positive, or another target."
    )]
    TooManyClasses { column: String, classes: usize, most: usize },
    #[error(
        "Too few rows: {0} training rows have the target and every input, and a search needs 3. Add rows, hold out fewer, or leave out inputs with missing values."
    )]
    TooFewRows(usize),
    #[error("No input varies in the training rows and is free to be used. Choose other inputs.")]
    NoUsableInputs,
    #[error("The formula uses \"{0}\", which is the target. Write it in the other columns.")]
    UsesTarget(String),
    #[error(
        "The formula has {0} numbers, names and operators, and at most {LARGEST_SIZE} can be refitted. Simplify it first."
    )]
    TooLongToRefit(usize),
}
