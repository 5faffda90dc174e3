//! Scores formulas on every row, in double precision.

use super::outliers::WILD;
use super::rows::{Goal, Rows};
use super::{Confusion, Details, Member, Metric, Residuals};
use crate::crew::Crew;
use crate::formula::{Expr, parse};
use crate::table::order::number_key;

/// Rounding in an exact formula's constants leaves R² a hair below 1.
pub const EXACT_SCORE: f64 = 1.0 - 1e-10;
/// A test score above this needs no explaining.
const SOUND_SCORE: f64 = 0.9;

impl Rows<'_> {
    /// The formula's value on each of the table's rows. Its columns must have been checked.
    pub(super) async fn evaluate(&self, expr: &Expr, crew: Crew<'_>) -> Vec<f64> {
        expr.evaluate_in_steps(self.table, crew).await.expect("its columns were checked")
    }

    pub(super) async fn member(&self, goal: &Goal, expr: &Expr, cost: usize, crew: Crew<'_>) -> Member {
        let values = self.evaluate(expr, crew).await;
        let (train_score, train) = self.score(goal, &values, &self.train, crew).await;
        let mut member = Member {
            text: expr.to_string(),
            size: expr.size(),
            cost,
            train_score,
            train,
            ..Member::default()
        };
        if !self.test.is_empty() {
            let (score, details) = self.score(goal, &values, &self.test, crew).await;
            (member.test_score, member.test) = (Some(score), Some(details));
        }
        member
    }

    /// Scores values, one for each of the table's rows, on some of those rows.
    pub async fn score(&self, goal: &Goal, values: &[f64], rows: &[u32], crew: Crew<'_>) -> (f64, Details) {
        let pairs = rows.iter().map(|&row| (self.value(goal, row), values[row as usize]));
        if *goal == Goal::Number {
            return fit_of_numbers(pairs);
        }
        // Counts by true class and then by rightness, and each true class's values as keys that sort.
        let (mut counts, mut keys) = ([[0; 2]; 2], [Vec::new(), Vec::new()]);
        let mut undefined = 0;
        for (target, value) in pairs {
            let class = usize::from(target > 0.0);
            counts[class][usize::from(!value.is_nan() && (value > 0.0) == (target > 0.0))] += 1;
            undefined += usize::from(value.is_nan());
            keys[class].push(number_key(if value.is_nan() { -target * f64::INFINITY } else { value }));
        }
        for keys in &mut keys {
            crew.breathe().await;
            keys.sort_unstable();
        }
        let [[false_positives, true_negatives], [false_negatives, true_positives]] = counts;
        let confusion = Some(Confusion { true_positives, false_positives, false_negatives, true_negatives });
        let score = self.accuracy(counts.map(|[wrong, right]| (right, wrong + right)).into_iter());
        (
            score,
            Details { rows: rows.len(), undefined, confusion, auc: auc(&keys[0], &keys[1]), residuals: None },
        )
    }

    /// Names the held-out row that spoils a numeric formula's test score, if one does.
    pub(super) async fn note_on_worst_test_row(&self, member: &Member, crew: Crew<'_>) -> Option<String> {
        let (test, score) = member.test.as_ref().zip(member.test_score)?;
        let (Residuals { largest_absolute: worst, mean_absolute, root_mean_square, .. }, rows) =
            (test.residuals?, test.rows as f64);
        let others = (mean_absolute * rows - worst) / (rows - 1.0);
        let stands_out = worst > WILD * others && (worst / root_mean_square).powi(2) > rows / 2.0;
        if !stands_out || test.undefined > 0 || score > SOUND_SCORE {
            return None;
        }
        let values = self.evaluate(&parse(&member.text).expect("printed formulas parse"), crew).await;
        let miss = |row: u32| (self.value(&Goal::Number, row) - values[row as usize]).abs();
        let row = self.test.iter().copied().max_by(|&a, &b| miss(a).total_cmp(&miss(b)))? + 1;
        Some(format!(
            "Row {row}, which is held out, makes most of the suggested formula's test error. Check it for a typing error."
        ))
    }

    /// By the chosen metric, given how many rows of each class are right, and of how many.
    pub(super) fn accuracy(&self, classes: impl Iterator<Item = (usize, usize)>) -> f64 {
        let (mut right, mut all) = (0.0, 0.0);
        for (hits, rows) in classes.filter(|&(_, rows)| rows > 0) {
            let weight = if self.metric == Metric::BalancedAccuracy { rows as f64 } else { 1.0 };
            (right, all) = (right + hits as f64 / weight, all + rows as f64 / weight);
        }
        right / all
    }

    pub(super) async fn constant(&self, goal: &Goal, crew: Crew<'_>) -> Member {
        self.member(goal, &Expr::constant(self.mean(goal)), 1, crew).await
    }
}

/// R², which is −∞ if a value isn't finite, from pairs of target and value.
fn fit_of_numbers(pairs: impl ExactSizeIterator<Item = (f64, f64)> + Clone) -> (f64, Details) {
    let rows = pairs.len();
    let mean = pairs.clone().map(|(target, _)| target).sum::<f64>() / rows as f64;
    // Squares are taken in units of the largest target, so that they neither overflow nor vanish.
    let unit =
        pairs.clone().fold(0.0, |most, (target, _)| if target.abs() > most { target.abs() } else { most });
    let unit = if unit > 1e-300 { unit } else { 1.0 };
    let square = |value: f64| (value * (1.0 / unit)) * (value * (1.0 / unit));
    let (mut spread, mut undefined) = (0.0, 0);
    let (mut sum, mut squares, mut absolutes, mut largest_absolute) = (0.0, 0.0, 0.0, 0.0_f64);
    for (target, value) in pairs {
        spread += square(target - mean);
        if value.is_finite() {
            let residual = target - value;
            (sum, squares, absolutes) =
                (sum + residual, squares + square(residual), absolutes + residual.abs());
            largest_absolute = largest_absolute.max(residual.abs());
        } else {
            undefined += 1;
        }
    }
    let count = (rows - undefined) as f64;
    let residuals = (undefined < rows).then(|| Residuals {
        mean: sum / count,
        root_mean_square: unit * (squares / count).sqrt(),
        mean_absolute: absolutes / count,
        largest_absolute,
    });
    let score = match () {
        () if undefined > 0 => f64::NEG_INFINITY,
        () if spread > 0.0 => 1.0 - squares / spread,
        // Rows with one value have no variance to explain.
        () => f64::from(squares == 0.0),
    };
    (score, Details { rows, undefined, residuals, ..Details::default() })
}

/// The share of pairs in which the positive row has the higher value, with ties as halves.
fn auc(negatives: &[u64], positives: &[u64]) -> Option<f64> {
    let (mut below, mut not_above, mut halves) = (0, 0, 0);
    for positive in positives {
        below += negatives[below..].iter().take_while(|&negative| negative < positive).count();
        not_above += negatives[not_above..].iter().take_while(|&negative| negative <= positive).count();
        halves += (below + not_above) as u64;
    }
    let pairs = negatives.len() as f64 * positives.len() as f64;
    (pairs > 0.0).then(|| halves as f64 / 2.0 / pairs)
}
