//! Finds where a pendulum's period rises and falls: `cargo run --example directions`.

use slopewise::directions::{self, DirectionOptions};
use slopewise::{crew, table::Table};
use std::{error::Error, f64::consts::TAU};

fn main() -> Result<(), Box<dyn Error>> {
    let mut csv = String::from("mass,length,period\n");
    for swing in 0..200 {
        let (mass, length) = (f64::from(1 + swing % 7), 0.2 + f64::from(swing * 37 % 200) / 200.0);
        csv += &format!("{mass},{length},{}\n", TAU * (length / 9.81).sqrt());
    }
    let table = Table::from_csv(&csv)?;

    let options = DirectionOptions { target: "period".into(), ..DirectionOptions::default() };
    let found = crew::run(2, async |crew| directions::find(crew, &table, &options).await)?;
    for input in &found.inputs {
        println!("{}", input.summary);
    }
    Ok(())
}
