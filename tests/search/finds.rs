//! What the search finds.

use super::*;
use slopewise::search::{Ending, Metric};

#[test]
fn laws_are_recovered() {
    let cases = [
        ("m*v/sqrt(1 - v^2/(c + 5)^2)", (1.0, 4.0)),
        ("(a*r + b*s)/(a + b)", (1.0, 5.0)),
        ("n*exp(-m*g/(k*T))", (1.0, 3.0)),
        ("sqrt(a^2 + (b - c)^2)", (1.0, 5.0)),
        ("k*m*n/((a - b)^2 + (c - d)^2 + (g - h)^2)", (1.0, 5.0)),
        ("0.3*x*sin(6.1*x)", (-3.0, 3.0)),
        ("x^4 - x^3 + y^2/2 - y", (-3.0, 3.0)),
        ("8.988e9*q*p/r^2", (1e-9, 5e-9)),
    ];
    for (formula, range) in cases {
        let table = law(formula, 300, range, 0.0);
        let findings = search(&table, &SearchOptions { stop_at: Some(1.0), ..options(&table, 600_000) });
        assert!(
            suggested(&findings).test_score.unwrap() > 1.0 - 1e-7,
            "{formula}: {:?}",
            suggested(&findings)
        );
    }
}

#[test]
fn constants_are_short_and_in_the_users_units() {
    let cases = [
        ("4*x + 2.5", (0.0, 9.0), 0.0, "4*x + 2.5"),
        ("4*x + 2.5", (0.0, 9.0), 0.001, "4*x + 2.5"),
        ("x*y/3", (1.0, 9.0), 0.0, "x*y/3"),
        ("3e-20*x^2", (1e9, 9e9), 0.0, "3e-20*x^2"),
        ("2*year - 3990", (2000.0, 2020.0), 0.0, "2*year - 3990"),
    ];
    for (formula, range, noise, expected) in cases {
        let table = law(formula, 200, range, noise);
        assert_eq!(suggested(&search(&table, &options(&table, 15_000))).text, expected);
    }
}

#[test]
fn the_sine_of_a_plain_angle_beats_its_imitations_in_noise() {
    for (formula, range, noise) in [("r*(1 - cos(a))", (0.1, 1.5), 0.015), ("v*sin(2*a)", (0.1, 1.4), 0.015)]
    {
        let table = law(formula, 300, range, noise);
        let found = suggested(&search(&table, &options(&table, 100_000))).text.clone();
        assert!(found.contains("cos(a)") || found.contains("sin("), "{formula}: {found}");
    }
}

#[test]
fn no_level_of_noise_rewards_fitting_it() {
    for step in 0..12 {
        let table = law("a*b/(a + b + c)", 300, (1.0, 5.0), 0.0225 + 0.0005 * f64::from(step));
        let mut from_the_law = options(&table, 40_000);
        from_the_law.knowledge.formulas.push("a*b/(a + b + c)".into());
        let found = suggested(&search(&table, &from_the_law)).clone();
        assert_eq!(found.size, 9, "{}", found.text);
    }
}

#[test]
fn a_dozen_noisy_rows_get_a_short_formula() {
    for formula in ["12*s/(3.5 + s)", "2*sqrt(l)", "u*v"] {
        let table = law(formula, 12, (0.5, 9.0), 0.1);
        let found = suggested(&search(&table, &options(&table, 100_000))).clone();
        assert!(found.size <= 8, "{formula}: {}", found.text);
    }
}

#[test]
fn the_papers_shapes_are_separated_without_error() {
    let cases =
        [("ellipse", "+ - *"), ("spirals", "+ - * / sin cos"), ("spirals", "+ - * / sin cos sqrt square")];
    for (name, operators) in cases {
        let table = example(name);
        let exact = SearchOptions { stop_at: Some(1.0), holdout: 0.0, ..options(&table, 1_000_000) };
        let findings = search(&table, &SearchOptions { operators: words(operators), ..exact });
        assert_eq!(
            (suggested(&findings).train_score, findings.ended),
            (1.0, Some(Ending::Quality)),
            "{name}"
        );
    }
}

