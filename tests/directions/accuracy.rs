//! Auto's signs against the true ones.

use crate::functions::{OTHERS, TABLE_3};
use crate::jobs::*;
use slopewise::slopes::{Method, Sign};
use slopewise::table::{Column, Table};

#[test]
fn the_papers_functions_get_98_percent_of_their_signs() {
    for function in &TABLE_3 {
        let samples: Vec<_> =
            (0..10).map(|seed| function.mistakes(Method::Auto, 1000, seed).unwrap()).collect();
        let slopes = samples.iter().map(|wrong| wrong.slopes).sum::<f64>() / 10.0;
        let marks = samples.iter().map(|wrong| wrong.marks).sum::<f64>() / 10.0;
        assert!(slopes < 0.02 && marks < 0.02, "{}: {slopes} and {marks}", function.name);
    }
}

#[test]
fn other_functions_get_half_the_wrong_signs_of_the_best_published_method() {
    for function in &OTHERS {
        let wrong = |method| function.mistakes(method, 1000, 7).unwrap().slopes;
        // In more inputs the triangulating methods are slow, and far behind the tube.
        let published = if function.inputs <= 4 { &Method::ALL[1..] } else { &[Method::Tube] };
        let best = published.iter().map(|&method| wrong(method)).fold(1.0, f64::min);
        let auto = wrong(Method::Auto);
        assert!(auto <= best / 2.0, "{}: {auto} against {best}", function.name);
    }
}

#[test]
fn a_hundred_rows_of_a_broken_function_get_fewer_wrong_signs_than_from_first_triangle() {
    for function in &TABLE_3[3..] {
        let wrong =
            |method| (0..10).map(|seed| function.mistakes(method, 100, seed).unwrap().slopes).sum::<f64>();
        assert!(wrong(Method::Auto) < 0.75 * wrong(Method::Triangle), "{}", function.name);
    }
}

#[test]
fn a_noisy_curve_that_levels_off_is_not_said_to_turn() {
    let curves: [fn(&[f64]) -> f64; 5] = [
        |x| 2.5 * (-(-1.5 * x[0] - 0.7 * x[1]).exp()).exp(),
        |x| (2.0 * x[0] + x[1]).tanh(),
        |x| (3.0 * x[0]).tanh() + (1.5 * x[1]).tanh(),
        |x| (2.0 * x[0] + x[1]).exp().ln_1p(),
        |x| 2.0 - (-x[0] - x[1]).exp() / 10.0,
    ];
    let mut turns = Vec::new();
    for (curve, seed) in curves.into_iter().flat_map(|curve| (0..5).map(move |seed| (curve, seed))) {
        let mut dice = Dice::new(seed);
        let points = dice.points(1000, 2, 2.0);
        let found = find(&table_of(&points, |x| curve(x) + 0.1 * dice.normal()));
        for input in &found.inputs {
            turns.extend((ruled_share(input, Sign::Falls) > 0.0).then(|| input.summary.clone()));
            assert!(ruled_share(input, Sign::Rises) > 0.6, "{}", input.summary);
        }
    }
    assert!(turns.is_empty(), "of 50 inputs: {turns:?}");
}

