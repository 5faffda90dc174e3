//! What the example tables are known to show.

use crate::jobs::*;
use slopewise::directions::{DirectionOptions, Directions};
use slopewise::slopes::{Method, Sign};

fn ask(name: &str, target: &str, inputs: &[&str], method: Method) -> Directions {
    let inputs = (!inputs.is_empty()).then(|| inputs.iter().map(|input| input.to_string()).collect());
    let options = DirectionOptions { target: target.into(), inputs, method, ..DirectionOptions::default() };
    try_find(&example(name), &options).unwrap()
}

#[test]
fn real_tables_show_their_known_directions() {
    let bill = "bill_length_mm";
    for (name, target, inputs, directions) in [
        ("auto-mpg", "mpg", &["weight", "year"][..], &[("weight", Sign::Falls), ("year", Sign::Rises)][..]),
        ("auto-mpg", "mpg", &[], &[("weight", Sign::Falls), ("year", Sign::Rises)]),
        (
            "concrete",
            "compressive_strength",
            &[],
            &[("age", Sign::Rises), ("cement", Sign::Rises), ("water", Sign::Falls)],
        ),
        ("penguins", "bill_depth_mm", &[bill], &[(bill, Sign::Falls)]),
        ("penguins", "bill_depth_mm", &[bill, "species"], &[(bill, Sign::Rises)]),
    ] {
        let found = ask(name, target, inputs, Method::Auto);
        for &(input, sign) in directions {
            let found = found.input(input).unwrap();
            assert!(ruled_share(found, sign) >= 0.8, "{}", found.summary);
        }
    }
}

#[test]
fn the_tube_too_finds_that_mpg_falls_with_weight() {
    let found = ask("auto-mpg", "mpg", &["weight", "year"], Method::Tube);
    assert!(ruled_share(&found.inputs[0], Sign::Falls) >= 0.8, "{}", found.inputs[0].summary);
}

#[test]
fn a_pendulum_follows_its_length_and_the_size_of_its_angle() {
    let swing = |rows: usize, noise: f64| {
        let mut dice = Dice::new(rows as u64);
        let points = dice.points(rows, 3, 1.0);
        table_of(&points, |x| {
            let (length, angle) = (0.6 + 0.4 * x[1], 1.4 * x[2]);
            2.0 * length.sqrt() * (1.0 + angle.powi(2) / 16.0 + angle.powi(4) / 279.0) + noise * dice.normal()
        })
    };
    for table in [example("pendulum"), swing(100, 0.0), swing(200, 0.01), swing(1000, 0.05)] {
        let found = find(&table);
        assert_eq!(found.inputs.iter().map(leaf_signs).collect::<Vec<_>>(), ["0", "+", "-+"]);
        assert!(only_threshold(&found.inputs[2], &found.inputs[2].input).abs() < 0.1);
    }
    let joint = find(&example("pendulum")).joint.unwrap().rules;
    let notations: Vec<_> = joint.iter().map(|rule| rule.notation.as_str()).collect();
    assert_eq!(notations, ["Q(○mass, +length, −angle)", "Q(○mass, +length, +angle)"]);
    assert_eq!(
        joint[0].text,
        "Where angle ≤ 0, period rises with length, falls with angle, and is steady with mass."
    );
}
