//! The files that the site comes with.

use crate::App;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

#[wasm_bindgen(raw_module = "#www/offline/register.js")]
extern "C" {
    #[wasm_bindgen(js_name = storeSite)]
    fn store_site();
}

/// Lets the first answer's plots be drawn.
const STORING_DELAY: Duration = Duration::from_millis(500);

/// Stores the whole site for use offline. That is a large download, which mustn't hold up the first answer.
pub fn store_after_first_answer(app: App) {
    Effect::new(move |is_done: Option<bool>| {
        is_done == Some(true) || {
            let has_answer =
                app.with(|state| state.directions.output.is_some() || state.formulas.output.is_some());
            if has_answer {
                set_timeout(store_site, STORING_DELAY);
            }
            has_answer
        }
    });
}

pub async fn text_of(file: &Blob) -> Option<String> {
    JsFuture::from(file.text()).await.ok()?.as_string()
}

/// The name may come from a link, so it can't lead out of the folder.
pub async fn file(folder: &str, name: &str, extension: &str) -> Option<Blob> {
    if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)) {
        return None;
    }
    let request = window().fetch_with_str(&format!("{folder}/{name}.{extension}"));
    let response: Response = JsFuture::from(request).await.ok()?.unchecked_into();
    Some(JsFuture::from(response.ok().then(|| response.blob().ok())??).await.ok()?.unchecked_into())
}
