//! Scoring and refitting a typed formula.

use super::*;
use slopewise::search::{ScoreOptions, score_formula};

fn score(table: &Table, formula: &str, refit: bool, search: SearchOptions) -> Member {
    let options = ScoreOptions { formula: formula.into(), refit, search };
    crew::run(1, async |crew| score_formula(table, &options, crew).await).unwrap()
}

#[test]
fn a_members_text_scores_as_the_member_did() {
    for table in [example("haberman"), example("auto-mpg")] {
        for member in search(&table, &options(&table, 3000)).front {
            assert_eq!(score(&table, &member.text, false, options(&table, 1)), member);
        }
    }
}

#[test]
fn an_infinity_has_a_class_and_nan_is_an_error() {
    let table = example("haberman");
    let all = SearchOptions { holdout: 0.0, positive: Some("died".into()), ..options(&table, 1) };
    let paper = score(&table, "age - 71/nodes - 41.35", false, all.clone());
    assert_eq!((paper.size, paper.train_score, paper.train.undefined), (7, 239.0 / 306.0, 0));
    let undefined = score(&table, "sqrt(-age)", false, all);
    assert_eq!((undefined.train_score, undefined.train.undefined), (0.0, 306));
}

#[test]
fn refitting_changes_only_the_constants() {
    let cases = [
        (law("3*exp(-0.5*x) + 2", 100, (0.0, 5.0), 0.0), "1*exp(-1*x) + 1", "3*exp(-0.5*x) + 2"),
        (law("2*x^3 - x/4", 100, (-2.0, 2.0), 0.0), "5*x^3 - x/5", "2*x^3 - x/4"),
        (law("7e-12*x", 100, (1e12, 9e12), 0.0), "1e-12*x", "7e-12*x"),
    ];
    for (table, typed, expected) in cases {
        assert_eq!(score(&table, typed, true, options(&table, 1)).text, expected);
    }
}

#[test]
fn refitting_moves_a_threshold_between_the_classes() {
    let table = classes("x - 3", 400, (0.0, 10.0), 0.0);
    let fitted = score(&table, "x - 8", true, options(&table, 1));
    assert_eq!((fitted.size, fitted.train_score), (3, 1.0));
}

#[test]
fn a_formula_that_would_take_too_long_to_refit_is_refused() {
    let table = law("x", 20, (0.0, 1.0), 0.0);
    let options = ScoreOptions { formula: ["2*x"; 60].join(" + "), refit: true, search: options(&table, 1) };
    let refusal = crew::run(1, async |crew| score_formula(&table, &options, crew).await).unwrap_err();
    assert!(refusal.to_string().contains("at most 200 can be refitted"), "{refusal}");
}
