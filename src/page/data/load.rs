//! Gets tables from the workers: by reading a file, fetching an example or sampling a function.

use crate::pool::{self, Job, Order, Progress, Report};
use leptos::task::spawn_local;
use slopewise::app::Source;
use slopewise::protocol::workbooks::ReadWorkbook;
use slopewise::table::{Outcome, ReadOptions, Table};
use std::{cell::RefCell, rc::Rc};
use web_sys::Blob;

/// Makes the table of a replayable source. `done` is called later, never from within this call.
pub fn load(source: &Source, done: impl Fn(Result<Table, String>) + 'static) {
    thread_local!(static SAMPLING: RefCell<Option<Job>> = const { RefCell::new(None) });
    // Only the newest table is wanted.
    SAMPLING.take().inspect(Job::stop);
    match source {
        Source::Function(sampling) => {
            SAMPLING.set(Some(pool::start(&**sampling, Order::default(), move |report| match report {
                Report::Done(table) => done(Ok(table)),
                Report::Failed(message) => done(Err(message)),
                Report::Progress(_) | Report::Partial(_) => {}
            })))
        }
        Source::Example(name) => spawn_local(load_example(name.clone(), done)),
        Source::Own(_) | Source::Painted => {}
    }
}

async fn load_example(name: String, done: impl Fn(Result<Table, String>) + 'static) {
    let Some(file) = crate::site::file("data", &name, "csv").await else {
        return done(Err(format!(
            "The example \"{name}\" could not be loaded. Check the link and the connection."
        )));
    };
    let finish = move |outcome| {
        done(match outcome {
            Ok(Outcome::Read(reading)) => Ok(reading.table),
            Ok(Outcome::Ask(question)) => Err(question.text),
            Err(message) => Err(message),
        });
    };
    read(file, ReadOptions::default(), |_| {}, finish);
}

/// A file that is being read.
#[derive(Clone, Default)]
pub struct Reader(Rc<RefCell<Option<Job>>>);

impl Reader {
    pub fn stop(&self) {
        self.0.take().inspect(Job::stop);
    }
}

pub fn read(
    file: Blob,
    options: ReadOptions,
    progress: impl Fn(Progress) + 'static,
    done: impl Fn(Result<Outcome, String>) + 'static,
) -> Reader {
    let listen = Rc::new(move |report| match report {
        Report::Progress(now) => progress(now),
        Report::Partial(_) => {}
        Report::Done(outcome) => done(Ok(outcome)),
        Report::Failed(message) => done(Err(message)),
    });
    let reader = Reader::default();
    let (slot, again, same_file) = (reader.0.clone(), ReadWorkbook(options.clone()), file.clone());
    let job =
        pool::start(&options, Order { file: Some(&file), ..Order::default() }, move |report| match report {
            Report::Done(None) => {
                let (listen, order) = (listen.clone(), Order { file: Some(&same_file), ..Order::default() });
                slot.replace(Some(pool::start(&again, order, move |report| listen(report))));
            }
            Report::Done(Some(outcome)) => listen(Report::Done(outcome)),
            Report::Progress(now) => listen(Report::Progress(now)),
            Report::Failed(message) => listen(Report::Failed(message)),
            Report::Partial(_) => {}
        });
    reader.0.replace(Some(job));
    reader
}
