use crate::support::{from_json, sampled, search, with_spoiled_test_rows};
use slopewise::crew;
use slopewise::directions::DirectionOptions;
use slopewise::formula::parse;
use slopewise::knowledge::{self, Agreement, AgreementOptions, Flip, FlipOptions, LearnOptions, Learned};
use slopewise::search::SearchOptions;
use slopewise::table::Table;

fn learn(table: &Table, search: SearchOptions) -> Learned {
    let options = LearnOptions { search, ..LearnOptions::default() };
    crew::run(1, async |crew| knowledge::learn(crew, table, &options).await.unwrap())
}

fn of_f() -> DirectionOptions {
    DirectionOptions { target: "f".into(), ..DirectionOptions::default() }
}

fn mixed() -> Table {
    sampled("3*a - exp(b/5) + c^2/5", r#"{"rows": 400, "irrelevant": 1}"#)
}

#[test]
fn only_directions_that_hold_everywhere_become_constraints() {
    let learned = learn(&mixed(), search("{}"));
    let expected = r#"{"directions": {"a": "+", "b": "-", "z1": "0"}, "observed": ["a", "b", "z1"]}"#;
    assert_eq!((learned.knowledge, learned.rows, learned.notes.len()), (from_json(expected), 300, 4));
}

#[test]
fn test_rows_have_no_say_in_what_is_learned() {
    assert_eq!(learn(&with_spoiled_test_rows(&mixed()), search("{}")), learn(&mixed(), search("{}")));
}

#[test]
fn what_the_user_stated_outranks_what_is_learned() {
    let stated = r#"{"directions": {"a": "-", "c": "+"}, "observed": ["c"], "formulas": ["b*z1"]}"#;
    let expected = r#"{"directions": {"a": "-", "b": "-"}, "observed": ["b"], "formulas": ["b*z1"]}"#;
    assert_eq!(learn(&mixed(), search(stated)).knowledge, from_json(expected));
}

#[test]
fn a_learned_direction_binds_only_over_the_observed_range() {
    let table = sampled("x^2", r#"{"rows": 200, "ranges": {"x": [1, 5]}}"#);
    let mut options = search(r#"{"ranges": {"x": [-5, 5]}}"#);
    options.knowledge = learn(&table, options.clone()).knowledge;
    assert_eq!(options.knowledge.observed, ["x"]);
    let finds_square = |options: &SearchOptions| {
        let found =
            crew::run(1, async |crew| knowledge::search(&table, options, crew, &|_| {}).await.unwrap());
        found.front.iter().any(|member| member.text == "x^2")
    };
    assert!(finds_square(&options));
    options.knowledge.observed.clear();
    assert!(!finds_square(&options));
}

#[test]
fn a_search_stays_within_the_targets_range_and_can_still_find_a_ratio() {
    let table = sampled("x*y/(x + y)", r#"{"rows": 100, "ranges": {"x": [1, 4], "y": [1, 4]}}"#);
    let known =
        r#"{"directions": {"x": "+", "y": "+"}, "ranges": {"x": [0.1, 20], "y": [0.1, 20], "f": [0, 10]}}"#;
    let options = SearchOptions { evaluations: Some(40_000), ..search(known) };
    let found = crew::run(1, async |crew| knowledge::search(&table, &options, crew, &|_| {}).await.unwrap());
    assert!(found.front[found.suggested].train_score > 1.0 - 1e-9);
    let wide = sampled("x + y", r#"{"ranges": {"x": [0.1, 20], "y": [0.1, 20]}}"#);
    for member in found.front {
        let values = parse(&member.text).unwrap().evaluate(&wide).unwrap();
        assert!(values.iter().all(|value| (0.0..=10.0).contains(value)), "{}", member.text);
    }
}

#[test]
fn rows_disagree_just_where_the_formula_slopes_the_other_way() {
    let table = sampled("x^2 + 3*y", r#"{"rows": 400, "irrelevant": 1}"#);
    let check = |formula: &str| -> Vec<Agreement> {
        let options = AgreementOptions { formula: formula.into(), directions: of_f() };
        crew::run(1, async |crew| knowledge::check_slopes(crew, &table, &options).await.unwrap())
    };
    assert!(check("x^2 + 3*y").iter().all(|input| input.disagree.is_empty() && input.agree > 390));

    let (found, x) = (check("x + z1"), table.column("x").unwrap().numbers().unwrap());
    let falling: Vec<_> = (0..400).filter(|&row| x[row as usize] < 0.0).collect();
    assert_eq!(found[0].disagree, falling);
    assert_eq!([found[1].disagree.len(), found[2].disagree.len()], [400, 400]);
}

fn flip(function: &str, sampling: &str, workers: usize) -> Flip {
    let (table, options) = (
        sampled(function, sampling),
        FlipOptions { input: "x".into(), directions: of_f(), ..Default::default() },
    );
    crew::run(workers, async |crew| knowledge::describe_flip(crew, &table, &options).await.unwrap())
}

#[test]
fn a_flip_is_described_by_a_short_formula() {
    let found = flip("x^2 + x*y", "{}", 1);
    assert_eq!(found.text, "f rises with x where 2*x + y > 0, and falls elsewhere.");
    assert!(found.leaves > 2 && found.accuracy > Some(0.99));
    assert_eq!(flip("x^2 + x*y", "{}", 2), found);
    for (function, sampling, condition) in [
        ("x^2 + x*y", r#"{"noise": 10, "irrelevant": 2}"#, "2*x + y > 0"),
        ("y - (x - 3)^2", "{}", "x < 3"),
        ("x*y*z", "{}", "y*z > 0"),
    ] {
        assert_eq!(flip(function, sampling, 1).condition.as_deref(), Some(condition), "{function}");
    }
}

#[test]
fn no_flip_is_claimed_where_there_is_none() {
    for (function, sampling) in [("x + y^2", "{}"), ("0*x + 0*y", r#"{"noise": 1}"#)] {
        let found = flip(function, sampling, 1);
        assert!(found.formula.is_none() && found.text.starts_with("No "), "{}", found.text);
    }
}
