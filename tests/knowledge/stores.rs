use crate::support::from_json;
use serde_json::Value;
use slopewise::knowledge::{Applied, ApplyOptions, Domain, Error, Item, ItemKind, Library};
use slopewise::table::Table;

/// Users hold files like this one. It must always open whole, so never edit it: add one for a new format.
const FORMAT_1: &str = include_str!("format-1.knowledge.json");

fn library() -> Library {
    Library::from_json(FORMAT_1).unwrap()
}

fn apply(csv: &str, target: &str, columns: &str) -> Result<Applied, Error> {
    let options = ApplyOptions {
        domain: library().domains.remove(0),
        target: Some(target.into()),
        columns: from_json(columns),
    };
    options.apply(&Table::from_csv(csv).unwrap())
}

#[test]
fn the_stored_format_opens_whole() {
    let pendulums = r#"{"name": "Pendulums", "target": "period", "fixed": ["angle"],
        "operators": ["+", "*", "sqrt", "square"], "notes": ["Lengths are in meters."],
        "knowledge": {"directions": {"length": "+", "mass": "0"}, "observed": ["mass"], "terms": ["angle^2"],
            "ranges": {"angle": [-90, 90], "length": [0, null]}, "formulas": ["2*sqrt(length)"]}}"#;
    assert_eq!(library().domains[0], from_json(pendulums));
    assert_eq!(from_json::<Value>(&library().to_json().unwrap()), from_json::<Value>(FORMAT_1));
}

#[test]
fn a_file_that_cant_be_read_whole_is_refused_with_the_reason() {
    let changed = |old, new| FORMAT_1.replacen(old, new, 1);
    for (text, words) in [
        (String::new(), "not a Slopewise knowledge file"),
        ("a,b\n1,2".into(), "not a Slopewise knowledge file"),
        (r#"{"@type": "Person", "name": "KnowledgeFile"}"#.into(), "not a Slopewise knowledge file"),
        (changed("\"version\": 1,", "\"version\": 2, \"units\": [],"), "format 2, from a newer Slopewise"),
        (changed("\"version\": 1,", ""), "no valid format version"),
        (FORMAT_1[..900].into(), "damaged: EOF"),
        (changed("\"rises\"", "\"up\""), "unknown variant `up`"),
        (changed("\"fixed\"", "\"fixd\""), "unknown field `fixd`"),
        (changed("-90.0", "91"), "range of \"angle\" ends below its start"),
        (changed("angle^2", "angle^"), "formula \"angle^\" can't be read"),
        (changed("\"sqrt\"", "\"root\""), "no operator named \"root\""),
        (changed("\"mass\"", "\"length\""), "\"length\" is described twice"),
        (changed("Survival", "Pendulums"), "a name of its own"),
    ] {
        let message = Library::from_json(&text).unwrap_err().to_string();
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn importing_replaces_nothing_and_repeats_nothing() {
    let (mut library, same) = (library(), library().domains.remove(0));
    let other = Domain { notes: Vec::new(), ..same.clone() };
    let names = [same, other.clone(), other].map(|domain| library.add(domain));
    assert_eq!(names, ["Pendulums", "Pendulums (2)", "Pendulums (2)"]);
    assert_eq!(library.domains.len(), 3);
}

#[test]
fn promoted_items_join_a_domain_about_the_same_target() {
    let mut library = library();
    for item in library.kept.clone() {
        library.promote("Patients", (&item).into()).unwrap();
    }
    let expected = [
        "Term: age*nodes",
        "Formula for \"status is died\": age - 71/nodes - 41.35",
        "Note: Under age 41.35 the class is survived. (From the formula age - 71/nodes - 41.35.)",
        "Note: <b>Text</b> stays \"text\".",
    ];
    assert_eq!(library.domains[2].lines(), expected);
    library.domains[2].forget(expected[1]);
    assert!(library.domains[2].knowledge.formulas.is_empty());

    let (before, formula) = (library.clone(), Domain::from(&library.kept[0]));
    assert!(
        library.promote("Pendulums", formula.clone()).is_err()
            && library.promote("Survival", formula).is_err()
    );
    assert_eq!(library, before);
    library.promote("Pendulums", (&Item::new(ItemKind::Term, "mass/length")).into()).unwrap();
}

#[test]
fn knowledge_that_overrules_other_knowledge_says_so() {
    let new = from_json(r#"{"knowledge": {"directions": {"mass": "+"}, "ranges": {"length": [1, 2]}}}"#);
    let mut library = library();
    let expected = [
        "The direction of \"mass\" was \"is steady\" and is now \"rises\".",
        "The range of \"length\" was 0 or more and is now 1 to 2.",
    ];
    assert_eq!(library.promote("Pendulums", new).unwrap(), expected);
    assert!(library.domains[0].knowledge.observed.is_empty());
}

#[test]
fn a_domain_is_restated_in_the_matching_columns() {
    let applied = apply("Mass,L (m),ANGLE,T\n1,2,3,4\n2,3,4,5", "T", r#"{"length": "L (m)"}"#).unwrap();
    let expected = r#"{"directions": {"L (m)": "+", "Mass": "0"}, "observed": ["Mass"], "terms": ["ANGLE^2"],
        "ranges": {"ANGLE": [-90, 90], "L (m)": [0, null]}, "formulas": ["2*sqrt(`L (m)`)"]}"#;
    assert_eq!((applied.domain.knowledge, applied.domain.fixed), (from_json(expected), vec!["ANGLE".into()]));
    assert_eq!(applied.notes, ["What is known about \"period\" is taken to hold for \"T\"."]);
}

#[test]
fn what_a_table_cant_use_is_left_out_with_a_note() {
    for (csv, target, words, lines) in [
        ("mass,length (cm),angle,period\n1,2,3,4\n2,3,4,5", "period", "No input matches \"length\"", 6),
        ("mass,length,angle,period\n1,2,a,4\n2,3,b,5", "period", "holds categories", 7),
        ("mass,length,angle,period,y\n1,2,3,4,5\n2,3,4,5,6", "y", "they are about \"period\"", 6),
    ] {
        let applied = apply(csv, target, "{}").unwrap();
        assert!(applied.notes[0].contains(words), "{:?}", applied.notes);
        assert_eq!(applied.domain.lines().len(), lines, "{:?}", applied.domain.lines());
    }
}

#[test]
fn impossible_matches_are_refused() {
    for (columns, words) in [
        (r#"{"mass": "a", "length": "a"}"#, "matched with two"),
        (r#"{"mass": "y"}"#, "is the target"),
        (r#"{"mass": "b"}"#, "no column named \"b\""),
    ] {
        assert!(apply("a,y\n1,2\n2,3", "y", columns).unwrap_err().to_string().contains(words), "{columns}");
    }
}

#[test]
fn the_targets_range_goes_to_the_new_target() {
    let domain = from_json(r#"{"target": "period", "knowledge": {"ranges": {"period": [0, 9]}}}"#);
    let options = ApplyOptions { domain, target: Some("T".into()), ..ApplyOptions::default() };
    let applied = options.apply(&Table::from_csv("x,T\n1,2\n2,3").unwrap()).unwrap();
    assert_eq!((applied.domain.lines(), applied.columns), (vec!["T is 0 to 9.".into()], vec![]));
}