#[test]
fn stairs_and_plateaus_are_not_taken_for_waves_but_true_ripples_are() {
    type Case = (fn(&[f64]) -> f64, [&'static str; 2]);
    let cases: [Case; 4] = [
        (|x| (x[0] + x[1]).floor() + 0.2 * x[0] + 0.1 * x[1], ["", ""]),
        (|x| x[0].floor() + x[1].floor() + 0.15 * (x[0] + x[1]), ["", ""]),
        (|x| 1.0 / (1.0 + (-3.0 * x[0]).exp()) / (1.0 + (-3.0 * x[1]).exp()), ["", ""]),
        (|x| x[0] + 0.5 * (3.0 * x[0]).sin() + x[1], ["--", ""]),
    ];
    for (seed, (f, falls)) in (0..).zip(cases) {
        let mut dice = Dice::new(seed);
        let points = dice.points(1000, 2, 2.0);
        let found = find(&table_of(&points, |x| f(x) + 0.1 * dice.normal()));
        for (input, falls) in found.inputs.iter().zip(falls) {
            assert_eq!(leaf_signs(input).replace(['+', '0', '?'], ""), falls, "{}", input.summary);
            assert!(ruled_share(input, Sign::Rises) > 0.5, "{}", input.summary);
        }
    }
}

#[test]
fn a_plateau_has_no_turn_in_a_large_table_or_for_a_probability() {
    let mut dice = Dice::new(1);
    let points = dice.points(12_000, 2, 2.0);
    let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
    let tables = [
        table_of(&points, |x| -(-(2.0 * x[0] + x[1]).exp()).exp() + 0.1 * dice.normal()),
        table_of(&points[..1000], |x| dice.chance(logistic(3.0 * x[0]) * logistic(3.0 * x[1])).into()),
        table_of(&points[..1000], |x| dice.chance(0.05 + 0.9 * logistic(5.0 * x[0].min(x[1]))).into()),
    ];
    for input in tables.iter().flat_map(|table| find(table).inputs) {
        assert_eq!(ruled_share(&input, Sign::Falls), 0.0, "{}", input.summary);
        assert!(ruled_share(&input, Sign::Rises) > 0.25, "{}", input.summary);
    }
}

#[test]
fn a_narrow_turn_in_exact_data_keeps_its_sign() {
    let points = Dice::new(1).points(1000, 2, 1.0);
    let f: fn(&[f64]) -> f64 = |x| (x[0] + 0.97).powi(2) + x[1];
    assert!(mistakes(&find(&table_of(&points, f)), &points, f).marks < 0.002);
}

#[test]
fn a_saddle_splits_at_zero_among_irrelevant_inputs_and_in_noise() {
    for (inputs, noise, seed) in [(100, 1e-300, 1), (2, 20.0, 2), (2, 20.0, 3), (2, 20.0, 4), (100, 20.0, 5)]
    {
        let mut dice = Dice::new(seed);
        let points = dice.points(1000, inputs, 10.0);
        let found = find(&table_of(&points, |x| x[0] * x[0] - x[1] * x[1] + dice.within(noise)));
        for (input, signs) in found.inputs.iter().zip(["-+", "+-"]) {
            assert_eq!(leaf_signs(input), signs, "{}", input.summary);
            assert!(only_threshold(input, &input.input).abs() <= 0.2, "{}", input.summary);
        }
        assert!(found.inputs[2..].iter().all(|input| input.overall() == Some(Sign::Steady)));
    }
}

#[test]
fn inputs_that_matter_only_together_are_found_among_many() {
    let mut dice = Dice::new(1);
    let points = dice.points(1000, 60, 1.0);
    let found = find(&table_of(&points, |x| x[17] * x[41] + 0.2 * dice.normal()));
    for (input, partner) in [(17, "x41"), (41, "x17")] {
        assert_eq!(leaf_signs(&found.inputs[input]), "-+");
        assert!(only_threshold(&found.inputs[input], partner).abs() < 0.1);
    }
}

#[test]
fn a_category_sets_the_slope() {
    for (gentle, leaves) in [(0.1, 1), (-0.1, 2)] {
        let mut dice = Dice::new(1);
        let points = dice.points(400, 2, 10.0);
        let slopes: Vec<_> = points.iter().map(|_| if dice.chance(0.5) { gentle } else { 10.0 }).collect();
        let kind =
            Column::category("s", slopes.iter().map(|&slope| Some(if slope < 1.0 { "1" } else { "0" })));
        let target = Column::number("f", points.iter().zip(&slopes).map(|(x, slope)| slope * x[0]).collect());
        let found = find(&Table::new([inputs_of(&points), vec![kind, target]].concat()).unwrap());
        assert!(
            found.inputs[0]
                .slopes
                .iter()
                .zip(&slopes)
                .all(|(found, slope)| (found / slope - 1.0).abs() < 0.1)
        );
        assert_eq!(found.inputs[1].counts, [0, 0, 400, 0]);
        assert_eq!(rules(&found.inputs[0]).len(), leaves);
        assert!(rules(&found.inputs[0]).iter().flat_map(|rule| &rule.when).all(|when| when.column == "s"));
        assert!(rules(&found.inputs[0]).iter().all(|rule| rule.purity == 1.0));
    }
}

#[test]
fn a_partial_effect_wins_over_the_trend_of_correlated_inputs() {
    for (rows, noise, curved) in
        [(1000, 0.0, false), (1000, 1.0, false), (300, 0.5, false), (1000, 0.3, true)]
    {
        let mut dice = Dice::new(rows);
        let mut pair = |_| {
            let x = dice.normal();
            vec![x, 0.9 * x + 0.19_f64.sqrt() * dice.normal()]
        };
        let points: Vec<_> = (0..rows).map(&mut pair).collect();
        let bend = |x: f64| if curved { x + x.powi(3) / 5.0 } else { x };
        let found = find(&table_of(&points, |x| 3.0 * bend(x[0]) - x[1] + noise * dice.normal()));
        assert_eq!([leaf_signs(&found.inputs[0]), leaf_signs(&found.inputs[1])], ["+", "-"]);
    }
}

#[test]
fn two_classes_give_the_direction_of_a_probability() {
    type Odds = fn(&[f64]) -> f64;
    let cases: [(Odds, [&str; 3]); 6] = [
        (|x| 2.0 * x[0] - x[1], ["+", "-", "0"]),
        (|x| 1e6 * (x[0] - x[1] + 0.5), ["+", "-", "0"]),
        (|x| 3.0 - 2.0 * x[0] * x[0] + x[1], ["+-", "+", "0"]),
        (|x| 1e6 * (2.0 - x[0] * x[0] - x[1] * x[1]), ["+-", "+-", "0"]),
        (|x| 1e6 * (x[0] * x[0] - x[1] - 1.0), ["-+", "-", "0"]),
        (|x| 1e6 * x[0] * x[1], ["-+", "-+", "0"]),
    ];
    for (odds, expected) in cases {
        let mut dice = Dice::new(1);
        let points = dice.points(1000, 3, 2.0);
        let class =
            |x: &Vec<f64>| Some(if dice.chance(1.0 / (1.0 + (-odds(x)).exp())) { "yes" } else { "no" });
        let target = Column::category("sick", points.iter().map(class));
        let found = find(&Table::new([inputs_of(&points), vec![target]].concat()).unwrap());
        assert_eq!(found.inputs.iter().map(leaf_signs).collect::<Vec<_>>(), expected);
        assert_eq!(found.subject, "the probability that sick is yes");
    }
}

#[test]
fn slopes_are_in_the_tables_units() {
    type Case = (fn(f64) -> f64, fn(f64) -> f64);
    let cases: [Case; 3] = [
        (|x| 3.0 * x - 7.0, |_| 3.0),
        (|x| x * x.sqrt(), |x| 1.5 * x.sqrt()),
        (|x| -5.0 / x, |x| 5.0 / (x * x)),
    ];
    for (f, slope) in cases {
        let mut dice = Dice::new(1);
        let points: Vec<_> = (0..500).map(|_| vec![(1.5 * dice.normal()).exp()]).collect();
        let found = find(&table_of(&points, |x| f(x[0])));
        let close =
            points.iter().zip(&found.inputs[0].slopes).filter(|(x, b)| (*b / slope(x[0]) - 1.0).abs() < 0.02);
        assert!(close.count() >= 490);
    }
}

#[test]
fn a_few_wild_cells_change_nothing() {
    let mut dice = Dice::new(1);
    let mut points = dice.points(500, 3, 1.0);
    let mut target: Vec<_> = points.iter().map(|x| x[0] * x[0] - x[1] + 0.1 * dice.normal()).collect();
    (target[3], target[99], points[7][1]) = (9999.0, -500.0, 9999.0);
    let found = find(&Table::new([inputs_of(&points), vec![Column::number("f", target)]].concat()).unwrap());
    assert_eq!(found.inputs.iter().map(leaf_signs).collect::<Vec<_>>(), ["-+", "-", "0"]);
}

#[test]
fn a_large_table_is_sampled_for_the_trend_and_still_mended_locally() {
    let f: fn(&[f64]) -> f64 = |x| x[1].atan2(x[0]) + (3.0 * x[0] / (1.0 + x[1].abs())).sin();
    let points = Dice::new(1).points(30_000, 2, 2.0);
    let found = find(&table_of(&points, f));
    assert!(mistakes(&found, &points, f).marks < 0.003, "{:?}", found.notes);
    assert_eq!(rules(&found.inputs[0]).iter().map(|rule| rule.rows).sum::<usize>(), 30_000);
}

#[test]
fn a_grid_gets_its_signs_from_its_levels() {
    let level = |step: usize| (step % 20) as f64 / 3.0 - 3.1;
    let points: Vec<_> = (0..400).map(|row| vec![level(row), level(row / 20)]).collect();
    let f: fn(&[f64]) -> f64 = |x| x[0].hypot(x[1]).sin();
    assert!(mistakes(&find(&table_of(&points, f)), &points, f).marks < 0.04);
}
