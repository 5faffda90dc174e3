use serde::de::DeserializeOwned;
use slopewise::crew;
use slopewise::sample::Sampling;
use slopewise::search::{SearchOptions, held_out};
use slopewise::table::{Column, Table};

pub fn from_json<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap()
}

/// A table whose target is `f`. `options` are more fields of a sampling, as JSON.
pub fn sampled(function: &str, options: &str) -> Table {
    let sampling = Sampling { function: function.into(), ..from_json(options) };
    crew::run(1, async |crew| sampling.sample(crew).await.unwrap())
}

pub fn search(knowledge: &str) -> SearchOptions {
    let knowledge = from_json(knowledge);
    SearchOptions { target: "f".into(), evaluations: Some(10_000), knowledge, ..SearchOptions::default() }
}

/// The table with nonsense for the inputs of its test rows.
pub fn with_spoiled_test_rows(table: &Table) -> Table {
    let held = held_out(table.column("f").unwrap(), SearchOptions::default().holdout);
    let spoiled = |column: &Column| {
        let cells = column.numbers().unwrap().iter().zip(&held);
        let values =
            cells.map(|(&value, &held)| if held && column.name != "f" { 7.0 - 3.0 * value } else { value });
        Column::number(&column.name, values.collect())
    };
    Table::new(table.columns().iter().map(spoiled).collect()).unwrap()
}
