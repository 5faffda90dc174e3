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

/// Something that can serve tasks by name.
pub trait Registry {
    fn add<T: Task>(&mut self);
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

        pub fn register(_registry: &mut impl $crate::protocol::Registry) {
            $(_registry.add::<$task>();)*
        }
    };
}

pub mod directions;
pub mod formulas;
pub mod knowledge;
pub mod plots;
pub mod reasoning;
pub mod tables;
#[cfg(feature = "workbook")]
pub mod workbooks;

/// Adds every task but those on workbooks, which have a module of their own.
pub fn register(registry: &mut impl Registry) {
    directions::register(registry);
    formulas::register(registry);
    knowledge::register(registry);
    plots::register(registry);
    reasoning::register(registry);
    tables::register(registry);
}
