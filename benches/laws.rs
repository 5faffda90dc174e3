//! How near the suggested formula comes to a law that was measured as people measure: seldom, roughly, and
//! with slips. The search was not tuned on these laws, and one that guides a change should be replaced.

mod support;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use slopewise::formula::{parse, significant};
use slopewise::search::{SearchOptions, find_formulas};
use slopewise::table::{Column, Table, order::quantile};
use support::{is_wanted, print_header, print_row};

const EVALUATIONS: u64 = 150_000;
const NEW_ROWS: usize = 1000;
/// In standard deviations of the law's values.
const NOISE: f64 = 0.04;

/// Each with the ranges of its inputs, which are a, b and c.
const LAWS: [(&str, &[(f64, f64)]); 20] = [
    ("0.5*a*b^2", &[(0.2, 3.0), (1.0, 12.0)]),
    ("6.283*sqrt(a/b)", &[(0.1, 2.0), (5.0, 60.0)]),
    ("331.3*sqrt(1 + a/273.15)", &[(-40.0, 200.0)]),
    ("a*(1 - exp(-b/4.7))", &[(3.0, 12.0), (0.0, 20.0)]),
    ("101.3*exp(-a/8.4)", &[(0.0, 25.0)]),
    ("a*b/(b + c)", &[(3.0, 12.0), (1.0, 10.0), (1.0, 10.0)]),
    ("0.8*a*b/(1 + 0.8*a)", &[(0.1, 12.0), (1.0, 4.0)]),
    ("1.9*a*(1 - a/70)", &[(2.0, 68.0)]),
    ("20*log(a/b) + 3", &[(1.0, 50.0), (1.0, 9.0)]),
    ("a/(12.57*b^2)", &[(10.0, 100.0), (0.8, 4.0)]),
    ("0.7*a + a^2/(17*b)", &[(5.0, 40.0), (0.3, 0.9)]),
    ("a*b*cos(c)", &[(100.0, 240.0), (1.0, 10.0), (0.0, 1.4)]),
    ("2*a*sin(b*0.01745)", &[(1.0, 4.0), (5.0, 85.0)]),
    ("sqrt(a^2 + 19.6*b)", &[(0.0, 12.0), (0.5, 9.0)]),
    ("1 - b/a", &[(400.0, 900.0), (250.0, 350.0)]),
    ("0.0167*sqrt(a*b)", &[(140.0, 200.0), (40.0, 120.0)]),
    ("3.4*a^0.75", &[(1.0, 400.0)]),
    ("a*b*(c - 20)", &[(0.2, 2.0), (0.4, 4.2), (25.0, 95.0)]),
    ("8/(1 + ((a - 5)/1.4)^2)", &[(0.0, 11.0)]),
    ("2.1 + 0.35*a - 1.2*b", &[(0.0, 20.0), (0.0, 5.0)]),
];

/// What is written down for a row, given its number, its true value and a draw of the noise.
type Recorder = fn(usize, f64, f64) -> f64;

const MEASUREMENTS: [(&str, usize, Recorder); 6] = [
    ("Noise", 12, |_, value, noise| value + noise),
    ("Noise", 30, |_, value, noise| value + noise),
    ("Noise", 300, |_, value, noise| value + noise),
    ("Three digits", 40, |_, value, _| significant(value, 3)),
    ("Noise, and 1 in 30 ten times too large", 60, |row, value, noise| {
        (value + noise) * if row % 30 == 0 { 10.0 } else { 1.0 }
    }),
    (
        "Noise, and 1 in 20 written as −999",
        200,
        |row, value, noise| if row % 20 == 0 { -999.0 } else { value + noise },
    ),
];

fn main() {
    print_header(&["Measured with", "Rows", "Median error", "90th percentile", "Median nodes"]);
    for (name, rows, record) in MEASUREMENTS.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let (errors, sizes): (Vec<_>, Vec<_>) =
            (0..2 * LAWS.len()).map(|run| recover(run, rows, record)).unzip();
        let [median, worst] = [0.5, 0.9].map(|share| format!("{:.4}", quantile(&errors, share)));
        print_row(&[&name, &rows, &median, &worst, &quantile(&sizes, 0.5)]);
    }
}

/// The suggested formula's error on new rows, in standard deviations of the law's values, and its size.
fn recover(run: usize, rows: usize, record: Recorder) -> (f64, f64) {
    let ((law, ranges), mut random) = (LAWS[run % LAWS.len()], Xoshiro256PlusPlus::seed_from_u64(run as u64));
    let mut inputs = |rows: usize| {
        let column = |(name, &(low, high)): (&str, _)| {
            Column::number(name, (0..rows).map(|_| random.random_range(low..high)).collect())
        };
        Table::new(["a", "b", "c"].into_iter().zip(ranges).map(column).collect())
            .expect("the columns are even")
    };
    let (seen, new) = (inputs(rows), inputs(NEW_ROWS));
    let values =
        |text: &str, table| parse(text).expect("it parses").evaluate(table).expect("it has the columns");
    let truths = values(law, &new);
    let distance = |others: &[f64]| {
        (truths.iter().zip(others).map(|(truth, other)| (truth - other).powi(2)).sum::<f64>()
            / NEW_ROWS as f64)
            .sqrt()
    };
    let deviation = distance(&[truths.iter().sum::<f64>() / NEW_ROWS as f64; NEW_ROWS]);

    let recorded =
        |(row, value)| record(row, value, NOISE * deviation * random.sample::<f64, _>(StandardNormal));
    let target = Column::number("y", values(law, &seen).into_iter().enumerate().map(recorded).collect());
    let table = seen.with_column(target).expect("the columns are even");
    let options =
        SearchOptions { target: "y".into(), evaluations: Some(EVALUATIONS), ..SearchOptions::default() };
    let found = slopewise::crew::run(2, async |crew| find_formulas(&table, &options, crew, &|_| {}).await);
    let found = found.expect("the options are sound");
    let best = &found.front[found.suggested];
    // A formula that is undefined on a new row is as bad as can be.
    ((distance(&values(&best.text, &new)) / deviation).min(f64::INFINITY), best.size as f64)
}
