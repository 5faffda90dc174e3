//! Runs tasks inside a web worker, several at a time, each giving way to the others as it breathes.
//!
//! `www/pool/pool.js` is the other end of the messages.

mod link;
mod messages;

use crate::crew::Crew;
use crate::protocol::{Call, Failure, Registry, Task};
use crate::table::Table;
use futures::future::{AbortHandle, FutureExt, LocalBoxFuture, abortable};
use link::WorkerLink;
pub use link::read_messages;
use messages::{JobId, Reply, Request, Start};
pub use messages::{from_js, to_js};
use serde_bytes::ByteBuf;
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};
use wasm_bindgen::prelude::*;

type Runner = fn(Start, Rc<Table>, Rc<WorkerLink>) -> LocalBoxFuture<'static, Result<JsValue, Failure>>;

#[derive(Default)]
pub struct Worker {
    runners: BTreeMap<&'static str, Runner>,
    jobs: Rc<RefCell<BTreeMap<JobId, Job>>>,
    /// The page's table, so that it isn't sent again with each request.
    kept: Rc<Table>,
    resting: bool,
}

struct Job {
    link: Rc<WorkerLink>,
    abort: AbortHandle,
    paused: bool,
}

impl Registry for Worker {
    fn add<T: Task>(&mut self) {
        self.runners.insert(T::NAME, |start, table, link| run::<T>(start, table, link).boxed_local());
    }
}

async fn run<T: Task>(start: Start, table: Rc<Table>, link: Rc<WorkerLink>) -> Result<JsValue, Failure> {
    let Start { job, rank, size, .. } = start;
    let show = |output: &T::Output| {
        if rank == 0 {
            Reply::Partial { job, output: to_js(output) }.send();
        }
    };
    let call = Call { table: &table, file: &start.file, crew: Crew::new(&*link, rank, size), show: &show };
    let output = from_js::<T>(start.options)?.run(call).await?;
    Ok(if rank == 0 { to_js(&output) } else { JsValue::UNDEFINED })
}

impl Worker {
    /// Answers the worker's messages from now on.
    pub fn serve(mut self) {
        std::panic::set_hook(Box::new(|panic| Reply::Crashed { message: panic.to_string() }.send()));
        let listener = Closure::<dyn FnMut(_)>::new(move |event: web_sys::MessageEvent| {
            self.receive(from_js(event.data()).expect("the pool sends only requests"));
        });
        messages::scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    }

    /// A job may have ended while a message about it was on its way.
    fn receive(&mut self, request: Request) {
        match request {
            Request::Shares { job, shares } => {
                if let Some(job) = self.jobs.borrow().get(&job) {
                    job.link.deliver(shares.into_iter().map(ByteBuf::into_vec).collect());
                }
            }
            Request::Pause { job, paused } => {
                self.jobs.borrow_mut().entry(job).and_modify(|job| job.paused = paused);
            }
            Request::Rest(resting) => self.resting = resting,
            Request::Stop { job } => {
                if let Some(job) = self.jobs.borrow_mut().remove(&job) {
                    job.abort.abort();
                }
                Reply::Stopped { job }.send();
            }
            Request::Start(start) => {
                let job = start.job;
                if let Err(failure) = self.start(start) {
                    Reply::Failed { job, message: failure.to_string() }.send();
                }
            }
        }
        for job in self.jobs.borrow().values() {
            job.link.hold(job.paused || self.resting);
        }
    }

    fn start(&mut self, mut start: Start) -> Result<(), Failure> {
        let job = start.job;
        let link = Rc::new(WorkerLink::new(job, start.rank));
        let table = self.table_for(&mut start)?;
        let runner = self.runners.get(start.task.as_str()).ok_or("This version has no such task.")?;
        let (work, abort) = abortable(runner(start, table, link.clone()));
        let jobs = self.jobs.clone();
        jobs.borrow_mut().insert(job, Job { link, abort, paused: false });
        wasm_bindgen_futures::spawn_local(async move {
            match work.await {
                Ok(Ok(output)) => Reply::Done { job, output }.send(),
                Ok(Err(failure)) => Reply::Failed { job, message: failure.to_string() }.send(),
                Err(_stopped) => {}
            }
            jobs.borrow_mut().remove(&job);
        });
        Ok(())
    }

    fn table_for(&mut self, start: &mut Start) -> Result<Rc<Table>, Failure> {
        let sent = std::mem::take(&mut start.table);
        if !start.keep {
            return Ok(Rc::new(from_js::<Option<Table>>(sent)?.unwrap_or_default()));
        }
        if !sent.is_undefined() {
            self.kept = Rc::default(); // Frees the old table before the new one needs the room.
            self.kept = Rc::new(from_js(sent)?);
        }
        Ok(self.kept.clone())
    }
}
