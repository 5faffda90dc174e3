//! A sign is given only where the data supports it.

use crate::jobs::*;
use slopewise::directions::{Directions, InputDirections};
use slopewise::slopes::{Doubt, Sign};
use slopewise::table::{Column, Table};

fn has_direction(found: &InputDirections) -> bool {
    let rules = rules(found).iter().chain(&found.rule_list);
    rules.into_iter().any(|rule| matches!(rule.sign(), Sign::Rises | Sign::Falls))
}

fn signs(found: &Directions) -> Vec<String> {
    found.inputs.iter().map(leaf_signs).collect()
}

#[test]
fn pure_noise_seldom_gets_a_rule() {
    let noises: [fn(&mut Dice) -> f64; 4] = [
        Dice::normal,
        |dice| dice.chance(0.3).into(),
        |dice| dice.normal().exp(),
        |dice| dice.normal() / dice.normal(),
    ];
    for (rows, inputs) in [(15, 2), (60, 3), (300, 1), (1000, 2), (400, 8), (100, 30)] {
        let fooled = (0..40).filter(|&seed| {
            let mut dice = Dice::new(seed + 1000 * rows as u64);
            let points = dice.points(rows, inputs, 1.0);
            find(&table_of(&points, |_| noises[seed as usize % 4](&mut dice)))
                .inputs
                .iter()
                .any(has_direction)
        });
        let fooled = fooled.count();
        assert!(fooled <= 4, "{rows} rows by {inputs} inputs: {fooled} of 40");
    }
}

#[test]
fn noise_grows_no_branches_on_a_plain_trend() {
    let branched = (0..30).filter(|&seed| {
        let mut dice = Dice::new(seed);
        let points = dice.points(500, 3, 1.0);
        let loudness = |x: &[f64]| if seed % 2 == 0 { 0.7 } else { 0.7 * (1.0 + x[2]) };
        let found = signs(&find(&table_of(&points, |x| x[0] - x[1] / 2.0 + loudness(x) * dice.normal())));
        found != ["+", "-", "0"] && found != ["+", "-", "?"]
    });
    let branched = branched.count();
    assert!(branched <= 3, "{branched} of 30");
}

#[test]
fn a_flat_stretch_is_steady() {
    for noise in [0.0, 0.05] {
        let mut dice = Dice::new(1);
        let points = dice.points(1000, 2, 1.0);
        let found = find(&table_of(&points, |x| x[0].max(0.0) + x[1] + noise * dice.normal()));
        assert_eq!(signs(&found), ["0+", "+"]);
        assert!(only_threshold(&found.inputs[0], "x0").abs() < 0.05);
    }
}

#[test]
fn an_effect_is_steady_only_if_it_is_negligible() {
    for (size, expected) in [(0.01, "+"), (1e-5, "0")] {
        let points = Dice::new(1).points(300, 2, 1.0);
        assert_eq!(signs(&find(&table_of(&points, |x| x[0] + size * x[1]))), ["+", expected]);
    }
}

#[test]
fn inputs_that_move_together_are_unknown_and_say_why() {
    type Case = (fn(&[f64]) -> f64, [bool; 3]);
    let copies: [Case; 4] = [
        (|x| 1.8 * x[0] + 32.0, [true, false, false]),
        (|x| x[0] - x[1], [true, true, false]),
        (|x| (x[0] + 2.0).ln(), [true, false, false]),
        (|x| x[0] * x[1], [true, true, false]),
    ];
    for (copy, tied) in copies {
        let mut points = Dice::new(1).points(400, 3, 1.0);
        points.iter_mut().for_each(|x| x.push(copy(x)));
        let found = find(&table_of(&points, |x| x[0] + x[1] + x[2]));
        for (found, tied) in found.inputs.iter().zip(tied.into_iter().chain([true])) {
            assert_eq!(leaf_signs(found), if tied { "?" } else { "+" }, "{}", found.input);
            assert_eq!(found.summary.contains(Doubt::Collinear.reason()), tied);
        }
    }
}

#[test]
fn a_handful_of_rows_is_too_few() {
    let mut dice = Dice::new(1);
    for rows in [2, 3, 6] {
        let points = dice.points(rows, 2, 1.0);
        let found = find(&table_of(&points, |x| x[0] + dice.normal()));
        assert!(found.inputs.iter().all(|input| input.doubts[0].doubt == Doubt::TooFewRows), "{rows}");
    }
}

#[test]
fn a_gap_hides_only_the_signs_that_depend_on_it() {
    for share in [0.05, 0.3] {
        let mut dice = Dice::new(1);
        let points = dice.points(1000, 4, 1.0);
        let whole = table_of(&points, |x| x[0] * x[1] + x[2]);
        let holed = |column: &Column| {
            let cells =
                column.numbers().unwrap().iter().map(|&x| if dice.chance(share) { f64::NAN } else { x });
            Column::number(&column.name, cells.collect())
        };
        let table = Table::new(whole.columns().iter().map(holed).collect()).unwrap();
        let found = find(&table);
        let lacks = |column: usize, row: usize| table.columns()[column].is_missing(row);
        assert_eq!(found.left_out[0].rows, (0..1000).filter(|&row| lacks(4, row)).count());
        assert_eq!(signs(&found)[2..], ["+", "0"]);
        let mut wrong = 0;
        for (row, point) in points.iter().enumerate() {
            let expected =
                [(4, Doubt::MissingTarget), (0, Doubt::MissingInput), (1, Doubt::MissingOtherInput)];
            let doubt = expected.into_iter().find(|&(column, _)| lacks(column, row)).map(|(_, doubt)| doubt);
            let mark = found.inputs[0].marks[row];
            assert_eq!(mark.doubt(), doubt);
            wrong += usize::from(doubt.is_none() && mark.sign() != Sign::of(point[1]));
        }
        assert!(wrong <= 5, "{wrong}");
    }
}
