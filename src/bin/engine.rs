//! The web worker that does the page's and the JavaScript API's work.
//!
//! It starts with the shortcuts alone. The site's build moves all that only a `wasm_split` function reaches
//! into a part of that name, which is fetched when one of its tasks is first asked for.

#[cfg(target_arch = "wasm32")]
mod parts {
    use slopewise::protocol::{Failure, directions, files, formulas, knowledge, plots, reasoning, tables};
    use slopewise::worker::{Assignment, Runner};
    use wasm_split_helpers::{SplitLoaderError, wasm_split};

    type Found = Result<Option<Runner>, SplitLoaderError>;

    pub async fn runner(task: &str) -> Result<Option<Runner>, Failure> {
        let found = match task {
            _ if directions::NAMES.contains(&task) => on_directions(task).await,
            _ if files::NAMES.contains(&task) => on_files(task).await,
            _ if reasoning::NAMES.contains(&task) || knowledge::NAMES.contains(&task) => {
                on_reasoning(task).await
            }
            _ => on_formulas(task).await,
        };
        Ok(found.map_err(|_| slopewise::worker::PART_MISSING)?)
    }

    #[wasm_split(directions, fallible)]
    fn on_directions(task: &str) -> Found {
        Ok(directions::runner::<Assignment>(task))
    }

    #[wasm_split(files, fallible)]
    fn on_files(task: &str) -> Found {
        Ok(files::runner::<Assignment>(task))
    }

    #[wasm_split(reasoning, fallible)]
    fn on_reasoning(task: &str) -> Found {
        Ok(reasoning::runner::<Assignment>(task).or_else(|| knowledge::runner::<Assignment>(task)))
    }

    #[wasm_split(formulas, fallible)]
    fn on_formulas(task: &str) -> Found {
        let tables =
            [formulas::runner::<Assignment>, plots::runner::<Assignment>, tables::runner::<Assignment>];
        Ok(tables.iter().find_map(|runner| runner(task)))
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    slopewise::worker::serve(|task| Box::pin(parts::runner(task)));
}
