//! What holds for every result.

use super::*;
use slopewise::formula::{Node, Op};
use slopewise::search::{Ending, held_out};
use std::cell::RefCell;

#[test]
fn any_crew_finds_the_same_and_a_timed_run_can_be_replayed() {
    for table in [example("iris"), law("a*sin(b) + 1/c", 200, (1.0, 4.0), 0.01)] {
        let timed = SearchOptions { seconds: Some(0.15), evaluations: None, ..options(&table, 1) };
        let first = try_search(&table, &timed, 2).unwrap();
        assert_eq!(first.ended, Some(Ending::Seconds));
        for workers in [1, 5] {
            let replay = try_search(&table, &options(&table, first.evaluations), workers).unwrap();
            assert_eq!(Findings { ended: first.ended, ..replay }, first);
        }
    }
}

#[test]
fn members_are_undominated_and_obey_the_operators_and_the_size() {
    let sets = ["+ - *", "+ *", "- /", "+ -", "* sin", "+ * cos abs", "+ - * / pow tanh min max", "exp"];
    for table in [example("haberman"), example("auto-mpg")] {
        for operators in sets.map(words) {
            let limited =
                SearchOptions { operators: operators.clone(), max_size: 15, ..options(&table, 6000) };
            let front = search(&table, &limited).front;
            assert!(front.is_sorted_by(|a, b| a.size < b.size && a.train_score < b.train_score), "{front:?}");
            for Member { text, size, .. } in &front {
                let expr = parse(text).unwrap();
                let name = |op: &Op| match op {
                    Op::Neg => "-",
                    Op::Square => "pow",
                    op => op.name(),
                };
                let allowed =
                    |node: &Node| !matches!(node, Node::Apply(op) if !operators.contains(&name(op).into()));
                assert!(expr.size() == *size && *size <= 15 && expr.nodes().iter().all(allowed), "{text}");
            }
        }
    }
}

#[test]
fn a_costly_operator_counts_toward_the_limit() {
    let table = law("sin(x)", 100, (0.0, 6.0), 0.0);
    let costly = |max_size| {
        let costs = [("sin".into(), 9), ("cos".into(), 9)].into();
        search(&table, &SearchOptions { costs, max_size, ..options(&table, 5000) })
    };
    let best = suggested(&costly(10)).clone();
    assert_eq!((best.text.as_str(), best.size, best.cost), ("sin(x)", 2, 10));
    assert!(costly(9).front.iter().all(|member| !member.text.contains("sin")));
}

#[test]
fn scores_are_those_of_the_printed_text() {
    let table = example("haberman");
    let findings = search(&table, &options(&table, 10_000));
    let (target, positive) = (table.columns().last().unwrap(), findings.positive.unwrap());
    let is_positive =
        parse(&format!("[{} = \"{positive}\"]", target.name)).unwrap().evaluate(&table).unwrap();
    let held = held_out(target, 0.25);
    for member in findings.front {
        let values = parse(&member.text).unwrap().evaluate(&table).unwrap();
        let test: Vec<_> = (0..table.rows()).filter(|&row| held[row]).collect();
        let right = test
            .iter()
            .filter(|&&row| !values[row].is_nan() && (values[row] > 0.0) == (is_positive[row] == 1.0));
        assert_eq!(member.test_score, Some(right.count() as f64 / test.len() as f64));
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            test.iter().partition(|&&row| is_positive[row] == 1.0);
        let wins = |&a: &usize| {
            negatives
                .iter()
                .map(|&b| f64::from(values[a] > values[b]) + f64::from(values[a] >= values[b]))
                .sum::<f64>()
        };
        let auc = positives.iter().map(wins).sum::<f64>() / (2 * positives.len() * negatives.len()) as f64;
        let details = member.test.unwrap();
        assert!(details.undefined > 0 || (details.auc.unwrap() - auc).abs() < 1e-12);
    }
}

#[test]
fn the_holdout_is_stratified() {
    let target =
        Column::category("c", (0..400).map(|row| Some(if row % 20 == 0 { "rare" } else { "common" })));
    let held = held_out(&target, 0.25);
    assert_eq!(held.iter().filter(|&&held| held).count(), 100);
    assert_eq!(held.iter().step_by(20).filter(|&&held| held).count(), 5);
    assert!(!held_out(&target, 0.0).contains(&true));
}

