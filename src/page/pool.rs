//! Sends typed tasks to the pool of workers that the JavaScript API also uses.

use js_sys::{Object, Promise, Reflect};
use serde::Deserialize;
use slopewise::protocol::Task;
use slopewise::table::Table;
use slopewise::worker::{from_js, give_way, to_js};
use std::cell::RefCell;
use std::sync::{Arc, Weak};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#www/pool/index.js")]
extern "C" {
    /// A running task. Once stopped, it reports nothing more.
    #[derive(Clone)]
    pub type Job;

    #[wasm_bindgen(js_name = startJob)]
    fn start_job(order: &Object) -> Job;
    #[wasm_bindgen(method, getter)]
    fn result(this: &Job) -> Promise;
    #[wasm_bindgen(method)]
    pub fn stop(this: &Job);
    #[wasm_bindgen(method)]
    pub fn pause(this: &Job);
    #[wasm_bindgen(method)]
    pub fn resume(this: &Job);
    /// Runs until the next partial result, then pauses.
    #[wasm_bindgen(method)]
    pub fn step(this: &Job);
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Progress {
    pub stage: String,
    pub fraction: f64,
}

/// What a running task says. `Done` or `Failed` comes last, unless the task is stopped.
pub enum Report<Output> {
    Progress(Progress),
    Partial(Output),
    Done(Output),
    Failed(String),
}

/// What a task works on, and with how many workers.
#[derive(Default)]
pub struct Order<'a> {
    pub table: Option<&'a Arc<Table>>,
    pub file: Option<&'a web_sys::Blob>,
    /// Whether to share the task between all the workers that the table's size allows.
    pub shared: bool,
    /// Whether a small table makes it a short task, which is not worth sharing.
    pub scales: bool,
}

pub fn start<T: Task>(task: &T, order: Order, listen: impl Fn(Report<T::Output>) + 'static) -> Job {
    let read = |output| from_js(output).expect("the page and the worker are built together");
    start_untyped(
        T::NAME,
        to_js(task),
        order,
        std::rc::Rc::new(move |report| {
            listen(match report {
                Report::Progress(progress) => Report::Progress(progress),
                Report::Partial(output) => Report::Partial(read(output)),
                Report::Done(output) => Report::Done(read(output)),
                Report::Failed(message) => Report::Failed(message),
            });
        }),
    )
}

/// Kept apart from [`start`] so that it is compiled once, not once for each task.
fn start_untyped(
    task: &str,
    options: JsValue,
    order: Order,
    listen: std::rc::Rc<dyn Fn(Report<JsValue>)>,
) -> Job {
    let callback = |report: fn(JsValue) -> Report<JsValue>| {
        let listen = listen.clone();
        Closure::<dyn Fn(JsValue)>::new(move |value| listen(report(value))).into_js_value()
    };
    let make_room = |bytes| wasm_bindgen_futures::future_to_promise(make_room(bytes));
    let job = start_job(&object_of(&[
        ("task", task.into()),
        ("options", options),
        ("table", order.table.map_or(JsValue::UNDEFINED, source_of)),
        ("keep", order.table.is_some().into()),
        ("file", order.file.map_or(JsValue::UNDEFINED, Into::into)),
        ("workers", if order.shared { JsValue::UNDEFINED } else { 1.into() }),
        ("scales", order.scales.into()),
        ("onProgress", callback(|value| Report::Progress(from_js(value).expect("the pool sends progress")))),
        ("onPartial", callback(Report::Partial)),
        ("makeRoom", Closure::<dyn Fn(usize) -> Promise>::new(make_room).into_js_value()),
    ]));
    let table = order.table.cloned();
    let result = wasm_bindgen_futures::JsFuture::from(job.result());
    wasm_bindgen_futures::spawn_local(async move {
        let result = result.await;
        // Until now the pool may have needed to copy it.
        drop(table);
        match result.map_err(JsCast::unchecked_into::<js_sys::Error>) {
            Ok(output) => listen(Report::Done(output)),
            Err(error) if error.name() == "AbortError" => {}
            Err(error) => listen(Report::Failed(error.message().into())),
        }
    });
    job
}

fn object_of(fields: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &(*name).into(), value).expect("the object is plain");
    }
    object
}

/// The same object for the same table, which is how the pool knows that a worker already has it.
fn source_of(table: &Arc<Table>) -> JsValue {
    thread_local!(static LAST: RefCell<(Weak<Table>, JsValue)> = RefCell::default());
    LAST.with_borrow_mut(|(last, source)| {
        if !std::ptr::eq(last.as_ptr(), Arc::as_ptr(table)) {
            *last = Arc::downgrade(table);
            let (held, columns) = (last.clone(), table.columns().len());
            let copy = move |index: usize| to_js(&held.upgrade().expect("its job holds it").columns()[index]);
            *source = object_of(&[
                ("bytes", (size_of::<f64>() * columns * table.rows()).into()),
                ("columns", columns.into()),
                ("copy", Closure::<dyn Fn(usize) -> JsValue>::new(copy).into_js_value()),
            ])
            .into();
        }
        source.clone()
    })
}

/// Grows the memory a little at a time. Growing it takes several times as long as copying a result into it,
/// and would block the page.
async fn make_room(bytes: usize) -> Result<JsValue, JsValue> {
    const STEP_BYTES: usize = 4_000_000;
    // A column passes through a buffer on its way in.
    let mut room = Vec::with_capacity(bytes + bytes / 8);
    while room.len() < room.capacity() {
        give_way().await;
        room.resize(room.capacity().min(room.len() + STEP_BYTES), 1_u8);
    }
    std::hint::black_box(room);
    Ok(JsValue::UNDEFINED)
}
