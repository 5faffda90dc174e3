//! Makes seeded tables, runs the job on them, and measures the answers.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use slopewise::directions::{self, DirectionOptions, Directions, InputDirections, Rule};
use slopewise::slopes::{Method, Sign};
use slopewise::table::{Column, Table};
use slopewise::tree::{Condition, Test};

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn within(&mut self, radius: f64) -> f64 {
        self.0.random_range(-radius..radius)
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub fn points(&mut self, rows: usize, inputs: usize, radius: f64) -> Vec<Vec<f64>> {
        (0..rows).map(|_| (0..inputs).map(|_| self.within(radius)).collect()).collect()
    }
}

/// Columns x0, x1 and so on.
pub fn inputs_of(points: &[Vec<f64>]) -> Vec<Column> {
    let column =
        |input: usize| Column::number(format!("x{input}"), points.iter().map(|x| x[input]).collect());
    (0..points[0].len()).map(column).collect()
}

/// Columns x0, x1 and so on, and then f.
pub fn table_of(points: &[Vec<f64>], mut f: impl FnMut(&[f64]) -> f64) -> Table {
    let target = Column::number("f", points.iter().map(|x| f(x)).collect());
    Table::new([inputs_of(points), vec![target]].concat()).unwrap()
}

/// The defaults, with the last column as the target.
pub fn options_for(table: &Table) -> DirectionOptions {
    DirectionOptions { target: table.columns().last().unwrap().name.clone(), ..DirectionOptions::default() }
}

pub fn try_find(table: &Table, options: &DirectionOptions) -> Result<Directions, directions::Error> {
    slopewise::crew::run(1, async |crew| directions::find(crew, table, options).await)
}

pub fn find(table: &Table) -> Directions {
    try_find(table, &options_for(table)).unwrap()
}

pub fn signs_only(table: &Table, method: Method) -> Result<Directions, directions::Error> {
    try_find(table, &DirectionOptions { method, rules: false, ..options_for(table) })
}

pub fn rules(found: &InputDirections) -> &[Rule] {
    &found.model.as_ref().unwrap().rules
}

/// The signs of the leaves from left to right, such as "-+".
pub fn leaf_signs(found: &InputDirections) -> String {
    rules(found).iter().map(|rule| rule.sign().ascii()).collect()
}

/// The share of the rows that the rules give this sign.
pub fn ruled_share(found: &InputDirections, sign: Sign) -> f64 {
    let rows: usize = rules(found).iter().filter(|rule| rule.sign() == sign).map(|rule| rule.rows).sum();
    rows as f64 / found.marks.len() as f64
}

/// Shares of the true slopes that aren't 0.
#[derive(Clone, Copy, Default)]
pub struct Mistakes {
    /// The estimated slope has the other sign, or there is none.
    pub slopes: f64,
    /// The row is marked with anything but the true sign.
    pub marks: f64,
}

pub fn mistakes(found: &Directions, points: &[Vec<f64>], f: fn(&[f64]) -> f64) -> Mistakes {
    let (mut judged, mut slopes, mut marks) = (0.0, 0.0, 0.0);
    for (input, found) in found.inputs.iter().enumerate() {
        for (row, point) in points.iter().enumerate() {
            let moved = |step: f64| {
                let mut point = point.clone();
                point[input] += step;
                f(&point)
            };
            let truth = Sign::of(moved(1e-6) - moved(-1e-6));
            if truth != Sign::Steady {
                judged += 1.0;
                slopes += f64::from(Sign::of(found.slopes[row]) != truth);
                marks += f64::from(found.marks[row].sign() != truth);
            }
        }
    }
    Mistakes { slopes: slopes / judged, marks: marks / judged }
}

/// The threshold of a tree whose one split is on `column`.
pub fn only_threshold(found: &InputDirections, column: &str) -> f64 {
    match rules(found) {
        [Rule { when, .. }, _] => match when.as_slice() {
            [Condition { column: tested, test: Test::AtMost(limit), .. }] if tested == column => *limit,
            _ => panic!("{}", found.summary),
        },
        _ => panic!("{}", found.summary),
    }
}

/// One of the example tables that ship with the app.
pub fn example(name: &str) -> Table {
    let path = format!("{}/www/data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    Table::from_csv(&std::fs::read_to_string(path).unwrap()).unwrap()
}
