//! Writes and reads projects a piece at a time, so that a large table doesn't freeze the page.

use js_sys::{Array, Date, Uint8Array};
use slopewise::app::Work;
use slopewise::app::project::{self, Opening};
use slopewise::table::Table;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// How much of a file is brought into memory at a time.
const PIECE_BYTES: f64 = 4e6;
const TURN_MS: f64 = 15.0;

/// Lets the page respond, if this turn has been long enough.
async fn give_way(turn_began: &mut f64) {
    if Date::now() - *turn_began > TURN_MS {
        slopewise::worker::give_way().await;
        *turn_began = Date::now();
    }
}

pub fn blob_of(text: &str) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(text.as_bytes())))
        .expect("bytes make a blob")
}

/// The lines of the table's columns, after `head`.
pub async fn write(head: &str, table: Option<&Table>) -> Blob {
    let parts = Array::of1(&blob_of(head));
    let mut turn_began = Date::now();
    for piece in table.iter().flat_map(|table| table.columns()).flat_map(project::column_line) {
        parts.push(&blob_of(&piece));
        give_way(&mut turn_began).await;
    }
    Blob::new_with_blob_sequence(&parts).expect("blobs make a blob")
}

async fn bytes_of(file: &Blob, start: f64, length: f64) -> Result<Vec<u8>, String> {
    let unreadable =
        |_| "The file can't be read. It may have been moved or changed: open it again.".to_owned();
    let piece = file.slice_with_f64_and_f64(start, start + length).map_err(unreadable)?;
    Ok(Uint8Array::new(&JsFuture::from(piece.array_buffer()).await.map_err(unreadable)?).to_vec())
}

pub async fn is_project(file: &Blob) -> bool {
    let start = bytes_of(file, 0.0, project::SIGNATURE.len() as f64).await;
    start.is_ok_and(|start| start == project::SIGNATURE.as_bytes())
}

/// Reads a project, or the rest of one that has been begun.
pub async fn read(mut opening: Option<Opening>, file: &Blob) -> Result<Work, String> {
    if file.size() > project::MAX_BYTES as f64 {
        return Err(project::Error::FileTooLarge.to_string());
    }
    let (mut start, mut unread) = (0.0, Vec::new());
    while start < file.size() {
        let piece = bytes_of(file, start, PIECE_BYTES).await?;
        start += PIECE_BYTES;
        let whole_lines = match memchr::memrchr(b'\n', &piece) {
            _ if start >= file.size() => unread.len() + piece.len(),
            Some(end) => unread.len() + end,
            None => 0,
        };
        unread.extend_from_slice(&piece);
        for line in project::lines(&unread[..whole_lines]) {
            match &mut opening {
                Some(opening) => opening.add(line),
                None => Opening::begin(line).map(|begun| opening = Some(begun)),
            }
            .map_err(|error| error.to_string())?;
        }
        unread.drain(..whole_lines);
    }
    opening
        .ok_or(project::Error::NotAProject)
        .and_then(|opening| opening.finish(None))
        .map_err(|error| error.to_string())
}
