//! Trees, rule lists, the added columns and explanations.

use crate::jobs::*;
use slopewise::crew;
use slopewise::directions::{self, DirectionOptions, ExplainOptions, Rule};
use slopewise::slopes::{Method, Sign};
use slopewise::table::{Column, Table};
use slopewise::tree::{self, Node, TreeOptions};

fn matches(rules: &[Rule], table: &Table) -> Vec<Option<usize>> {
    let rules: Vec<_> = rules.iter().map(|rule| rule.when.clone()).collect();
    crew::run(1, async |crew| tree::first_matches(crew, &rules, table).await).unwrap()
}

/// The slope along x0 is x1 for apples and pears, and −1 for the other fruit. Some cells are missing.
fn orchard(seed: u64) -> (Table, Vec<Sign>) {
    let mut dice = Dice::new(seed);
    let mut points = dice.points(1200, 2, 1.0);
    let fruit = [Some("apple"), Some("fig"), Some("pear"), Some("plum"), None];
    let slopes: Vec<_> = (0..points.len())
        .map(|row| if [0, 2].contains(&(row % 5)) { points[row][1] } else { -1.0 })
        .collect();
    let target = Column::number("f", points.iter().zip(&slopes).map(|(x, slope)| slope * x[0]).collect());
    points.iter_mut().step_by(97).for_each(|x| x[1] = f64::NAN);
    let kind = Column::category("fruit", (0..points.len()).map(|row| fruit[row % 5]));
    let table = Table::new([inputs_of(&points), vec![kind, target]].concat()).unwrap();
    (table, slopes.into_iter().map(Sign::of).collect())
}

#[test]
fn every_rule_counts_the_rows_that_meet_it() {
    let (table, _) = orchard(1);
    for method in Method::ALL {
        let found = try_find(&table, &DirectionOptions { method, ..options_for(&table) }).unwrap();
        for input in &found.inputs {
            let tree = &input.model.as_ref().unwrap().tree;
            for (row, leaf) in matches(rules(input), &table).into_iter().enumerate() {
                let end = tree.path(&table, row).unwrap().pop().unwrap();
                assert_eq!(tree.nodes[end], Node::Leaf(leaf.unwrap()));
            }
            for list in [rules(input), &input.rule_list] {
                let matches = matches(list, &table);
                assert!(matches.iter().all(Option::is_some));
                for (index, rule) in list.iter().enumerate() {
                    let rows: Vec<_> = (0..table.rows()).filter(|&row| matches[row] == Some(index)).collect();
                    let agreeing = rows.iter().filter(|&&row| input.marks[row].sign() == rule.sign()).count();
                    assert_eq!((rule.rows, rule.purity), (rows.len(), agreeing as f64 / rows.len() as f64));
                }
            }
        }
    }
}

#[test]
fn trees_and_rule_lists_predict_new_rows() {
    let found = find(&orchard(1).0);
    let (new_rows, truth) = orchard(2);
    let input = &found.inputs[0];
    assert_eq!(rules(input).len(), 3, "{:#?}", rules(input));
    assert!(input.rule_list.len() <= 3 && input.rule_list.last().unwrap().text.starts_with("Otherwise, f "));
    for list in [rules(input), &input.rule_list, &found.joint.as_ref().unwrap().rules] {
        let predicted = matches(list, &new_rows).into_iter().map(|rule| rule.map(|rule| list[rule].sign()));
        let right = predicted.zip(&truth).filter(|(predicted, truth)| *predicted == Some(**truth)).count();
        assert!(right > 1180, "{right}: {list:#?}");
    }
}

#[test]
fn the_joint_tree_of_a_saddle_has_its_four_quadrants() {
    let found = find(&table_of(&Dice::new(1).points(1000, 2, 10.0), |x| x[0] * x[0] - x[1] * x[1]));
    let mut notations: Vec<_> = found.joint.unwrap().rules.into_iter().map(|rule| rule.notation).collect();
    notations.sort();
    assert_eq!(notations, ["Q(+x0, +x1)", "Q(+x0, −x1)", "Q(−x0, +x1)", "Q(−x0, −x1)"]);
}

