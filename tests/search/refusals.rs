//! Bad requests are refused with their cause.

use super::*;

#[test]
fn refusals_name_the_cause() {
    type Change = fn(&mut SearchOptions);
    let cases: [(Change, &str); 12] = [
        (|it| it.target = "kind".into(), "no column named \"kind\""),
        (|it| it.positive = Some("rose".into()), "no class \"rose\""),
        (|it| it.operators = words("+ gamma"), "no operator named \"gamma\""),
        (|it| it.operators.clear(), "No operator"),
        (|it| it.seconds = Some(-1.0), "\"seconds\" must be"),
        (|it| it.evaluations = Some(0), "\"evaluations\" must be"),
        (|it| it.holdout = 1.0, "\"holdout\" must be"),
        (|it| it.max_size = 0, "\"maxSize\" must be"),
        (|it| it.costs = [("sin".into(), 0)].into(), "cost of sin"),
        (|it| it.knowledge.formulas = vec!["petal_width +".into()], "\"petal_width +\" can't be read"),
        (
            |it| it.knowledge.ranges = [("petal_width".into(), (Some(2.0), Some(1.0)))].into(),
            "below its start",
        ),
        (|it| it.knowledge.ranges = [("stem".into(), (None, None))].into(), "no column named \"stem\""),
    ];
    let table = example("iris");
    for (change, expected) in cases {
        let mut options = options(&table, 100);
        change(&mut options);
        let message = try_search(&table, &options, 2).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_table_with_nothing_to_learn_is_refused() {
    let cases = [
        (classes("x", 20, (1.0, 2.0), 0.0), "single class"),
        (law("0*x", 20, (1.0, 2.0), 0.0), "is constant"),
        (law("x", 2, (1.0, 2.0), 0.0), "Too few rows"),
    ];
    for (table, expected) in cases {
        let message = try_search(&table, &options(&table, 100), 1).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
