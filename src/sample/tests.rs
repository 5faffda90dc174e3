use super::*;
use crate::crew::run;

fn sample(sampling: &Sampling) -> Result<Table, Error> {
    run(1, async |crew| sampling.sample(crew).await)
}

fn of(function: &str) -> Sampling {
    Sampling { function: function.into(), rows: 200, ..Sampling::default() }
}

fn numbers<'a>(table: &'a Table, name: &str) -> &'a [f64] {
    table.column(name).unwrap().numbers().unwrap()
}

#[test]
fn the_target_is_the_function_of_inputs_within_their_ranges() {
    let table = sample(&Sampling { ranges: [("y".into(), [2.0, 3.0])].into(), ..of("y * x") }).unwrap();
    let [x, y, f] = ["x", "y", "f"].map(|name| numbers(&table, name));
    assert!((0..200).all(|row| f[row] == y[row] * x[row] && (2.0..3.0).contains(&y[row])));
    assert!(x.iter().any(|&x| x < -9.0) && x.iter().any(|&x| x > 9.0));
}

#[test]
fn more_rows_noise_and_inputs_leave_the_points_in_place() {
    let plain = sample(&of("x + z1")).unwrap();
    let busy = sample(&Sampling { rows: 300, noise: 0.5, irrelevant: 2, ..of("x + z1") }).unwrap();
    let names: Vec<_> = busy.columns().iter().map(|column| column.name.as_str()).collect();
    assert_eq!(names, ["x", "z1", "z2", "z3", "f"]);
    assert_eq!(numbers(&plain, "x"), &numbers(&busy, "x")[..200]);
    let errors = numbers(&plain, "f").iter().zip(numbers(&busy, "f")).map(|(a, b)| (a - b).abs());
    assert!((0.45..=0.5).contains(&errors.fold(0.0, f64::max)));
    assert_ne!(plain, sample(&Sampling { seed: 2, ..of("x + z1") }).unwrap());
}

#[test]
fn indicators_make_categories_and_signs_make_classes() {
    let table = sample(&Sampling { classes: true, ..of("[kind = \"a\"] - 0.5") }).unwrap();
    let [kinds, classes] = ["kind", "f"].map(|name| table.column(name).unwrap().label_counts());
    assert!(kinds.len() == 2 && kinds[0] > 70 && kinds[1] > 70);
    assert_eq!(classes, [kinds[1], kinds[0]]);
}

#[test]
fn refusals_name_their_cause() {
    let cases = [
        (of("2 + 3"), "no inputs"),
        (of("x + f"), "named \"f\""),
        (of("sqrt(-1 - x^2)"), "undefined"),
        (Sampling { rows: 0, ..of("x") }, "one row"),
        (Sampling { rows: usize::MAX, ..of("x") }, "limit"),
        (Sampling { irrelevant: usize::MAX, ..of("x") }, "limit"),
        (Sampling { noise: f64::NAN, ..of("x") }, "noise"),
        (Sampling { ranges: [("x".into(), [1.0, 1.0])].into(), ..of("x") }, "range of \"x\""),
    ];
    for (sampling, cause) in cases {
        let message = sample(&sampling).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_computed_column_needs_a_new_name_and_known_columns() {
    let table = Table::from_csv("mass (kg),v\n2,3\n4,5").unwrap();
    let compute = |name: &str, formula: &str| {
        let column = ComputedColumn { name: name.into(), formula: formula.into() };
        run(1, async |crew| column.compute(&table, crew).await.map_err(|error| error.to_string()))
    };
    assert_eq!(compute("p", "`mass (kg)` * v"), Ok(Column::number("p", vec![6.0, 20.0])));
    assert!(compute("v", "2 * v").unwrap_err().contains("named \"v\""));
    assert!(compute("p", "speed").unwrap_err().contains("speed"));
}