#[test]
fn a_checkerboard_of_signs_gets_its_four_leaves() {
    let table = table_of(&Dice::new(1).points(1000, 3, 1.0), |x| x[0] * x[1] * x[2]);
    for input in &find(&table).inputs {
        assert_eq!(leaf_signs(input), "+--+");
        assert!(rules(input).iter().all(|rule| rule.purity > 0.95));
    }
    let tree = TreeOptions { max_depth: 1, ..TreeOptions::default() };
    let shallow = try_find(&table, &DirectionOptions { tree, ..options_for(&table) }).unwrap();
    assert_eq!(shallow.inputs[0].overall(), None);
}

#[test]
fn an_interval_reads_as_one_condition() {
    let points: Vec<_> = (-30..30).map(|step| vec![(f64::from(step) + 0.5) / 10.0]).collect();
    let found = find(&table_of(&points, |x| x[0].powi(3) - 3.0 * x[0]));
    let texts: Vec<_> = rules(&found.inputs[0]).iter().map(|rule| rule.text.as_str()).collect();
    assert_eq!(
        texts,
        [
            "Where x0 ≤ −1, f rises with x0.",
            "Where −1 < x0 ≤ 1, f falls with x0.",
            "Where x0 > 1, f rises with x0."
        ]
    );
    assert_eq!(found.inputs[0].summary, "f rises with x0 in 67% of the rows, and falls in 33%.");
}

#[test]
fn a_threshold_among_dates_reads_as_a_date() {
    let points: Vec<_> = (46_000..46_200).map(|day| vec![f64::from(day)]).collect();
    let table = table_of(&points, |x| (x[0] - 46_095.5).powi(2));
    let found =
        try_find(&table, &DirectionOptions { dates: vec!["x0".into()], ..options_for(&table) }).unwrap();
    assert_eq!(rules(&found.inputs[0])[0].text, "Where x0 ≤ 2026-03-14, f falls with x0.");
}

#[test]
fn slopes_and_signs_can_be_added_twice_over() {
    let table = table_of(&Dice::new(1).points(50, 1, 1.0), |x| -2.0 * x[0]);
    let found = find(&table);
    let added = found.added_to(&found.added_to(&table).unwrap()).unwrap();
    let names: Vec<_> = added.columns().iter().map(|column| column.name.as_str()).collect();
    assert_eq!(names, ["x0", "f", "slope by x0", "sign by x0", "slope by x0′", "sign by x0′"]);
    assert!(added.columns()[2].numbers().unwrap().iter().all(|slope| (slope + 2.0).abs() < 1e-9));
    assert_eq!(added.columns()[3], Column::category("sign by x0", [Some("falls"); 50]));
}

#[test]
fn an_explanation_gives_the_jobs_own_slope_and_rows_that_follow_it() {
    let points = Dice::new(1).points(800, 2, 2.0);
    let functions: [fn(&[f64]) -> f64; 2] = [|x| x[0] * x[0] + 5.0 * x[1], |x| x[1].atan2(x[0] - 0.3)];
    for f in functions {
        let table = table_of(&points, f);
        let found = find(&table);
        for row in [0, 1, 2] {
            let options = ExplainOptions { directions: options_for(&table), input: "x0".into(), row };
            let fit =
                crew::run(1, async |crew| directions::explain(crew, &table, &options).await).unwrap().fit;
            assert_eq!(
                (fit.slope, fit.mark),
                (Some(found.inputs[0].slopes[row]), found.inputs[0].marks[row])
            );
            assert!(fit.members.len() >= 10 && !fit.curve.is_empty());
            for member in fit.members.iter().filter(|member| member.weight > 0.3) {
                let held_fixed = f(&[points[member.row][0], points[row][1]]) - f(&points[row]);
                assert!((member.rise - held_fixed).abs() < 0.05, "{member:?} against {held_fixed}");
            }
        }
    }
}
