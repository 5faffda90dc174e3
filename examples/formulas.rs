//! Finds the law of a pendulum's period: `cargo run --release --example formulas`.

use slopewise::search::{SearchOptions, find_formulas};
use slopewise::table::{Column, Table};
use std::{error::Error, f64::consts::TAU};

fn main() -> Result<(), Box<dyn Error>> {
    let lengths: Vec<_> = (10..110).map(|centimeters| f64::from(centimeters) / 100.0).collect();
    let periods = lengths.iter().map(|length| TAU * (length / 9.81).sqrt()).collect();
    let table = Table::new(vec![Column::number("length", lengths), Column::number("period", periods)])?;

    let options =
        SearchOptions { target: "period".into(), evaluations: Some(20_000), ..SearchOptions::default() };
    let show_progress = |_: &_| {};
    let found =
        slopewise::crew::run(2, async |crew| find_formulas(&table, &options, crew, &show_progress).await)?;
    for member in &found.front {
        println!("{:>2} nodes, R² {:.6}: {}", member.size, member.train_score, member.text);
    }
    println!("Suggested: {}", found.front[found.suggested].text);
    Ok(())
}
