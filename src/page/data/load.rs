//! Gets tables from the workers: by reading a file, fetching an example or sampling a function.

use crate::pool::{self, Job, Order, Progress, Report};
use crate::{App, later};
use leptos::task::spawn_local;
use slopewise::app::{Event, Source, Ticket};
use slopewise::sample::Sampling;
use slopewise::table::{Outcome, ReadOptions};
use std::cell::RefCell;
use web_sys::Blob;

thread_local!(static SAMPLING: RefCell<Option<Job>> = const { RefCell::new(None) });

/// Makes the table of a replayable source. It is emitted later, never from within this call.
pub fn load(app: App, ticket: Ticket, source: Source) {
    // Only the newest table is wanted.
    SAMPLING.take().inspect(Job::stop);
    match source {
        Source::Function(sampling) => later::call(move |later| later.sample(app, ticket, &sampling)),
        Source::Example(name) => spawn_local(load_example(app, ticket, name)),
        Source::Own(_) | Source::Painted => {}
    }
}

pub fn sample(app: App, ticket: Ticket, sampling: &Sampling) {
    SAMPLING.set(Some(pool::start(sampling, Order::default(), move |report| match report {
        Report::Done(table) => app.emit(Event::TableLoaded(ticket, Ok(table))),
        Report::Failed(message) => app.emit(Event::TableLoaded(ticket, Err(message))),
        Report::Progress(_) | Report::Partial(_) => {}
    })));
}

async fn load_example(app: App, ticket: Ticket, name: String) {
    let done = move |table| app.emit(Event::TableLoaded(ticket, table));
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

pub fn read(
    file: Blob,
    options: ReadOptions,
    progress: impl Fn(Progress) + 'static,
    done: impl Fn(Result<Outcome, String>) + 'static,
) -> Job {
    pool::start(&options, Order { file: Some(&file), ..Order::default() }, move |report| match report {
        Report::Progress(now) => progress(now),
        Report::Partial(_) => {}
        Report::Done(outcome) => done(Ok(outcome)),
        Report::Failed(message) => done(Err(message)),
    })
}
