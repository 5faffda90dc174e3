//! Tasks that read and write files, and so need large libraries: for workbooks, encodings and JSON.

use super::{Call, Failure, Shortcut};
use crate::knowledge::Library;
use crate::table::{self, Outcome, ReadOptions};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct KnowledgeFile {
    text: String,
}

tasks! {
    "readTable": ReadOptions => Outcome =
        |options, call| Outcome::of(table::read(call.file, &options, call.crew).await)?;
    "writeKnowledgeFile": Library => String = |library, _| library.to_json()?;
    "readKnowledgeFile": KnowledgeFile => Library = |file, _| Library::from_json(&file.text)?;
}

impl Shortcut for ReadOptions {
    async fn shortcut(self, call: Call<'_, Outcome>) -> Result<Option<Outcome>, Failure> {
        let Some(text) = table::as_plain_text(call.file, &self) else { return Ok(None) };
        Ok(Some(Outcome::of(table::read_text(text, &self, call.crew).await)?))
    }
}
