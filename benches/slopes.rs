//! What each estimator's slopes cost on tables of many shapes, and what explaining one of them does.

mod support;

use slopewise::directions::{self, DirectionOptions, ExplainOptions};
use slopewise::slopes::Method::{self, Auto, Star, Triangle, Tube};
use support::cost::{Cost, measure};
use support::data::Inputs::{self, Mixed, Tied, Uniform};
use support::data::{self, Target};
use support::{is_wanted, print_header, print_row};

/// Methods, inputs, and their kind, each with numbers of rows that grow tenfold.
const CASES: [(&[Method], usize, Inputs, &[usize]); 10] = [
    (&Method::ALL, 1, Uniform, &[100, 1_000, 10_000, 100_000]),
    (&Method::ALL, 2, Uniform, &[100, 1_000, 10_000, 100_000, 1_000_000]),
    (&Method::ALL, 4, Uniform, &[1_000, 10_000]),
    (&Method::ALL, 4, Tied, &[1_000, 10_000]),
    (&Method::ALL, 4, Mixed, &[1_000, 10_000, 100_000]),
    (&Method::ALL, 6, Uniform, &[100, 1_000]),
    (&[Triangle, Star, Tube], 10, Mixed, &[100]),
    (&[Triangle, Tube], 10, Mixed, &[1_000, 10_000]),
    (&[Auto], 10, Mixed, &[100, 1_000, 10_000, 100_000, 1_000_000]),
    (&[Auto, Tube], 100, Mixed, &[100, 1_000]),
];

fn main() {
    print_header(&["Method", "Rows", "Inputs", "Kind", Cost::TITLES, "Explaining a row (ms)"]);
    for (methods, inputs, kind, sizes) in CASES {
        for (&method, &rows) in methods.iter().flat_map(|method| sizes.iter().map(move |rows| (method, rows)))
        {
            if !is_wanted(&format!("{} {rows}x{inputs} {kind:?}", method.name())) {
                continue;
            }
            let table = data::table(rows, inputs, kind, Target::Number { noise: 0.1 });
            let directions =
                DirectionOptions { target: "y".into(), method, rules: false, ..DirectionOptions::default() };
            let (found, cost) = measure(async |crew| directions::find(crew, &table, &directions).await);
            found.expect("the table is within the method's limits");
            let options = ExplainOptions { directions, input: "x0".into(), row: 0 };
            let (_, click) = measure(async |crew| directions::explain(crew, &table, &options).await);
            let (kind, click) = (format!("{kind:?}"), format!("{:.1}", 1e3 * click.seconds));
            print_row(&[&method.name(), &rows, &inputs, &kind, &cost, &click]);
        }
    }
}
