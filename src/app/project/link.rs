//! Work in the fragment of a URL, which browsers don't send to the server.
//!
//! A link is a project without results, compressed. In their place it has the settings that replay them.

use super::{Contents, Error};
use crate::app::Work;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};

const PREFIX: &str = "work=";
pub const LONGEST: usize = 200_000;
const MOST_UNPACKED_BYTES: usize = 5_000_000;
/// More than this would take long to compress, and then not fit.
const MOST_CELLS: usize = 100_000;

/// The fragment, without its `#`. It holds the table unless the settings can make that again, so the user
/// must have agreed to share it.
pub fn write(work: &Work) -> Result<String, Error> {
    let table = work.table.clone().filter(|_| !work.settings.source.is_replayable());
    if table.as_ref().is_some_and(|table| table.rows() * table.columns().len() > MOST_CELLS) {
        return Err(Error::TooLargeForLink);
    }
    // The remarks stay behind: they quote lines of the file that aren't in the table.
    let mut replay = Work::new(work.settings.clone(), work.view.clone(), table);
    if let (Some(asked), Some(found)) = (&work.formulas.asked, &work.formulas.output) {
        // Unlike a time, a number of evaluations gives the same formulas on every machine.
        let search = &mut replay.settings.search;
        (search.seed, search.knowledge) = (asked.seed, asked.knowledge.clone());
        (search.seconds, search.evaluations) = (None, Some(found.evaluations.max(1)));
    }
    let project = super::write(&replay, Contents::ALL);
    if project.len() > MOST_UNPACKED_BYTES {
        return Err(Error::TooLargeForLink);
    }
    let fragment = PREFIX.to_owned() + &URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(project.as_bytes(), 6));
    if fragment.len() > LONGEST { Err(Error::TooLargeForLink) } else { Ok(fragment) }
}

/// None if the fragment is of another kind.
pub fn read(fragment: &str) -> Option<Result<Work, Error>> {
    Some(unpack(fragment.trim_start_matches('#').strip_prefix(PREFIX)?))
}

fn unpack(text: &str) -> Result<Work, Error> {
    if text.len() > LONGEST {
        return Err(Error::TooLargeForLink);
    }
    // A link at the end of a sentence often takes its punctuation along.
    let packed =
        URL_SAFE_NO_PAD.decode(text.trim_end_matches(['.', ',', ')'])).map_err(|_| Error::DamagedLink)?;
    let project = decompress_to_vec_zlib_with_limit(&packed, MOST_UNPACKED_BYTES).map_err(|error| {
        let is_too_large = error.status == miniz_oxide::inflate::TINFLStatus::HasMoreOutput;
        if is_too_large { Error::TooLargeForLink } else { Error::DamagedLink }
    })?;
    super::read(&project).map_err(|error| match error {
        Error::NotAProject | Error::Damaged(_) => Error::DamagedLink,
        error => error,
    })
}
