//! Runs one task as one member of its crew.

use super::link::WorkerLink;
use super::messages::{Reply, Start, from_js, to_js};
use crate::crew::{Crew, Link};
use crate::directions::DirectionOptions;
use crate::protocol::{Call, Failure, Host, Shortcut, Task};
use crate::table::{ReadOptions, Table};
use futures::future::{FutureExt, LocalBoxFuture};
use serde::Serialize;
use std::rc::Rc;
use wasm_bindgen::JsValue;

pub type Runner = fn(&Assignment) -> LocalBoxFuture<'_, Result<JsValue, Failure>>;
/// Finds a task's runner by its name, which may take a download.
pub type Finder = fn(&str) -> LocalBoxFuture<'_, Result<Option<Runner>, Failure>>;

pub struct Assignment {
    pub(super) start: Start,
    pub(super) table: Rc<Table>,
    /// Empty until it is loaded.
    pub(super) file: Vec<u8>,
    pub(super) link: Rc<WorkerLink>,
}

impl Host for Assignment {
    type Runner = Runner;

    fn runner<T: Task>() -> Runner {
        |assignment| assignment.run::<T>().boxed_local()
    }
}

impl Assignment {
    pub(super) async fn carry_out(mut self, find: Finder) -> Result<JsValue, Failure> {
        self.file = super::file::load(std::mem::take(&mut self.start.file), &*self.link).await?;
        let output = match self.start.task.as_str() {
            ReadOptions::NAME => self.shortcut::<ReadOptions>().await?,
            DirectionOptions::NAME => self.shortcut::<DirectionOptions>().await?,
            _ => None,
        };
        if let Some(output) = output {
            return Ok(output);
        }
        // A download is no part of a job's time budget.
        let asked_at = self.link.seconds();
        let runner = find(&self.start.task).await?.ok_or("This version has no such task.")?;
        self.link.set_clock(asked_at);
        runner(&self).await
    }

    async fn run<T: Task>(&self) -> Result<JsValue, Failure> {
        let show = |output: &T::Output| self.show(output);
        Ok(self.for_caller(&self.options::<T>()?.run(self.call(&show)).await?))
    }

    async fn shortcut<T: Shortcut>(&self) -> Result<Option<JsValue>, Failure> {
        let show = |output: &T::Output| self.show(output);
        Ok(self.options::<T>()?.shortcut(self.call(&show)).await?.map(|output| self.for_caller(&output)))
    }

    fn options<T: Task>(&self) -> Result<T, String> {
        from_js(self.start.options.clone())
    }

    fn call<'a, Output>(&'a self, show: &'a dyn Fn(&Output)) -> Call<'a, Output> {
        let crew = Crew::new(&*self.link, self.start.rank, self.start.peers.length() as usize + 1);
        Call { table: &self.table, file: &self.file, crew, show }
    }

    fn show(&self, output: &impl Serialize) {
        if self.start.rank == 0 {
            Reply::Partial { job: self.start.job, output: to_js(output) }.send();
        }
    }

    /// The caller hears member 0 alone.
    fn for_caller(&self, output: &impl Serialize) -> JsValue {
        if self.start.rank == 0 { to_js(output) } else { JsValue::UNDEFINED }
    }
}
