//! Scores the formulas of three or more classes as one classifier.

use super::fitting::{Effort, Fitter, Sample};
use super::rows::{Goal, Rows};
use super::tree::{Tree, loose};
use super::{Baseline, ClassFront, Combination};
use crate::crew::Crew;
use crate::formula::parse;

/// How many rows a formula's weight is fitted to.
const WEIGHT_ROWS: usize = 2048;

/// `fronts` has one front for each goal.
pub async fn combine(rows: &Rows<'_>, fronts: &[ClassFront], crew: Crew<'_>) -> Combination {
    let mut leading = vec![(f64::NEG_INFINITY, None); rows.table.rows()];
    let mut truths = vec![None; rows.table.rows()];
    let (mut classes, mut weights) = (Vec::new(), Vec::new());
    for (class, (goal, front)) in rows.goals.iter().zip(fronts).enumerate() {
        let expr = parse(&front.front[front.suggested].text).expect("printed formulas parse");
        let values = rows.evaluate(&expr, crew).await;
        let weight = log_odds_per_unit(rows, goal, &values);
        for (leader, value) in leading.iter_mut().zip(values) {
            if weight * value > leader.0 || (leader.1.is_none() && !value.is_nan()) {
                *leader = (weight * value, Some(class as u8));
            }
        }
        for &row in rows.train.iter().chain(&rows.test).filter(|&&row| rows.value(goal, row) > 0.0) {
            truths[row as usize] = Some(class as u8);
        }
        weights.push(weight);
        if let Goal::Class { positive, .. } = goal {
            classes.push(positive.clone());
        }
    }
    let count = classes.len();
    let tally = |part: &[u32], answer: &dyn Fn(usize) -> Option<u8>| {
        // The last total is that of classes with no training row, which can't be got right.
        let (mut confusion, mut totals) = (vec![vec![0; count]; count], vec![0; count + 1]);
        for row in part.iter().map(|&row| row as usize) {
            totals[truths[row].map_or(count, usize::from)] += 1;
            if let (Some(truth), Some(given)) = (truths[row], answer(row)) {
                confusion[usize::from(truth)][usize::from(given)] += 1;
            }
        }
        let right = |class: usize| confusion.get(class).map_or(0, |given: &Vec<usize>| given[class]);
        (rows.accuracy((0..=count).map(|class| (right(class), totals[class]))), confusion)
    };
    let both = |answer| {
        (tally(&rows.train, answer), (!rows.test.is_empty()).then(|| tally(&rows.test, answer)).unzip())
    };
    let combined = |row: usize| leading[row].1;
    let ((train_score, train_confusion), (test_score, test_confusion)) = both(&combined);
    let commonest = (0..count).max_by_key(|&class| train_confusion[class].iter().sum::<usize>());
    let constant = |_| commonest.map(|class| class as u8);
    let ((train_baseline, _), (test_baseline, _)) = both(&constant);
    let baseline = Baseline { train_score: train_baseline, test_score: test_baseline };
    Combination { classes, weights, train_score, test_score, baseline, train_confusion, test_confusion }
}

fn log_odds_per_unit(rows: &Rows, goal: &Goal, values: &[f64]) -> f64 {
    let spaced = rows.train.iter().step_by(rows.train.len().div_ceil(WEIGHT_ROWS));
    let chosen: Vec<_> = spaced.filter(|&&row| values[row as usize].is_finite()).collect();
    let size = chosen.iter().map(|&&row| values[row as usize].abs()).sum::<f64>() / chosen.len() as f64;
    if !size.is_normal() {
        return 1.0;
    }
    let features = Sample::columns(1, chosen.len(), |_, row| (values[*chosen[row] as usize] / size) as f32);
    let target = chosen.iter().map(|&&row| rows.value(goal, row) as f32).collect();
    let sample = Sample::new(features, target, vec![1.0; chosen.len()], true);
    let (mut fitter, mut tree) = (Fitter::default(), Tree::input(0).affine(loose(1.0), 0.0));
    fitter.load(&tree, &sample);
    fitter.fit(&mut tree, &sample, Effort::THOROUGH);
    tree.parts[0].1.max(1e-3) / size
}
