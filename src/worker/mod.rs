//! Runs tasks inside a web worker, several at a time, each giving way to the others as it breathes.
//!
//! `www/pool/member.js` is the other end of the messages.

mod assignment;
mod file;
mod link;
mod messages;

use crate::protocol::Failure;
use crate::table::{Column, Table};
use assignment::Finder;
pub use assignment::{Assignment, Runner};
use futures::future::{AbortHandle, abortable};
use link::WorkerLink;
pub use link::give_way;
use messages::{JobId, Reply, Request, Start};
pub use messages::{from_js, to_js};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;

/// What the page and the workers say when a file of their own code can't be fetched.
pub const PART_MISSING: &str =
    "A part of Slopewise could not be loaded. Check the connection and try again, or reload the page.";

struct Worker {
    find: Finder,
    jobs: Rc<RefCell<Vec<Job>>>,
    /// The page's table, so that it isn't sent again with each request.
    kept: Rc<Table>,
    /// A job, and the columns of its table that have arrived.
    arriving: Option<(JobId, Result<Vec<Column>, String>)>,
    resting: bool,
}

struct Job {
    id: JobId,
    link: Rc<WorkerLink>,
    abort: AbortHandle,
    paused: bool,
}

/// Answers the worker's messages from now on.
pub fn serve(find: Finder) {
    std::panic::set_hook(Box::new(|panic| Reply::Crashed { message: panic.to_string() }.send()));
    let mut worker =
        Worker { find, jobs: Rc::default(), kept: Rc::default(), arriving: None, resting: false };
    let listener = Closure::<dyn FnMut(_)>::new(move |event: web_sys::MessageEvent| {
        worker.receive(from_js(event.data()).expect("the pool sends only requests"));
    });
    messages::scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

impl Worker {
    fn receive(&mut self, request: Request) {
        match request {
            Request::Pause { job, paused } => self.with_job(job, |job| job.paused = paused),
            Request::Rest(resting) => self.resting = resting,
            Request::Stop { job } => {
                self.with_job(job, |job| job.abort.abort());
                self.arriving.take_if(|(owner, _)| *owner == job);
                Reply::Stopped { job }.send();
            }
            Request::Table { job, keep } => {
                if keep {
                    self.kept = Rc::default(); // Frees the old table before the new one needs the room.
                }
                self.arriving = Some((job, Ok(Vec::new())));
            }
            Request::Columns(parcel) => {
                if let Some((_, so_far)) = &mut self.arriving
                    && let Ok(columns) = so_far
                {
                    match from_js::<Vec<Column>>(parcel.clone()) {
                        Ok(more) => columns.extend(more),
                        Err(message) => *so_far = Err(message),
                    }
                    Reply::Emptied { parcel }.send();
                }
            }
            Request::Start(start) => {
                let job = start.job;
                if let Err(failure) = self.start(start) {
                    Reply::Failed { job, message: failure.to_string() }.send();
                }
            }
        }
        for job in self.jobs.borrow().iter() {
            job.link.hold(job.paused || self.resting);
        }
    }

    /// A job may have ended while a message about it was on its way.
    fn with_job(&self, id: JobId, act: impl FnOnce(&mut Job)) {
        if let Some(job) = self.jobs.borrow_mut().iter_mut().find(|job| job.id == id) {
            act(job);
        }
    }

    fn start(&mut self, start: Start) -> Result<(), Failure> {
        let job = start.job;
        let link = Rc::new(WorkerLink::new(&start));
        let table = self.table_for(&start)?;
        let (work, abort) =
            abortable(Assignment { start, table, file: Vec::new(), link: link.clone() }.carry_out(self.find));
        let jobs = self.jobs.clone();
        jobs.borrow_mut().push(Job { id: job, link, abort, paused: false });
        wasm_bindgen_futures::spawn_local(async move {
            match work.await {
                Ok(Ok(output)) => Reply::Done { job, output }.send(),
                Ok(Err(failure)) => Reply::Failed { job, message: failure.to_string() }.send(),
                Err(_stopped) => {}
            }
            jobs.borrow_mut().retain(|other| other.id != job);
        });
        Ok(())
    }

    fn table_for(&mut self, start: &Start) -> Result<Rc<Table>, Failure> {
        let Some((_, columns)) = self.arriving.take().filter(|(owner, _)| *owner == start.job) else {
            return Ok(if start.keep { self.kept.clone() } else { Rc::default() });
        };
        let table = Rc::new(Table::new(columns?)?);
        if start.keep {
            self.kept = table.clone();
        }
        Ok(table)
    }
}
