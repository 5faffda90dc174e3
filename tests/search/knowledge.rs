//! Knowledge binds and guides the search.

use super::*;
use slopewise::sample::Sampling;
use slopewise::search::{Direction, Knowledge};
use slopewise::table::order::quantile;

fn knowing(table: &Table, evaluations: u64, knowledge: Knowledge) -> Findings {
    search(table, &SearchOptions { knowledge, ..options(table, evaluations) })
}

#[test]
fn every_member_follows_a_direction_over_its_whole_range() {
    let table = law("x + sin(3*x) + 0*y", 150, (0.0, 4.0), 0.1);
    let directions = [("x".into(), Direction::Rises), ("y".into(), Direction::Steady)].into();
    let ranges = [("x".into(), (Some(-5.0), Some(20.0)))].into();
    let findings = knowing(&table, 30_000, Knowledge { directions, ranges, ..Knowledge::default() });
    let grid =
        Table::new(vec![Column::number("x", (-500..=2000).map(|x| f64::from(x) / 100.0).collect())]).unwrap();
    assert!(suggested(&findings).train_score > 0.5);
    for member in findings.front {
        let values = parse(&member.text).unwrap().evaluate(&grid).unwrap();
        assert!(values.is_sorted_by(|a, b| a.is_finite() && *a <= b + 1e-12), "{}", member.text);
    }
}

#[test]
fn a_starting_formula_is_never_lost_to_a_worse_one() {
    let table = example("haberman");
    let knowledge = Knowledge { formulas: vec!["age - 71/nodes - 41.35".into()], ..Knowledge::default() };
    let brief =
        SearchOptions { knowledge, holdout: 0.0, positive: Some("died".into()), ..options(&table, 100) };
    let front = search(&table, &brief).front;
    assert!(front.iter().any(|member| member.size <= 7 && member.train_score >= 239.0 / 306.0));
}

#[test]
fn a_known_term_shortens_the_search() {
    let table = law("a*sin(1.7*x*y + x)/b", 200, (1.0, 3.0), 0.0);
    let needed = |terms: Vec<String>| {
        let knowledge = Knowledge { terms, ..Knowledge::default() };
        search(&table, &SearchOptions { knowledge, stop_at: Some(1.0), ..options(&table, 200_000) })
            .evaluations
    };
    assert!(2 * needed(vec!["sin(1.7*x*y + x)".into()]) < needed(Vec::new()));
}

#[test]
fn knowledge_that_cannot_hold_is_reported() {
    let table = law("x + y", 50, (1.0, 4.0), 0.0);
    let knowledge = Knowledge {
        directions: [("x".into(), Direction::Rises), ("y".into(), Direction::Steady)].into(),
        ranges: [("x".into(), (Some(2.0), None))].into(),
        formulas: vec!["-x".into(), "x + y".into()],
        ..Knowledge::default()
    };
    let notes = knowing(&table, 500, knowledge).notes.join("\n");
    for expected in
        ["known range of \"x\"", "known direction of \"x\"", "\"y\", which is known to have no effect"]
    {
        assert!(notes.contains(expected), "{notes}");
    }
}

#[test]
fn ranges_beyond_the_data_favor_formulas_that_stay_right_there() {
    let directions = [("a".into(), Direction::Rises), ("t".into(), Direction::Falls)].into();
    let ranges = ["a", "t"].map(|name| (name.into(), (Some(0.0), Some(6.0)))).into();
    let known = Knowledge { directions, ranges, ..Knowledge::default() };
    let error = |function: &str, seed, knowledge: &Knowledge| {
        let sample = |rows, high, noise| {
            let ranges = ["a", "t"].map(|name| (name.into(), [0.0, high])).into();
            let sampling =
                Sampling { function: function.into(), ranges, rows, noise, seed, ..Sampling::default() };
            crew::run(1, async |crew| sampling.sample(crew).await.unwrap())
        };
        let (near, far) = (sample(40, 2.4, 0.3), sample(300, 6.0, 0.0));
        let text = suggested(&knowing(&near, 10_000, knowledge.clone())).text.clone();
        let values = parse(&format!("abs(f - ({text}))")).unwrap().evaluate(&far).unwrap();
        values.iter().sum::<f64>()
    };
    let laws = ["2.6*a*exp(-0.5*t)", "2.6*a/(t + 1.5)", "a^2/(1 + 0.4*t^2)"];
    let [free, bound] = [Knowledge::default(), known].map(|knowledge| {
        let errors: Vec<_> = (1..=7).flat_map(|seed| laws.map(|law| error(law, seed, &knowledge))).collect();
        quantile(&errors, 0.5)
    });
    assert!(bound < 0.7 * free, "{bound} against {free}");
}

#[test]
fn directions_are_written_as_signs_and_must_be_known() {
    let read = |sign: &str| serde_json::from_str::<Direction>(&format!("\"{sign}\""));
    for (sign, direction) in [("+", Direction::Rises), ("-", Direction::Falls), ("0", Direction::Steady)] {
        assert_eq!(read(sign).unwrap(), direction);
        assert_eq!(serde_json::to_value(direction).unwrap(), sign);
    }
    assert!(read("?").unwrap_err().to_string().contains("leave that input out"));
}
