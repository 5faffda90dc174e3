//! The browser's storage, through `www/storage.js`.

use js_sys::Promise;
use serde::{Deserialize, Serialize};
use slopewise::worker::{from_js, to_js};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

#[wasm_bindgen(raw_module = "#www/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = newId)]
    pub fn new_id() -> String;
    #[wasm_bindgen(js_name = saveWork)]
    fn save_work(work: JsValue, seen: JsValue, table: Option<Blob>) -> Promise;
    #[wasm_bindgen(js_name = storeNotes)]
    fn store_notes() -> Promise;
    #[wasm_bindgen(js_name = listWork)]
    fn list_work() -> Promise;
    #[wasm_bindgen(js_name = storedTable)]
    fn stored_table(id: &str) -> Promise;
    #[wasm_bindgen(js_name = deleteWork)]
    fn delete_work(id: Option<&str>) -> Promise;
}

#[wasm_bindgen(raw_module = "#www/unsaved.js")]
extern "C" {
    #[wasm_bindgen(js_name = leaveNote)]
    fn write_note(work: JsValue, seen: JsValue);
    #[wasm_bindgen(js_name = dropNote)]
    pub fn drop_note(id: &str);
}

/// A piece of work, as storage and each entry of the tab's history hold it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    pub id: String,
    pub name: String,
    /// The first line of its project.
    pub head: String,
    /// The id of the other lines, unless the head can make the table again.
    pub table: Option<String>,
    /// Only a listing has these.
    #[serde(skip_serializing)]
    pub bytes: f64,
    #[serde(skip_serializing)]
    pub when: String,
}

/// The result of a call to storage, or what its error says.
pub async fn settled(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|error| error.unchecked_into::<js_sys::Error>().message().into())
}

/// Gives the id that was used: a new one, if another tab has changed the work since `seen`.
pub async fn save(work: &Saved, seen: Option<&Saved>, table: Option<Blob>) -> Result<String, String> {
    from_js(settled(save_work(to_js(work), to_js(&seen.as_slice()), table)).await?)
}

/// Hands work over to the next tab that looks, as one that is closing can't store it.
pub fn leave_note(work: &Saved, seen: &[&Saved]) {
    write_note(to_js(work), to_js(&seen));
}

/// The work as it was when its tab was left, which may be later than the tab's history says.
pub async fn as_left(work: Saved) -> Saved {
    let rescued = settled(store_notes()).await.ok();
    let later = rescued.and_then(|rescued| js_sys::Reflect::get(&rescued, &work.id.as_str().into()).ok());
    later.and_then(|later| from_js(later).ok()).unwrap_or(work)
}

/// The newest first.
pub async fn list() -> Result<Vec<Saved>, String> {
    from_js(settled(list_work()).await?)
}

pub async fn table(id: &str) -> Result<Option<Blob>, String> {
    Ok(settled(stored_table(id)).await?.dyn_into().ok())
}

/// Without an id, deletes all work.
pub async fn delete(id: Option<&str>) -> Result<(), String> {
    settled(delete_work(id)).await.map(drop)
}
