use crate::support::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use slopewise::{
    crew,
    reason::{self, CombineOptions, Combined, Model, Predictions},
    search::{SearchOptions, held_out},
    table::{Column, Table, Values},
};

/// Three inputs from -1 to 1, and a target made from them.
fn sample(target: impl Fn(&[Vec<f64>; 3]) -> Column) -> Table {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let inputs = [(); 3].map(|()| (0..600).map(|_| random.random_range(-1.0..1.0)).collect::<Vec<_>>());
    numbers(&[("a", &inputs[0]), ("b", &inputs[1]), ("c", &inputs[2])]).with_column(target(&inputs)).unwrap()
}

fn classes(rule: impl Fn(f64, f64, f64) -> bool) -> Table {
    let label = |yes| Some(if yes { "yes" } else { "no" });
    sample(|[a, b, c]| {
        Column::category("target", (0..a.len()).map(|row| label(rule(a[row], b[row], c[row]))))
    })
}

fn combine(table: &Table, formulas: &[&str]) -> Vec<Combined> {
    let search = SearchOptions { target: "target".into(), ..SearchOptions::default() };
    let formulas = formulas.iter().map(|text| text.to_string()).collect();
    let options = CombineOptions { formulas, search, ..CombineOptions::default() };
    crew::run(1, async |crew| reason::combine(crew, table, &options).await.unwrap().combinations)
}

fn predict(table: &Table, model: &Model) -> Result<Predictions, String> {
    crew::run(1, async |crew| reason::predict(crew, table, model).await.map_err(|error| error.to_string()))
}

fn labels(column: &Column) -> Vec<Option<&str>> {
    let Values::Category { labels, codes } = &column.values else { panic!("{column:?}") };
    codes.iter().map(|&code| labels.get(code as usize).map(String::as_str)).collect()
}

fn test_scores(combinations: &[Combined]) -> Vec<f64> {
    combinations.iter().map(|combined| combined.test_score.unwrap()).collect()
}

#[test]
fn combinations_of_classifiers_beat_the_best_one() {
    let combinations = combine(&classes(|a, b, c| a + b + c > 0.0), &["a", "b", "c"]);
    let [single, voting, stacking, boosting] = test_scores(&combinations)[..] else { panic!() };
    assert!(
        voting > single + 0.05 && stacking > 0.97 && boosting > single + 0.05,
        "{:?}",
        test_scores(&combinations)
    );
    assert_eq!(combinations[1].known_score, Some(1.0));
}

#[test]
fn stacking_and_boosting_add_up_the_parts_of_a_law() {
    let law = |[a, b, _]: &[Vec<f64>; 3]| a.iter().zip(b).map(|(a, b)| 2.0 * a + 3.0 * b * b + 5.0).collect();
    let scores = test_scores(&combine(
        &sample(|inputs| Column::number("target", law(inputs))),
        &["a", "b^2", "c", "7"],
    ));
    assert!(scores[2] > 0.9999 && scores[3] > 0.9999, "{scores:?}");
}

#[test]
fn held_out_rows_shape_no_model() {
    let table = classes(|a, b, _| a > b);
    let held = held_out(table.column("target").unwrap(), 0.25);
    let moved = |column: &Column| match column.numbers() {
        Some(values) => Column::number(
            &column.name,
            values.iter().zip(&held).map(|(x, held)| x + 9.0 * f64::from(*held)).collect(),
        ),
        None => column.clone(),
    };
    let other = Table::new(table.columns().iter().map(moved).collect()).unwrap();
    let models = |table| {
        combine(table, &["a", "-b", "c"]).into_iter().map(|combined| combined.model).collect::<Vec<_>>()
    };
    assert_eq!(models(&table), models(&other));
}

#[test]
fn a_new_table_is_predicted_with_its_unknown_rows_marked() {
    let voting = combine(&classes(|a, _, _| a > 0.0), &["a", "a + 0.3*b", "a - 0.3*b"]).remove(1).model;
    let new = numbers(&[("b", &[0.0, 0.9, 0.0, 0.0]), ("a", &[-0.5, 0.1, 4.0, f64::NAN])]);
    let predictions = predict(&new, &voting).unwrap();
    assert_eq!(labels(predictions.classes.as_ref().unwrap()), [Some("no"), Some("yes"), Some("yes"), None]);
    assert_eq!(
        labels(&predictions.unknown),
        [None, Some("formulas disagree"), Some("beyond the data"), Some("undefined")]
    );
    assert!(predict(&numbers(&[("a", &[1.0])]), &voting).unwrap_err().contains("no column named \"b\""));
    assert!(predict(&new, &Model { weights: Vec::new(), ..voting }).unwrap_err().contains("incomplete"));
}

#[test]
fn rows_like_the_training_rows_are_within_reach() {
    let single = combine(&classes(|a, b, c| a + b + c > 0.0), &["a + b + c"]);
    assert!(single.len() == 1 && single[0].unknown < 0.02, "{}", single[0].unknown);
}
