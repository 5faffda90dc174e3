//! How the time and memory of evaluating, reasoning and learning knowledge grow with the table.

mod support;

use serde_json::{Value, json};
use slopewise::crew::Crew;
use slopewise::protocol::{Call, Task};
use slopewise::table::Table;
use slopewise::{knowledge, protocol, reason, search};
use support::cost::{Cost, measure};
use support::data::{self, Inputs, Target};
use support::{is_wanted, print_header, print_row};

const SHAPES: [(usize, usize); 5] = [(100, 1), (1_000, 100), (10_000, 10), (100_000, 10), (1_000_000, 10)];
/// For the tasks that run searches.
const EVALUATIONS: u64 = 30_000;

/// A formula in the first `count` inputs of a mixed table.
fn formula(count: usize) -> String {
    let term = |index: usize| match index % 5 {
        0 => format!("sin(3*x{index})"),
        1 => format!("x{index}*x{}", index - 1),
        2 => format!("1/(x{index} + 1)"),
        3 => format!("[x{index} = \"a\"]"),
        _ => format!("sqrt(x{index})"),
    };
    format!("{} - {count}/2", (0..count).map(term).collect::<Vec<_>>().join(" + "))
}

struct Case<'a> {
    table: &'a Table,
    inputs: usize,
    /// One object with the options of every task, each of which picks its own.
    options: Value,
}

impl Case<'_> {
    fn time<T: Task>(&self) {
        let (table, rows) = (self.table, self.table.rows());
        if !is_wanted(&format!("{} {rows}x{}", T::NAME, self.inputs)) {
            return;
        }
        let (outcome, cost) = measure(async |crew: Crew<'_>| {
            let task: T = serde_json::from_value(self.options.clone()).expect("the options are sound");
            task.run(Call { table, file: &[], crew, show: &|_| {} }).await.map(drop)
        });
        outcome.unwrap_or_else(|failure| panic!("{} failed: {failure}", T::NAME));
        print_row(&[&T::NAME, &rows, &self.inputs, &cost]);
    }
}

fn main() {
    print_header(&["Task", "Rows", "Inputs", Cost::TITLES]);
    for (rows, inputs) in SHAPES {
        let table = data::table(rows, inputs, Inputs::Mixed, Target::Number { noise: 0.1 });
        let whole = |&row: &usize| table.columns().iter().all(|column| !column.is_missing(row));
        let formulas = [inputs, inputs.div_ceil(2), 1].map(formula);
        let known = json!({ "directions": { "x0": "+" }, "ranges": { "x0": [0, 2] }, "formulas": ["x0"] });
        let options = json!({
            "formula": formulas[0],
            "formulas": formulas,
            "fronts": [{ "formulas": formulas, "suggested": 0 }],
            "subject": { "formula": formulas[0] },
            "search": { "target": "y", "evaluations": EVALUATIONS, "knowledge": known },
            "directions": { "target": "y" },
            "input": "x0",
            "row": (0..rows).find(whole),
            "refit": inputs <= 10,
            "rewrite": "simplify",
            "language": "excel",
        });
        let case = Case { table: &table, inputs, options };
        case.time::<protocol::reasoning::Evaluate>();
        case.time::<protocol::reasoning::Export>();
        case.time::<search::ScoreOptions>();
        case.time::<reason::RewriteOptions>();
        case.time::<reason::SensitivityOptions>();
        case.time::<reason::BoundaryOptions>();
        case.time::<reason::StatementOptions>();
        case.time::<reason::HazardOptions>();
        case.time::<reason::RegionOptions>();
        case.time::<reason::WayOutOptions>();
        case.time::<reason::CombineOptions>();
        case.time::<reason::Model>();
        case.time::<knowledge::LearnOptions>();
        case.time::<knowledge::ConflictOptions>();
        case.time::<knowledge::AgreementOptions>();
        case.time::<knowledge::FlipOptions>();
        case.time::<knowledge::HarvestOptions>();
        case.time::<knowledge::RankOptions>();
    }
}
