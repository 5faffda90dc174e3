//! Times each estimator on tables of several shapes, on one thread: `cargo bench --bench slopes [FILTER]`.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use slopewise::crew;
use slopewise::directions::{self, DirectionOptions};
use slopewise::slopes::Method::{self, Auto, Star, Triangle, Tube};
use slopewise::table::{Column, Table};
use std::time::Instant;

#[derive(Clone, Copy, Debug)]
enum Inputs {
    Uniform,
    /// Whole numbers from 0 to 19, so that most distances are tied.
    Levels,
    /// The last input is a category, and a tenth of the other cells are missing.
    Mixed,
}

const CASES: [(&[Method], usize, usize, Inputs); 11] = [
    (&Method::ALL, 100, 2, Inputs::Uniform),
    (&Method::ALL, 10_000, 1, Inputs::Uniform),
    (&Method::ALL, 10_000, 2, Inputs::Uniform),
    (&Method::ALL, 100_000, 2, Inputs::Uniform),
    (&[Triangle, Star, Tube], 1_000_000, 2, Inputs::Uniform),
    (&Method::ALL, 10_000, 4, Inputs::Uniform),
    (&Method::ALL, 10_000, 4, Inputs::Levels),
    (&Method::ALL, 10_000, 4, Inputs::Mixed),
    (&Method::ALL, 1_000, 6, Inputs::Uniform),
    (&[Auto, Triangle, Tube], 1_000, 10, Inputs::Uniform),
    (&[Auto, Tube], 1_000, 100, Inputs::Uniform),
];

fn table(rows: usize, count: usize, inputs: Inputs) -> Table {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut target = vec![0.0; rows];
    let mut columns = Vec::new();
    for index in 0..count {
        let values: Vec<f64> = (0..rows).map(|_| random.random()).collect();
        target.iter_mut().zip(&values).for_each(|(y, x)| *y = libm::sin(*y + 2.0 * x));
        let (name, values) = (format!("x{index}"), values.into_iter());
        columns.push(match inputs {
            Inputs::Uniform => Column::number(name, values.collect()),
            Inputs::Levels => Column::number(name, values.map(|x| (20.0 * x).floor()).collect()),
            Inputs::Mixed if index + 1 == count => {
                Column::category(name, values.map(|x| Some(["a", "b", "c"][(3.0 * x) as usize])))
            }
            Inputs::Mixed => Column::number(
                name,
                values.map(|x| if random.random_bool(0.1) { f64::NAN } else { x }).collect(),
            ),
        });
    }
    columns.push(Column::number("y", target));
    Table::new(columns).expect("the columns are even")
}

/// The best of up to five runs.
fn milliseconds(table: &Table, method: Method) -> f64 {
    let options =
        DirectionOptions { target: "y".into(), method, rules: false, ..DirectionOptions::default() };
    let mut runs = Vec::new();
    while runs.len() < 5 && runs.iter().sum::<f64>() < 0.5 {
        let start = Instant::now();
        crew::run(1, async |crew| directions::find(crew, table, &options).await).expect("within the limits");
        runs.push(start.elapsed().as_secs_f64());
    }
    1000.0 * runs.into_iter().fold(f64::INFINITY, f64::min)
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| Method | Rows | Inputs | Kind | ms |\n| --- | --- | --- | --- | --- |");
    for (methods, rows, count, inputs) in CASES {
        let table = table(rows, count, inputs);
        for &method in methods.iter().filter(|method| method.name().contains(&filter)) {
            println!(
                "| {} | {rows} | {count} | {inputs:?} | {:.1} |",
                method.name(),
                milliseconds(&table, method)
            );
        }
    }
}
