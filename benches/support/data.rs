//! Makes tables of any shape, the same on every run.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use slopewise::table::{Column, Table};

/// The share of cells that a column with gaps is missing.
const GAPS: f64 = 0.05;
const LEVELS: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
pub enum Inputs {
    /// Numbers from 0 to 1.
    Uniform,
    /// Twenty levels each, so that most distances are tied.
    Tied,
    /// Of every five inputs, the second is tied, the third has gaps and the fourth is a category.
    Mixed,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// A smooth function of the first five inputs, with uniform noise of up to this much either way.
    Number { noise: f64 },
    /// "high" or "low", by that function with a little noise.
    Classes,
}

/// A table with the inputs `x0`, `x1`, … and the target `y`.
pub fn table(rows: usize, count: usize, inputs: Inputs, target: Target) -> Table {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut truth = vec![0.0; rows];
    let mut columns = Vec::new();
    for index in 0..count {
        let name = format!("x{index}");
        let mut values: Vec<f64> = (0..rows).map(|_| random.random()).collect();
        if matches!((inputs, index % 5), (Inputs::Tied, _) | (Inputs::Mixed, 1)) {
            values.iter_mut().for_each(|x| *x = (*x * LEVELS).floor() / LEVELS);
        }
        if index < 5 {
            truth.iter_mut().zip(&values).for_each(|(y, x)| *y = libm::sin(*y + 2.0 * x));
        }
        columns.push(match (inputs, index % 5) {
            (Inputs::Mixed, 2) => {
                let gapped = values.iter().map(|&x| if random.random_bool(GAPS) { f64::NAN } else { x });
                Column::number(name, gapped.collect())
            }
            (Inputs::Mixed, 3) => {
                Column::category(name, values.iter().map(|x| Some(["a", "b", "c"][(3.0 * x) as usize])))
            }
            _ => Column::number(name, values),
        });
    }
    let mut noisy = |y: f64, noise: f64| y + noise * random.random_range(-1.0..1.0);
    columns.push(match target {
        Target::Number { noise } => Column::number("y", truth.iter().map(|&y| noisy(y, noise)).collect()),
        Target::Classes => {
            let classes = truth.iter().map(|&y| Some(if noisy(y, 0.1) > 0.8 { "high" } else { "low" }));
            Column::category("y", classes)
        }
    });
    Table::new(columns).expect("the columns are even")
}