#[test]
fn held_out_rows_have_no_say() {
    let table = example("auto-mpg");
    let mut columns = table.columns().to_vec();
    let held = held_out(columns.last().unwrap(), 0.25);
    for column in columns.iter_mut().rev().skip(1) {
        let Some(values) = column.numbers() else { continue };
        let spoiled = values.iter().zip(&held).map(|(&value, &held)| if held { -1e9 * value } else { value });
        *column = Column::number(column.name.clone(), spoiled.collect());
    }
    let learned = |table: &Table| {
        let findings = search(table, &options(table, 10_000));
        (findings.suggested, findings.front.into_iter().map(|member| member.text).collect::<Vec<_>>())
    };
    assert_eq!(learned(&table), learned(&Table::new(columns).unwrap()));
}

#[test]
fn missing_values_are_counted_and_a_sparse_column_is_left_out() {
    let mut columns = law("2*x", 200, (1.0, 9.0), 0.0).columns().to_vec();
    let gappy = |keep: fn(u32) -> bool| {
        (0..200).map(|row| if keep(row) { f64::from(row % 7) } else { f64::NAN }).collect()
    };
    columns.insert(0, Column::number("sparse", gappy(|row| row < 30)));
    columns.insert(0, Column::number("thin", gappy(|row| row < 120)));
    columns.insert(0, Column::number("holed", gappy(|row| row >= 4)));
    let table = Table::new(columns).unwrap();
    let findings = search(&table, &options(&table, 2000));
    assert_eq!((findings.inputs, findings.rows.missing_input), (words("holed x"), 4));
    assert!(
        ["sparse", "thin", "4 of 200"].iter().all(|part| findings.notes.concat().contains(part)),
        "{:?}",
        findings.notes
    );

    let named = search(&table, &SearchOptions { inputs: Some(words("x sparse")), ..options(&table, 2000) });
    assert_eq!(named.rows.missing_input, 170);
}

#[test]
fn partial_results_are_complete_and_an_exact_law_ends_an_open_run() {
    let table = law("a*b", 100, (1.0, 4.0), 0.0);
    let open = SearchOptions { evaluations: None, ..options(&table, 1) };
    let (shown, last) = crew::run(1, async |crew| {
        let shown = RefCell::new(Vec::new());
        let last =
            find_formulas(&table, &open, crew, &|partial| shown.borrow_mut().push(partial.clone())).await;
        (shown.into_inner(), last.unwrap())
    });
    assert!(
        !shown.is_empty()
            && shown.iter().all(|partial| partial.ended.is_none() && suggested(partial).test.is_some())
    );
    // A slow machine may run out of time first.
    assert!(last.ended == Some(Ending::Exact) || last.evaluations < 110_000);
}

#[test]
fn awkward_tables_give_a_front() {
    let number = |name: &str, values: &[f64]| Column::number(name, values.to_vec());
    let long = |value: fn(f64) -> f64| (0..60).map(|row| value(row.into())).collect::<Vec<_>>();
    let cases = [
        [number("x", &[1.0, 2.0, 3.0]), number("f", &[1.0, 0.0, 4.0])],
        [number("x", &long(|row| 1e300 * (row - 30.0))), number("f", &long(|row| 1e-300 * row))],
        [number("x", &long(|row| 1.7e9 + row % 50.0)), number("f", &long(|row| f64::from(row == 7.0)))],
        [number("x", &long(|row| libm::pow(10.0, row - 30.0))), number("f", &long(|row| 1e200 * row))],
        [
            number("x", &long(|row| row % 2.0)),
            Column::category("f", (0..60).map(|row| Some(if row == 0 { "a" } else { "b" }))),
        ],
    ];
    for columns in cases {
        let table = Table::new(columns.into()).unwrap();
        for max_size in [1, 64] {
            let findings = search(&table, &SearchOptions { holdout: 0.0, max_size, ..options(&table, 8000) });
            let score = suggested(&findings).train_score;
            assert!(score.is_finite() && score > findings.baseline.train_score - 0.02, "{findings:?}");
        }
    }
}
