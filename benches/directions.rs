//! What a whole directions job costs, and Auto's wrong signs beside the published methods'.
//!
//! The filters `cost` and `signs` each choose one of the two tables.

#[path = "../tests/directions/functions.rs"]
mod functions;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/directions/jobs.rs"]
mod jobs;
mod support;
#[path = "support/untuned.rs"]
mod untuned;

use functions::Function;
use slopewise::directions::{self, DirectionOptions};
use slopewise::slopes::Method::{self, Auto, Triangle, Tube};
use support::cost::{Cost, measure};
use support::data::{self, Inputs, Target};
use support::{is_wanted, print_header, print_row};

const NUMBER: Target = Target::Number { noise: 0.1 };
/// The tube's signs are the noisiest, which makes the most work for trees and rules.
const JOBS: [(Method, Target, usize, &[usize]); 6] = [
    (Auto, NUMBER, 1, &[100, 10_000, 1_000_000]),
    (Auto, NUMBER, 10, &[100, 1_000, 10_000, 100_000, 1_000_000]),
    (Auto, Target::Classes, 10, &[1_000, 10_000, 100_000]),
    (Auto, NUMBER, 100, &[1_000, 10_000, 100_000]),
    (Tube, NUMBER, 4, &[1_000, 10_000, 100_000]),
    (Tube, NUMBER, 100, &[1_000]),
];

const ROWS: usize = 1000;
/// The tests use other samples.
const SEEDS: std::ops::Range<u64> = 100..103;
/// With more inputs Star is slow, and far behind the tube.
const MOST_INPUTS_FOR_STAR: usize = 4;

fn main() {
    print_costs();
    print_wrong_signs();
}

fn print_costs() {
    print_header(&[
        "Method",
        "Target",
        "Rows",
        "Inputs",
        Cost::TITLES,
        "Of that, trees and rules (ms)",
        "Leaves",
    ]);
    for (method, target, inputs, sizes) in JOBS {
        let kind = if matches!(target, Target::Classes) { "classes" } else { "number" };
        for &rows in sizes.iter().filter(|rows| is_wanted(&format!("cost {} {rows}x{inputs}", method.name())))
        {
            let table = data::table(rows, inputs, Inputs::Mixed, target);
            let run = |rules| {
                let options =
                    DirectionOptions { target: "y".into(), method, rules, ..DirectionOptions::default() };
                measure(async |crew| {
                    directions::find(crew, &table, &options).await.expect("the options are sound")
                })
            };
            let ((_, bare), (found, cost)) = (run(false), run(true));
            let models = format!("{:.0}", 1e3 * (cost.seconds - bare.seconds).max(0.0));
            let leaves: usize = found.inputs.iter().map(|input| jobs::rules(input).len()).sum();
            print_row(&[&method.name(), &kind, &rows, &inputs, &cost, &models, &leaves]);
        }
    }
}

fn print_wrong_signs() {
    print_header(&[
        "Function | Inputs",
        "Wrong slopes: best published | Auto",
        "Wrong or no sign: best published | Auto",
    ]);
    let functions = functions::TABLE_3.iter().chain(&functions::OTHERS).chain(&untuned::UNTUNED);
    for function in functions.filter(|function| is_wanted(&format!("signs {}", function.name))) {
        let methods =
            if function.inputs <= MOST_INPUTS_FOR_STAR { &Method::ALL[1..] } else { &[Triangle, Tube] };
        let published: Vec<_> = methods.iter().map(|&method| percents_wrong(function, method)).collect();
        let auto = percents_wrong(function, Auto);
        let [slopes, marks] = [0, 1].map(|measure| {
            let best = published.iter().map(|percents| percents[measure]).fold(100.0, f64::min);
            format!("{best:.2}% | {:.2}%", auto[measure])
        });
        print_row(&[&function.name, &function.inputs, &slopes, &marks]);
    }
}

/// Of the slopes, and of the marks. A method that refuses the table gets every sign wrong.
fn percents_wrong(function: &Function, method: Method) -> [f64; 2] {
    let samples = SEEDS.map(|seed| function.mistakes(method, ROWS, seed));
    let shares = samples.map(|wrong| wrong.map_or([1.0; 2], |wrong| [wrong.slopes, wrong.marks]));
    shares
        .fold([0.0; 2], |sums, shares| [0, 1].map(|at| sums[at] + 100.0 * shares[at] / SEEDS.count() as f64))
}
