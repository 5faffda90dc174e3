//! Hands the user a file, or text on the clipboard.

use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::JsCast;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

/// Some browsers read the address only after the user has chosen where to save.
const KEPT_FOR: Duration = Duration::from_secs(60);

pub fn download(name: &str, media_type: &str, bytes: &[u8]) {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes));
    let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options).expect("bytes make a blob");
    download_blob(name, &blob);
}

pub fn download_blob(name: &str, blob: &Blob) {
    let address = Url::create_object_url_with_blob(blob).expect("a blob has an address");
    let link: HtmlAnchorElement = document().create_element("a").expect("a is a tag").unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&address)), KEPT_FOR);
}

/// Puts text on the clipboard, and sets `said` to how that went.
pub fn copy(text: &str, said: RwSignal<String>) {
    // Browsers have no clipboard for a site without HTTPS.
    let copying = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
    wasm_bindgen_futures::spawn_local(async move {
        let is_copied = match copying {
            Some(copying) => wasm_bindgen_futures::JsFuture::from(copying).await.is_ok(),
            None => false,
        };
        said.try_set(if is_copied { "Copied." } else { "Select the text and copy it yourself." }.into());
    });
}
