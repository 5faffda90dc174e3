//! Fetches the files that the site comes with.

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

/// The name may come from a link, so it can't lead out of the folder.
pub async fn file(folder: &str, name: &str, extension: &str) -> Option<Blob> {
    if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)) {
        return None;
    }
    let request = window().fetch_with_str(&format!("{folder}/{name}.{extension}"));
    let response: Response = JsFuture::from(request).await.ok()?.unchecked_into();
    Some(JsFuture::from(response.ok().then(|| response.blob().ok())??).await.ok()?.unchecked_into())
}
