//! Carries what is known from run to run, and between directions and formulas.
//!
//! Two stores hold it: a table's kept [`Item`]s, and named [`Domain`]s, which `matching` applies to other
//! tables and `file` exchanges. `harvest` and `bridge` learn knowledge, `conflicts` checks it, and
//! `agreement` and `flip` compare formulas with directions.
//!
//! Invariant: whatever is learned for a search is learned from that search's training rows alone.

mod agreement;
mod bridge;
mod conflicts;
mod domain;
mod file;
mod flip;
mod harvest;
mod leg;
mod matching;
mod parts;
mod ranking;
mod subset;

use crate::formula::{ColumnError, ParseError, TooLong};
use crate::{directions, search, table};
pub use agreement::{Agreement, AgreementOptions, check_slopes};
pub use bridge::{LearnOptions, Learned, learn};
pub use conflicts::{Conflict, ConflictOptions, conflicts, search};
pub use domain::{Domain, Item, ItemKind};
pub use file::{FileError, LONGEST_FILE, Library};
pub use flip::{Flip, FlipOptions, describe_flip};
pub use harvest::{Harvest, HarvestOptions, RefineOptions, Refined, harvest, refine};
pub use matching::{Applied, ApplyOptions, ColumnMatch};
pub use ranking::{Front, RankOptions, Ranking, Recurrence};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Formula(#[from] ParseError),
    #[error(transparent)]
    Column(#[from] ColumnError),
    #[error(transparent)]
    TooLong(#[from] TooLong),
    #[error(transparent)]
    Directions(#[from] directions::Error),
    #[error(transparent)]
    Search(#[from] search::Error),
    #[error("\"{option}\" must be from {least} to {most}, but it is {value}.")]
    Count { option: &'static str, least: usize, most: usize, value: usize },
    #[error(
        "The directions and formulas already there are about {known}, and these are about {new}. Keep them in separate domains."
    )]
    OtherSubject { known: String, new: String },
    #[error("\"{0}\" is matched with two of the domain's columns. Choose another column for one of them.")]
    MatchedTwice(String),
}

fn check_count(option: &'static str, value: usize, least: usize, most: usize) -> Result<(), Error> {
    if (least..=most).contains(&value) { Ok(()) } else { Err(Error::Count { option, least, most, value }) }
}

/// Whether a text is a formula that has the column.
fn uses(formula: &str, column: &str) -> bool {
    crate::formula::parse(formula).is_ok_and(|expr| expr.uses(column))
}

/// Whether a starting formula or a term has the column.
fn is_used(knowledge: &search::Knowledge, column: &str) -> bool {
    knowledge.texts().any(|(text, _)| uses(text, column))
}

/// Appends the items that `list` lacks.
pub fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
