//! Tables with a few rows that are far from the rest.

use super::*;

/// The table with `change` made to the target of each row.
fn changed(table: Table, change: impl Fn(usize, f64) -> f64) -> Table {
    let target = table.column("f").unwrap().numbers().unwrap().iter().enumerate();
    let target = target.map(|(row, &value)| change(row, value)).collect();
    table.with_column(Column::number("f", target)).unwrap()
}

fn on_all_rows(table: &Table) -> SearchOptions {
    SearchOptions { holdout: 0.0, ..options(table, 60_000) }
}

#[test]
fn slips_are_named_and_leave_the_law_as_it_is() {
    let slips: [fn(f64) -> f64; 3] = [|value| 10.0 * value, |_| -999.0, |_| 0.0];
    for slip in slips {
        let table = law("a*b/(a + b) + 2", 60, (1.0, 5.0), 0.01);
        let table = changed(table, |row, value| if row % 25 == 7 { slip(value) } else { value });
        let findings = search(&table, &on_all_rows(&table));
        assert!(findings.notes.concat().contains("Rows 8, 33 and 58 are so far"), "{:?}", findings.notes);
        let clean = law("a*b/(a + b) + 2", 60, (1.0, 5.0), 0.0);
        let values = parse(&suggested(&findings).text).unwrap().evaluate(&clean).unwrap();
        let truths = clean.column("f").unwrap().numbers().unwrap();
        assert!(values.iter().zip(truths).all(|(value, truth)| (value - truth).abs() < 0.01));
        assert_eq!(try_search(&table, &on_all_rows(&table), 3).unwrap(), findings);
    }
}

#[test]
fn a_slip_among_exact_rows_gets_no_spike() {
    for slip in 0..6 {
        let table = law("3*x + 20", 30, (0.0, 40.0), 0.0);
        let table = changed(table, |row, value| if row == slip { 10.0 * value } else { value });
        assert_eq!(suggested(&search(&table, &on_all_rows(&table))).text, "3*x + 20");
    }
}

#[test]
fn a_slip_that_is_held_out_is_named_too() {
    let table = law("a*b", 40, (1.0, 5.0), 0.1);
    let mut outcomes = [0, 0];
    for slip in 0..12 {
        let table = changed(table.clone(), |row, value| if row == slip { 10.0 * value } else { value });
        let notes = search(&table, &options(&table, 15_000)).notes.concat();
        let is_held_out = notes.contains(&format!("Row {}, which is held out", slip + 1));
        assert!(is_held_out != notes.contains(&format!("Row {} is so far", slip + 1)), "{slip}: {notes}");
        outcomes[usize::from(is_held_out)] += 1;
    }
    assert!(!outcomes.contains(&0));
}

#[test]
fn a_narrow_peak_and_a_long_tail_are_no_slips() {
    let peak = law("x + 30*exp(-60*(x - 4)^2)", 300, (0.0, 9.0), 0.2);
    let steep = law("a/(b - c)^2", 200, (1.0, 5.0), 0.0);
    let skewed = changed(law("0*x", 400, (0.0, 1.0), 1.0), |_, value| (1.0 - value.abs()).powf(-0.4));
    for (table, least_score) in [(peak, 0.99), (steep, 0.99), (skewed, -0.01)] {
        let findings = search(&table, &on_all_rows(&table));
        assert!(!findings.notes.concat().contains("so far"), "{:?}", findings.notes);
        assert!(suggested(&findings).train_score > least_score, "{}", suggested(&findings).text);
    }
}
