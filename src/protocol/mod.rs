//! The tasks that a worker accepts. The page and the JavaScript API send the same ones.
//!
//! A task is a plain options type. One row of a `tasks!` table gives it a name, a result type and the
//! function that runs it, so the page and the worker can't disagree about any of them.

use crate::{crew::Crew, table::Table};
use serde::{Serialize, de::DeserializeOwned};

/// A refusal. Its message names the cause and the remedy.
pub type Failure = Box<dyn std::error::Error>;

pub trait Task: Serialize + DeserializeOwned + 'static {
    /// What JavaScript calls the task.
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + 'static;

    fn run(self, call: Call<'_, Self::Output>) -> impl Future<Output = Result<Self::Output, Failure>>;
}

/// What a task runs with.
pub struct Call<'a, Output> {
    /// Empty if the caller sent none.
    pub table: &'a Table,
    /// The bytes of the file that the caller attached, if any.
    pub file: &'a [u8],
    pub crew: Crew<'a>,
    /// Shows the caller the result so far.
    pub show: &'a dyn Fn(&Output),
}

/// A task whose commonest case needs far less code than the others, which a worker can therefore do without.
pub trait Shortcut: Task {
    /// Gives what [`Task::run`] would, or `None` if this is another case.
    fn shortcut(
        self,
        call: Call<'_, Self::Output>,
    ) -> impl Future<Output = Result<Option<Self::Output>, Failure>>;
}

/// Something that can run any task.
pub trait Host {
    type Runner;

    fn runner<T: Task>() -> Self::Runner;
}

/// Each row reads `"name": Options => Output = |options, call| how;`, where `how` may `.await` and
/// use `?`.
macro_rules! tasks {
    ($($name:literal: $task:ty => $output:ty = |$options:pat_param, $call:pat_param| $how:expr;)*) => {
        $(impl $crate::protocol::Task for $task {
            const NAME: &'static str = $name;
            type Output = $output;

            async fn run(
                self,
                $call: $crate::protocol::Call<'_, $output>,
            ) -> Result<$output, $crate::protocol::Failure> {
                let $options = self;
                Ok($how)
            }
        })*

        pub const NAMES: &[&str] = &[$($name),*];

        /// Finds one of this module's tasks by its name.
        pub fn runner<H: $crate::protocol::Host>(name: &str) -> Option<H::Runner> {
            match name {
                $($name => Some(H::runner::<$task>()),)*
                _ => None,
            }
        }
    };
}

pub mod directions;
pub mod files;
pub mod formulas;
pub mod knowledge;
pub mod plots;
pub mod reasoning;
pub mod tables;
