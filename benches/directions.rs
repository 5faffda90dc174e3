//! Auto's wrong signs beside the published methods', on functions whose true directions are known.

#[path = "../tests/directions/functions.rs"]
mod functions;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/directions/support.rs"]
mod support;

use slopewise::slopes::Method;

const ROWS: usize = 1000;
/// The tests use other samples.
const SEEDS: std::ops::Range<u64> = 100..103;

fn main() {
    println!(
        "| Function | Inputs | Best published, wrong slopes | Auto, wrong slopes | Auto, wrong or no sign |"
    );
    println!("| --- | --- | --- | --- | --- |");
    for function in functions::TABLE_3.iter().chain(&functions::OTHERS) {
        // A method that refuses the table gets every sign wrong.
        let percents = |method| {
            let samples = SEEDS.map(|seed| function.mistakes(method, ROWS, seed));
            let shares = samples.map(|wrong| wrong.map_or([1.0; 2], |wrong| [wrong.slopes, wrong.marks]));
            shares.fold([0.0; 2], |sums, shares| {
                [0, 1].map(|at| sums[at] + 100.0 * shares[at] / SEEDS.count() as f64)
            })
        };
        let published = Method::ALL[1..].iter().map(|&method| percents(method)[0]).fold(100.0, f64::min);
        let [slopes, marks] = percents(Method::Auto);
        println!(
            "| {} | {} | {published:.2}% | {slopes:.2}% | {marks:.2}% |",
            function.name, function.inputs
        );
    }
}
