//! The messages between the pool and a worker.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#www/pool/reply.js")]
extern "C" {
    #[wasm_bindgen(js_name = sendReply)]
    fn send_reply(reply: JsValue);
}

pub type JobId = u32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// The next job's table follows, a few columns at a time. With `keep`, it replaces the kept table.
    Table {
        job: JobId,
        keep: bool,
    },
    Columns(#[serde(with = "preserve")] JsValue),
    Start(Start),
    Pause {
        job: JobId,
        paused: bool,
    },
    Stop {
        job: JobId,
    },
    /// Holds all jobs, or lets those go on that aren't paused.
    Rest(bool),
}

#[derive(Deserialize)]
pub struct Start {
    pub job: JobId,
    pub task: String,
    pub rank: usize,
    /// The ports to the crew's other members.
    #[serde(with = "preserve")]
    pub peers: js_sys::Array,
    /// When the job's clock started, by `Date.now()`, if that was before it got here.
    pub began: Option<f64>,
    #[serde(with = "preserve")]
    pub options: JsValue,
    /// Whether the job is on the kept table.
    pub keep: bool,
    #[serde(with = "preserve")]
    pub file: JsValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum Reply<'a> {
    Progress {
        job: JobId,
        stage: &'a str,
        fraction: f64,
    },
    Partial {
        job: JobId,
        #[serde(with = "preserve")]
        output: JsValue,
    },
    Done {
        job: JobId,
        #[serde(with = "preserve")]
        output: JsValue,
    },
    Failed {
        job: JobId,
        message: String,
    },
    Stopped {
        job: JobId,
    },
    /// Gives back the buffers that some columns came in, for the next.
    Emptied {
        #[serde(with = "preserve")]
        parcel: JsValue,
    },
    Crashed {
        message: String,
    },
}

impl Reply<'_> {
    pub fn send(&self) {
        send_reply(to_js(self));
    }
}

pub fn scope() -> web_sys::DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Converts to plain JavaScript data: objects for maps, and null for `None`.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true).serialize_missing_as_null(true);
    value.serialize(&serializer).expect("messages are plain data")
}

/// The error is the message alone, without JavaScript's "Error: " before it.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| JsValue::from(error).unchecked_into::<js_sys::Error>().message().into())
}
