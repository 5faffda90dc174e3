use crate::support::{sampled, search};
use slopewise::crew;
use slopewise::knowledge::{self, Conflict, ConflictOptions};
use slopewise::table::{Column, Table};

fn table() -> Table {
    let table = sampled("3*a + b^2", r#"{"rows": 300, "noise": 3, "irrelevant": 1}"#);
    table.with_column(Column::category("kind", (0..300).map(|row| Some(["p", "q"][row % 2])))).unwrap()
}

fn conflicts(table: &Table, knowledge: &str) -> Vec<Conflict> {
    let options = ConflictOptions { search: search(knowledge) };
    crew::run(1, async |crew| knowledge::conflicts(crew, table, &options).await.unwrap())
}

#[test]
fn true_knowledge_has_no_conflict_despite_noise() {
    let known = r#"{"directions": {"a": "+", "z1": "0", "kind": "0"}, "ranges": {"a": [-10, null]},
        "formulas": ["a + b^2"], "terms": ["-a*b"]}"#;
    assert_eq!(conflicts(&table(), known), []);
}

#[test]
fn each_contradiction_is_named() {
    for (known, words, has_rows) in [
        (r#"{"directions": {"a": "-"}}"#, "f falls with \"a\"", true),
        (r#"{"directions": {"b": "+"}}"#, "f rises with \"b\"", true),
        (r#"{"directions": {"a": "0"}}"#, "f is steady with \"a\"", true),
        (r#"{"ranges": {"a": [0, null]}}"#, "known to be 0 or more", true),
        (r#"{"ranges": {"f": [null, 50]}}"#, "known to be 50 or less", true),
        (r#"{"ranges": {"a": [2, 1]}}"#, "ends below its start", false),
        (r#"{"ranges": {"kind": [0, 1]}}"#, "holds categories", false),
        (r#"{"directions": {"c": "+"}}"#, "no column named \"c\"", false),
        (r#"{"directions": {"a": "+"}, "formulas": ["b - a"]}"#, "\"rises with a\"", false),
        (r#"{"directions": {"z1": "0"}, "terms": ["a*z1"]}"#, "known to have no effect", false),
        (r#"{"ranges": {"a": [-10, 10]}, "formulas": ["1/a"]}"#, "undefined or infinite", false),
        (r#"{"ranges": {"f": [-99, 199]}, "formulas": ["b^3"]}"#, "may leave the known range", false),
        (r#"{"formulas": ["a +"]}"#, "can't be used", false),
        (r#"{"terms": ["f/2"]}"#, "which is the target", false),
    ] {
        let found = conflicts(&table(), known);
        assert!(found.len() == 1 && found[0].text.contains(words), "{known}: {found:?}");
        assert_eq!(!found[0].rows.is_empty(), has_rows, "{known}");
    }
}

#[test]
fn a_direction_is_judged_only_within_the_known_range() {
    let found = conflicts(&table(), r#"{"directions": {"b": "+"}, "ranges": {"b": [0, 10]}}"#);
    assert!(found.len() == 1 && found[0].text.contains("known to be 0 to 10"), "{found:?}");
}

#[test]
fn a_column_made_from_a_constrained_input_is_pointed_out() {
    let table = table().with_column(Column::number("a*b", (0..300).map(|row| f64::from(row % 17)).collect()));
    let found = conflicts(&table.unwrap(), r#"{"directions": {"a": "+"}}"#);
    assert!(found.len() == 1 && found[0].text.contains("get around"), "{found:?}");
}

#[test]
fn a_search_says_when_the_data_contradict_a_direction() {
    for (direction, is_noted) in [("+", false), ("-", true)] {
        let (table, options) = (table(), search(&format!(r#"{{"directions": {{"a": "{direction}"}}}}"#)));
        let found =
            crew::run(1, async |crew| knowledge::search(&table, &options, crew, &|_| {}).await.unwrap());
        assert_eq!(found.notes.iter().any(|note| note.contains("contradict")), is_noted);
    }
}

#[test]
fn a_search_notes_a_tight_range_for_its_target_and_refuses_a_hopeless_one() {
    let table = table();
    let run =
        |known| crew::run(1, async |crew| knowledge::search(&table, &search(known), crew, &|_| {}).await);
    let notes = run(r#"{"ranges": {"f": [0, 60]}}"#).unwrap().notes;
    assert!(notes.iter().any(|note| note.contains("known to be 0 to 60")), "{notes:?}");
    assert!(run(r#"{"ranges": {"f": [900, null]}}"#).unwrap_err().to_string().contains("Widen the range"));
}