#[test]
fn a_short_formula_matches_the_papers_on_haberman() {
    let table = example("haberman");
    let all = SearchOptions { holdout: 0.0, positive: Some("died".into()), ..options(&table, 400_000) };
    let front = search(&table, &all).front;
    let short = front.iter().rfind(|member| member.size <= 7).unwrap();
    assert!(short.train_score >= 239.0 / 306.0, "{short:?}");
}

#[test]
fn noise_is_not_mistaken_for_a_pattern() {
    let table = law("0*(a + b + c + d)", 200, (0.0, 1.0), 1.0);
    assert!(suggested(&search(&table, &options(&table, 50_000))).size <= 5);
}

#[test]
fn a_rare_class_gets_its_boundary() {
    let table = classes("x + 2*y - 2.55", 6000, (0.0, 1.0), 0.0);
    let findings = search(&table, &options(&table, 30_000));
    assert!(findings.baseline.train_score > 0.93);
    assert!(suggested(&findings).test_score.unwrap() > 0.995);
}

#[test]
fn balanced_accuracy_finds_more_of_a_rare_class() {
    let table = classes("x - 1.6", 1000, (0.0, 1.0), 1.0);
    let found = |metric| {
        let findings = search(&table, &SearchOptions { metric, ..options(&table, 10_000) });
        (suggested(&findings).train.confusion.unwrap().true_positives, findings.baseline.train_score)
    };
    let (plain, balanced) = (found(Metric::Accuracy), found(Metric::BalancedAccuracy));
    assert!(balanced.0 > plain.0 + 10);
    assert_eq!(balanced.1, 0.5);
}

#[test]
fn three_classes_get_a_front_each_and_a_combination() {
    let table = example("penguins");
    let findings = search(&table, &options(&table, 40_000));
    assert_eq!(findings.by_class.unwrap().into_keys().collect::<Vec<_>>(), words("Adelie Chinstrap Gentoo"));
    let combination = findings.combination.unwrap();
    assert!(combination.test_score.unwrap() > 0.93 && combination.baseline.train_score < 0.5);
    assert_eq!(combination.train_confusion.iter().flatten().sum::<usize>(), findings.rows.train);
}

#[test]
fn a_category_enters_as_an_indicator() {
    let x: Vec<_> = (0..90).map(|row| f64::from(row) / 10.0).collect();
    let kinds = (0..90).map(|row| Some(["ash", "elm", "oak"][row % 3]));
    let f = x.iter().enumerate().map(|(row, x)| x + if row % 3 == 1 { 5.0 } else { 0.0 }).collect();
    let columns = vec![Column::number("x (m)", x), Column::category("wood", kinds), Column::number("f", f)];
    let table = Table::new(columns).unwrap();
    assert_eq!(suggested(&search(&table, &options(&table, 10_000))).text, "`x (m)` + 5*[wood = \"elm\"]");
}

#[test]
fn rows_are_weighted_only_if_the_noise_grows_with_the_target() {
    let formula = "7*p*r^4/l";
    let even = law(formula, 80, (0.3, 3.0), 3.0);
    let exact = parse(formula).unwrap().evaluate(&even).unwrap();
    let noisy = even.column("f").unwrap().numbers().unwrap().iter().zip(exact);
    let relative = noisy.map(|(noisy, exact)| exact * (1.0 + 0.02 * (noisy - exact))).collect();
    let relative = even.with_column(Column::number("f", relative)).unwrap();
    for (table, is_relative) in [(even, false), (relative, true)] {
        let findings = search(&table, &options(&table, 60_000));
        assert_eq!(findings.notes.concat().contains("relative errors"), is_relative);
        assert!(suggested(&findings).size <= 12, "{}", suggested(&findings).text);
        assert_eq!(try_search(&table, &options(&table, 60_000), 3).unwrap(), findings);
    }
}

#[test]
fn constants_stay_short_when_a_phase_is_shifted() {
    let table = law("6*sin(x)*cos(y)", 300, (-3.0, 3.0), 0.5);
    for member in search(&table, &options(&table, 30_000)).front {
        let expr = parse(&member.text).unwrap();
        assert_eq!(expr.map_constants(|value| slopewise::formula::significant(value, 8)), expr);
    }
}
