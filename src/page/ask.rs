//! Lets a component ask the workers a question that is asked again whenever it or the table changes.
//!
//! Invariant: an answer is never handed out under another table than the one it was computed from.

use crate::pool::{self, Job, Order, Report};
use crate::{App, Derived};
use leptos::prelude::*;
use slopewise::app::Shared;
use slopewise::protocol::Task;
use slopewise::table::Table;
use slopewise::worker::to_js;
use std::{any::Any, marker::PhantomData, sync::Arc};

/// The answer to a question. All its methods are reactive.
pub struct Answer<Output> {
    untyped: Untyped,
    output: PhantomData<fn() -> Output>,
}

impl App {
    /// Runs `task()` on the page's table, in one worker. `None` asks nothing. The job is stopped when the
    /// question changes or the component goes away.
    pub fn ask<T>(self, task: impl Fn() -> Option<T> + Send + Sync + 'static) -> Answer<T::Output>
    where
        T: Task<Output: Send + Sync> + Send + Sync,
    {
        self.ask_with(false, task)
    }

    /// Like [`App::ask`], but the task is shared between all the workers.
    pub fn ask_crew<T>(self, task: impl Fn() -> Option<T> + Send + Sync + 'static) -> Answer<T::Output>
    where
        T: Task<Output: Send + Sync> + Send + Sync,
    {
        self.ask_with(true, task)
    }

    /// Like [`App::ask`], for questions that change faster than they are answered, as when a slider is
    /// dragged. Each comes with the name of its series. It waits for the one before it in that series, whose
    /// answer [`Answer::latest`] gives meanwhile.
    pub fn ask_in_series<T>(
        self,
        task: impl Fn() -> Option<(String, T)> + Send + Sync + 'static,
    ) -> Answer<T::Output>
    where
        T: Task<Output: Send + Sync> + Send + Sync,
    {
        let ask = move |table| {
            let (series, task) = task()?;
            Some(Question { series: Some(series), ..Question::new(task, table, false) })
        };
        Answer { untyped: Untyped::new(self, Box::new(ask)), output: PhantomData }
    }

    fn ask_with<T>(
        self,
        shared: bool,
        task: impl Fn() -> Option<T> + Send + Sync + 'static,
    ) -> Answer<T::Output>
    where
        T: Task<Output: Send + Sync> + Send + Sync,
    {
        let untyped = Untyped::new(self, Box::new(move |table| Some(Question::new(task()?, table, shared))));
        Answer { untyped, output: PhantomData }
    }
}

impl<Output: Send + Sync + 'static> Answer<Output> {
    /// The answer to the present question, or the answer so far.
    pub fn get(&self) -> Option<Shared<Output>> {
        typed(self.untyped.output(|heard, question| heard == question))
    }

    /// Like [`Answer::get`], but until that is known, the last answer on this table. Plots use it so that
    /// they don't blink.
    pub fn latest(&self) -> Option<Shared<Output>> {
        typed(self.untyped.output(Question::follows))
    }

    pub fn error(&self) -> Option<String> {
        self.untyped.ending()?.err()
    }

    pub fn is_waiting(&self) -> bool {
        self.untyped.question.read().is_some() && self.untyped.ending().is_none()
    }

    pub fn progress(&self) -> Option<pool::Progress> {
        self.untyped.progress.get().filter(|_| self.is_waiting())
    }
}

impl<Output> Clone for Answer<Output> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Output> Copy for Answer<Output> {}

/// Outputs lose their type here, so that the bookkeeping is compiled once and not once for each task.
type AnyOutput = Arc<dyn Any + Send + Sync>;
type Listener = Box<dyn Fn(Report<AnyOutput>)>;
type Starter = dyn Fn(&Shared<Table>, Listener) -> Job + Send + Sync;
type Asker = Box<dyn Fn(Shared<Table>) -> Option<Question> + Send + Sync>;

fn typed<Output: Send + Sync + 'static>(output: Option<AnyOutput>) -> Option<Shared<Output>> {
    output?.downcast().ok().map(Shared)
}

