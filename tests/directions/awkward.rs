//! Odd units, ties, degenerate tables and bad requests.

use crate::jobs::*;
use slopewise::directions::{self, DirectionOptions, Directions, ExplainOptions};
use slopewise::slopes::{Method, Sign};
use slopewise::table::{Column, Table};
use slopewise::tree::TreeOptions;

fn outline(found: &Directions) -> Vec<Vec<(Sign, usize)>> {
    found
        .inputs
        .iter()
        .map(|input| rules(input).iter().map(|rule| (rule.sign(), rule.rows)).collect())
        .collect()
}

#[test]
fn rules_are_the_same_in_any_units() {
    for (levels, noise) in [(false, 0.0), (false, 0.2), (true, 0.0), (true, 0.2)] {
        let mut dice = Dice::new(1);
        let mut points = dice.points(600, 3, 3.5);
        if levels {
            points.iter_mut().flatten().for_each(|x| *x = x.round());
        }
        let friendly = table_of(&points, |x| (x[0] - 0.4).powi(2) - 2.0 * x[1] + noise * dice.normal());
        let units = [(1.8e9, 3600.0), (5e-9, 1e-9), (0.0, 1e300), (0.0, 1e-12)];
        let convert = |(column, (origin, unit)): (&Column, (f64, f64))| {
            Column::number(
                &column.name,
                column.numbers().unwrap().iter().map(|x| origin + unit * x).collect(),
            )
        };
        let odd = Table::new(friendly.columns().iter().zip(units).map(convert).collect()).unwrap();
        let found = find(&friendly);
        assert_eq!(found.inputs.iter().map(leaf_signs).collect::<Vec<_>>(), ["-+", "-", "0"]);
        assert_eq!(outline(&find(&odd)), outline(&found));
    }
}

fn degenerate_tables() -> Vec<(&'static str, Table)> {
    let rows = |count: usize, point: fn(f64) -> Vec<f64>| {
        (0..count).map(|row| point(row as f64)).collect::<Vec<_>>()
    };
    let sum = |x: &[f64]| x.iter().filter(|x| x.is_finite()).sum::<f64>();
    vec![
        ("grid", table_of(&rows(100, |t| vec![t % 10.0, (t / 10.0).floor()]), sum)),
        ("cube", table_of(&rows(8, |t| vec![t % 2.0, (t / 2.0).floor() % 2.0, (t / 4.0).floor()]), sum)),
        ("identical rows", table_of(&rows(50, |_| vec![1.0, 2.0]), sum)),
        ("collinear rows", table_of(&rows(50, |t| vec![t, 2.0 * t]), sum)),
        ("a constant column", table_of(&rows(50, |t| vec![t, 7.0]), sum)),
        ("a single input", table_of(&rows(50, |t| vec![t]), sum)),
        ("a constant target", table_of(&rows(50, |t| vec![t, t.sin()]), |_| 3.0)),
        ("a target of zeros", table_of(&rows(50, |t| vec![t, t.sin()]), |_| 0.0)),
        ("one odd target", table_of(&rows(50, |t| vec![t, t.sin()]), |x| f64::from(x[0] == 7.0))),
        ("mostly one target", table_of(&rows(200, |t| vec![t, t.sin()]), |x| (x[0] - 190.0).max(0.0))),
        ("one row", table_of(&rows(1, |t| vec![t, t]), sum)),
        ("two rows", table_of(&rows(2, |t| vec![t, t * t]), sum)),
        ("more inputs than rows", table_of(&Dice::new(1).points(5, 9, 1.0), sum)),
        ("an empty column", table_of(&rows(50, |t| vec![t, f64::NAN]), sum)),
        ("infinities", table_of(&rows(50, |t| vec![1.0 / (t - 5.0), t.sin()]), sum)),
        ("no whole row", table_of(&rows(50, |t| vec![t / (t % 2.0), t / (1.0 - t % 2.0)]), sum)),
        ("huge numbers", table_of(&rows(50, |t| vec![t.sin() * f64::MAX, t]), |x| x[0])),
        ("tiny numbers", table_of(&rows(50, |t| vec![t * 5e-324, t.sin()]), |x| x[0])),
    ]
}

#[test]
fn degenerate_tables_get_a_sign_or_a_reason_from_every_method() {
    for (name, table) in degenerate_tables() {
        for method in Method::ALL {
            let names = table.columns().iter().map(|column| column.name.clone());
            let inputs = Some(names.filter(|name| name != "f").collect());
            let options = DirectionOptions { method, inputs, ..options_for(&table) };
            let found =
                try_find(&table, &options).unwrap_or_else(|error| panic!("{name}, {method:?}: {error}"));
            for input in &found.inputs {
                let explained: usize = input.doubts.iter().map(|doubt| doubt.rows).sum();
                assert_eq!(explained, input.counts[Sign::Unknown as usize], "{name}, {method:?}");
                assert_eq!(rules(input).iter().map(|rule| rule.rows).sum::<usize>(), table.rows());
                assert!(!input.summary.contains("NaN"), "{name}, {method:?}: {}", input.summary);
            }
            let options = ExplainOptions { directions: options, input: "x0".into(), row: 0 };
            let why = slopewise::crew::run(1, async |crew| directions::explain(crew, &table, &options).await);
            assert_eq!(why.unwrap().fit.mark, found.inputs[0].marks[0], "{name}, {method:?}");
        }
    }
}

