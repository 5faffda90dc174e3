//! Reads the files that need large libraries: workbooks, and text that isn't plain UTF-8.

use crate::table::{self, Outcome, ReadOptions};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct ReadWorkbook(pub ReadOptions);

tasks! {
    "readWorkbook": ReadWorkbook => Outcome =
        |ReadWorkbook(options), call| Outcome::of(table::read(call.file, &options, call.crew).await)?;
}