#[derive(Clone)]
struct Question {
    /// The task as JSON, which is how questions are compared.
    key: String,
    series: Option<String>,
    table: Shared<Table>,
    start: Arc<Starter>,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.follows(other) && self.key == other.key
    }
}

impl Question {
    fn follows(&self, other: &Self) -> bool {
        self.table == other.table && self.series == other.series
    }

    fn new<T: Task<Output: Send + Sync> + Send + Sync>(task: T, table: Shared<Table>, shared: bool) -> Self {
        let key = js_sys::JSON::stringify(&to_js(&task)).ok().and_then(|json| json.as_string());
        let start = move |table: &Shared<Table>, listen: Listener| {
            pool::start(&task, Order { table: Some(&table.0), shared, ..Order::default() }, move |report| {
                listen(match report {
                    Report::Progress(progress) => Report::Progress(progress),
                    Report::Partial(output) => Report::Partial(Arc::new(output)),
                    Report::Done(output) => Report::Done(Arc::new(output)),
                    Report::Failed(message) => Report::Failed(message),
                });
            })
        };
        Self { key: key.unwrap_or_default(), series: None, table, start: Arc::new(start) }
    }
}

#[derive(Clone, Copy)]
struct Untyped {
    question: Derived<Option<Question>>,
    output: RwSignal<Option<(Question, AnyOutput)>>,
    ending: RwSignal<Option<(Question, Result<(), String>)>>,
    progress: RwSignal<Option<pool::Progress>>,
}

/// Stops its job when dropped.
struct Running(Job);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Untyped {
    fn new(app: App, ask: Asker) -> Self {
        let table = app.select(|state| state.table.clone());
        let ending = RwSignal::new(None::<(Question, _)>);
        let question = Derived::new(move |old: Option<&Option<Question>>| {
            let new = ask(table.get()?)?;
            let is_ahead = |old: &&Question| {
                new.series.is_some()
                    && new.follows(old)
                    && ending.read().as_ref().is_none_or(|(ended, _)| ended != *old)
            };
            Some(old.and_then(Option::as_ref).filter(is_ahead).cloned().unwrap_or(new))
        });
        let this = Self { question, output: RwSignal::new(None), ending, progress: RwSignal::new(None) };
        Effect::new(move |previous: Option<Option<Running>>| {
            drop(previous);
            let question = question.get()?;
            this.progress.set(None);
            this.ending.set(None);
            let asked = question.clone();
            Some(Running((question.start)(
                &question.table,
                Box::new(move |report| this.hear(&asked, report)),
            )))
        });
        this
    }

    fn hear(self, asked: &Question, report: Report<AnyOutput>) {
        // The component may be gone, and its signals with it.
        let (output, ending) = match report {
            Report::Progress(progress) => return drop(self.progress.try_set(Some(progress))),
            Report::Partial(output) => (Some(output), None),
            Report::Done(output) => (Some(output), Some(Ok(()))),
            Report::Failed(message) => (None, Some(Err(message))),
        };
        self.output.try_set(output.map(|output| (asked.clone(), output)));
        if let Some(ending) = ending {
            self.ending.try_set(Some((asked.clone(), ending)));
        }
    }

    fn output(self, fits: fn(&Question, &Question) -> bool) -> Option<AnyOutput> {
        let (question, heard) = (self.question.try_read()?, self.output.try_read()?);
        let (heard, output) = heard.as_ref()?;
        fits(heard, question.as_ref()?).then(|| output.clone())
    }

    fn ending(self) -> Option<Result<(), String>> {
        let (question, heard) = (self.question.try_read()?, self.ending.try_read()?);
        let (heard, ending) = heard.as_ref()?;
        (heard == question.as_ref()?).then(|| ending.clone())
    }
}