#[test]
fn degenerate_tables_get_the_right_rules_from_auto() {
    let tables = degenerate_tables();
    for (name, expected) in [
        ("grid", &["+", "+"][..]),
        ("cube", &["+", "+", "+"]),
        ("identical rows", &["?", "?"]),
        ("collinear rows", &["?", "?"]),
        ("a constant column", &["+", "?"]),
        ("a single input", &["+"]),
        ("a constant target", &["0", "0"]),
        ("mostly one target", &["0+", "0"]),
        ("huge numbers", &["+", "0"]),
    ] {
        let (_, table) = tables.iter().find(|(other, _)| *other == name).unwrap();
        assert_eq!(find(table).inputs.iter().map(leaf_signs).collect::<Vec<_>>(), expected, "{name}");
    }
}

#[test]
fn neither_the_order_of_rows_nor_the_number_of_workers_changes_an_answer() {
    let mut dice = Dice::new(1);
    let mut points = dice.points(700, 2, 3.0);
    points.iter_mut().flatten().for_each(|x| *x = (*x * 8.0).round() / 8.0);
    let table =
        table_of(&points, |x| (x[0] / (0.3 + x[1].abs())).sin() + f64::from(dice.chance(0.5)) / 100.0);
    let backward: Vec<_> = (0..table.rows()).rev().collect();
    let reversed = table.take(&backward);
    for method in Method::ALL {
        let options = DirectionOptions { method, ..options_for(&table) };
        let mut other =
            slopewise::crew::run(3, async |crew| directions::find(crew, &reversed, &options).await).unwrap();
        for input in &mut other.inputs {
            input.slopes.reverse();
            input.marks.reverse();
        }
        assert!(format!("{other:?}") == format!("{:?}", try_find(&table, &options).unwrap()), "{method:?}");
    }
}

#[test]
fn a_table_large_enough_to_share_every_stage_gets_the_same_answer_from_any_crew() {
    let mut dice = Dice::new(1);
    let points = dice.points(70_000, 3, 2.0);
    let table = table_of(&points, |x| x[1].atan2(x[0]) * x[2] + 0.2 * dice.normal());
    let options = options_for(&table);
    let shared = slopewise::crew::run(3, async |crew| directions::find(crew, &table, &options).await);
    assert!(shared.unwrap() == find(&table));
}

#[test]
fn bad_requests_name_their_cause() {
    let labels = |name, labels: [&'static str; 3]| Column::category(name, labels.map(Some));
    let table = Table::new(vec![
        Column::number("x", vec![1.0, 2.0, 3.0]),
        Column::number("z", vec![1.0, 5.0, 3.0]),
        Column::number("empty", vec![f64::NAN; 3]),
        labels("one", ["a", "a", "a"]),
        labels("three", ["a", "b", "c"]),
        Column::number("y", vec![1.0, 2.0, 4.0]),
    ])
    .unwrap();
    let base = || options_for(&table);
    let names = |name: &str| Some(vec![name.to_string()]);
    for (options, expected) in [
        (DirectionOptions { target: "w".into(), ..base() }, "no column named \"w\""),
        (DirectionOptions { target: "empty".into(), ..base() }, "No row has a value"),
        (DirectionOptions { target: "one".into(), ..base() }, "only one class"),
        (DirectionOptions { target: "three".into(), ..base() }, "more than two classes"),
        (DirectionOptions { target: "three".into(), positive: Some("d".into()), ..base() }, "no class \"d\""),
        (DirectionOptions { by: names("three"), ..base() }, "holds categories"),
        (DirectionOptions { by: names("z"), inputs: names("x"), ..base() }, "not one of the inputs"),
        (DirectionOptions { inputs: names("three"), ..base() }, "needs an input of numbers"),
        (
            DirectionOptions { tree: TreeOptions { max_depth: 0, min_leaf_rows: 1 }, ..base() },
            "depth must be",
        ),
    ] {
        let message = try_find(&table, &options).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn more_inputs_than_can_be_held_fixed_still_give_up_the_few_that_matter() {
    let mut dice = Dice::new(1);
    let points = dice.points(200, 300, 1.0);
    let found = find(&table_of(&points, |x| x[5] - x[250] + 0.1 * dice.normal()));
    let directed = found.inputs.iter().filter(|input| !["0", "?"].contains(&leaf_signs(input).as_str()));
    let summaries: Vec<_> = directed.map(|input| input.summary.as_str()).collect();
    assert_eq!(summaries, ["f rises with x5.", "f falls with x250."]);
}

#[test]
fn categories_of_many_labels_are_held_fixed() {
    let mut dice = Dice::new(1);
    let labels: Vec<_> = (0..40).map(|group| format!("group {group}")).collect();
    let points: Vec<_> = (0..800).map(|row| vec![f64::from(row % 40) + dice.within(3.0)]).collect();
    let target = (0..800).map(|row| 2.0 * (row % 40) as f64 - points[row][0] + dice.normal()).collect();
    let groups = Column::category("group", (0..800).map(|row| Some(labels[row % 40].as_str())));
    let table = Table::new([inputs_of(&points), vec![groups, Column::number("f", target)]].concat()).unwrap();
    assert_eq!(leaf_signs(&find(&table).inputs[0]), "-");
}
