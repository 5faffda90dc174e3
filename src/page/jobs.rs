//! The two main jobs in the workers: starts them, relays commands, and times their progress.

use crate::App;
use crate::pool::{self, Order, Report};
use leptos::prelude::*;
use slopewise::app::{Command, Event, Job, News, Progress, Shared, Ticket};
use slopewise::directions::DirectionOptions;
use slopewise::protocol::Task;
use slopewise::search::SearchOptions;
use slopewise::table::Table;
use std::{cell::RefCell, rc::Rc};

/// A stage's pace isn't trusted until it has been watched for this long.
const SETTLING_SECONDS: f64 = 0.5;

#[derive(Default)]
pub struct Jobs {
    directions: Option<Held>,
    formulas: Option<Held>,
}

struct Held {
    job: pool::Job,
    pace: Rc<RefCell<Pace>>,
}

impl Jobs {
    pub fn find_directions(app: App, ticket: Ticket, options: &DirectionOptions, table: &Shared<Table>) {
        let held = start(options, table, true, move |news| app.emit(Event::Directions(ticket, news)));
        app.jobs.write_value().directions = Some(held);
    }

    pub fn find_formulas(app: App, ticket: Ticket, options: &SearchOptions, table: &Shared<Table>) {
        let held = start(options, table, false, move |news| app.emit(Event::Formulas(ticket, news)));
        app.jobs.write_value().formulas = Some(held);
    }

    pub fn tell(&self, job: Job, command: Command) {
        let held = match job {
            Job::Directions => &self.directions,
            Job::Formulas => &self.formulas,
        };
        let Some(Held { job, pace }) = held else { return };
        // Time spent paused says nothing about the pace.
        pace.take();
        match command {
            Command::Pause => job.pause(),
            Command::Resume => job.resume(),
            Command::Step => job.step(),
            Command::Stop | Command::Run | Command::Continue => job.stop(),
        }
    }
}

fn start<T: Task>(
    task: &T,
    table: &Shared<Table>,
    scales: bool,
    hear: impl Fn(Box<News<T::Output>>) + 'static,
) -> Held {
    let pace = Rc::<RefCell<Pace>>::default();
    let order = Order { table: Some(&table.0), shared: true, scales, file: None };
    let job = pool::start(task, order, {
        let pace = pace.clone();
        move |report| {
            hear(Box::new(match report {
                Report::Progress(progress) => News::Progress(pace.borrow_mut().time(progress)),
                Report::Partial(output) => News::Partial(output),
                Report::Done(output) => News::Done(output),
                Report::Failed(message) => News::Failed(message),
            }));
        }
    });
    Held { job, pace }
}

/// When the present stage was first heard of, and how far along it was.
#[derive(Default)]
struct Pace {
    stage: String,
    since: f64,
    fraction: f64,
}

impl Pace {
    fn time(&mut self, pool::Progress { stage, fraction }: pool::Progress) -> Progress {
        let now = js_sys::Date::now() / 1000.0;
        if stage != self.stage || fraction < self.fraction {
            *self = Self { stage: stage.clone(), since: now, fraction };
        }
        let (seconds, gained) = (now - self.since, fraction - self.fraction);
        let known = seconds >= SETTLING_SECONDS && gained > 0.0;
        Progress { stage, fraction, seconds_left: known.then(|| seconds * (1.0 - fraction) / gained) }
    }
}
