//! Brings a job's file into the worker's memory, a piece at a time so that Stop is heard.

use crate::crew::Link;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

const PIECE_BYTES: u32 = 1 << 22;
const UNREADABLE: &str = "The file can't be read. It may have been moved or changed: choose it again.";

/// `file` is a `Blob`, a `Uint8Array` or undefined.
pub async fn load(file: JsValue, link: &dyn Link) -> Result<Vec<u8>, &'static str> {
    let source: Uint8Array = match file.dyn_into::<web_sys::Blob>() {
        Ok(blob) => Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.map_err(|_| UNREADABLE)?),
        Err(nothing) if nothing.is_undefined() => return Ok(Vec::new()),
        Err(bytes) => bytes.unchecked_into(),
    };
    let mut bytes = Vec::with_capacity(source.length() as usize);
    for start in (0..source.length()).step_by(PIECE_BYTES as usize) {
        let piece = source.subarray(start, start + PIECE_BYTES);
        bytes.resize(bytes.len() + piece.length() as usize, 0);
        piece.copy_to(&mut bytes[start as usize..]);
        link.breathe().await;
    }
    Ok(bytes)
}
