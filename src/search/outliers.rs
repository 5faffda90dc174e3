//! Sets aside the few rows that a slip of the pen has put far from all the rest.
//!
//! Under squared error one misplaced decimal point outweighs a whole table, and the best formula is then a crude one
//! with a spike at that row. A row is judged anew at each review, so it comes back once a formula explains it.

use super::fitting::{Fitter, Sample, lanes::Spread};
use super::front::Front;
use super::problem::Problem;
use crate::table::order::{quantile, sorted_by};
use crate::table::wording::listed;

/// A row is wild if it misses by this many typical errors, and suspect if by the second.
pub const WILD: f64 = 8.0;
const SUSPECT: f64 = 3.5;
/// It must also miss by this share of its value and of the target's spread. Less is a formula's own shortfall.
const LEAST_MISS: f64 = 0.25;
/// The wild rows must be at most the first share of the rows, and have at least the second of the squared error.
const MOST_ROWS: f64 = 0.1;
const LEAST_HARM: f64 = 0.6;
/// The other rows follow a law if their errors are below this share of their spread.
const LAWFUL: f64 = 0.2;
/// A row is like a wild one if it has this share of its error.
const ALIKE: f64 = 0.25;
/// With more features than this, the nearest rows are hardly nearer than any.
const MOST_FEATURES: usize = 16;
/// A little way, as a share of each feature's range.
const NUDGE: f32 = 0.005;
const ROWS_NAMED: usize = 8;

/// The rows that were sampled, of which the problem's sample lacks some.
pub struct SetAside {
    whole: Sample,
    /// Positions in the whole.
    rows: Vec<usize>,
}

/// How readily rows are set aside.
#[derive(Clone, Copy, PartialEq)]
pub enum Scrutiny {
    /// As `Early`, but formulas are read a little way off each row, where a spike made for it is gone.
    Askance,
    /// Formulas are still crude and their errors have long tails anyway, so a row needn't stand apart.
    Early,
    Settled,
}

impl Problem<'_> {
    /// Gives the problem its sample without the wild rows, and returns whether that changed it.
    pub fn set_aside(&mut self, front: &Front, fitter: &mut Fitter, scrutiny: Scrutiny) -> bool {
        let whole = self.set_aside.as_ref().map_or(&self.sample, |aside| &aside.whole);
        if whole.classes {
            return false;
        }
        let nudged = (scrutiny == Scrutiny::Askance).then(|| nudged(whole));
        let fits = front.entries().iter().map(|entry| {
            fitter.load(&entry.tree, nudged.as_ref().unwrap_or(whole));
            let fit = Fit::new(whole, fitter.program.result());
            (whole.count as f64 * libm::log(fit.scatter) + 2.0 * self.price() * entry.cost as f64, fit)
        });
        let Some((_, fit)) = fits.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        let rows = fit.outliers(whole, scrutiny != Scrutiny::Settled);
        if rows == self.set_aside.as_ref().map_or(&[][..], |aside| &aside.rows) {
            return false;
        }
        let whole = whole.weighted(vec![1.0; whole.count]);
        let kept: Vec<_> = (0..whole.count).filter(|row| rows.binary_search(row).is_err()).collect();
        (self.sample, self.is_relative) = (whole.take(&kept), false);
        self.probes = self.rules.prior.probes(&self.sample);
        self.set_aside = (!rows.is_empty()).then_some(SetAside { whole, rows });
        true
    }

    /// Names the rows that are set aside, but for those that the front has come to explain since.
    pub fn note_on_outliers(
        &self,
        front: &Front,
        fitter: &mut Fitter,
        training_rows: usize,
    ) -> Option<String> {
        let (SetAside { whole, rows }, best) = self.set_aside.as_ref().zip(front.best(self.price()))?;
        fitter.load(&best.tree, whole);
        let is_explained = |row: usize| {
            f64::from((fitter.program.result()[row] / whole.target[row] - 1.0).abs()) < LEAST_MISS / 2.0
        };
        let numbers = rows.iter().filter(|&&row| !is_explained(row)).map(|&row| self.table_rows[row] + 1);
        let numbers = sorted_by(numbers.collect(), |&number| number.into());
        let mut names: Vec<_> = numbers.iter().take(ROWS_NAMED).map(u32::to_string).collect();
        if numbers.len() > ROWS_NAMED || whole.count < training_rows {
            names.push("others".into());
        }
        let (noun, verb) = if names.len() == 1 { ("Row", "is") } else { ("Rows", "are") };
        let names = listed(&names, " and ");
        (!numbers.is_empty()).then(|| format!(
            "{noun} {names} {verb} so far from the rest that formulas were fitted to the rest alone. Check for \
             typing errors. R² still counts all rows."
        ))
    }
}

fn nudged(sample: &Sample) -> Sample {
    let mut nudged = sample.clone();
    for feature in 0..sample.features.count() {
        let step = NUDGE * Spread::of(&sample.features[feature]).width();
        nudged.features[feature].iter_mut().for_each(|value| *value += step);
    }
    nudged
}

/// One formula's values and errors. The errors are centered, as wild rows pull a fit to their side.
struct Fit {
    values: Vec<f64>,
    errors: Vec<f64>,
    scatter: f64,
}

impl Fit {
    fn new(sample: &Sample, values: &[f32]) -> Self {
        let values: Vec<_> = values[..sample.count].iter().map(|&value| f64::from(value)).collect();
        let error =
            |(value, &y): (&f64, &f32)| if value.is_finite() { f64::from(y) - value } else { f64::MAX };
        let errors = centered(values.iter().zip(&sample.target).map(error).collect());
        Self { values, scatter: typical(&errors).max((sample.floor / sample.count as f64).sqrt()), errors }
    }

    fn outliers(&self, sample: &Sample, are_crude: bool) -> Vec<usize> {
        let spread = typical(&centered(sample.target[..sample.count].iter().map(|&y| y.into()).collect()));
        // Noise may be even or grow with the target, and a row must stand out either way.
        let size = |row: usize| self.values[row].abs().max(spread);
        let relative =
            typical(&(0..sample.count).map(|row| self.errors[row] / size(row)).collect::<Vec<_>>());
        let beyond = |errors: f64| {
            let bar = |row| (errors * self.scatter).max((errors * relative).max(LEAST_MISS) * size(row));
            (0..sample.count).filter(|&row| self.errors[row].abs() > bar(row)).collect::<Vec<_>>()
        };
        let mut wild = beyond(WILD);
        if spread == 0.0 || wild.len() as f64 > 2.0 * MOST_ROWS * sample.count as f64 {
            return Vec::new();
        }
        // A long tail has more rows the nearer it comes, and belongs in the mean.
        let stand_apart = beyond(SUSPECT).len() < 2 * wild.len();
        wild.retain(|&row| self.is_alone(sample, row));
        let square = |row: usize| self.errors[row] * self.errors[row];
        let harm = wild.iter().copied().map(square).sum::<f64>() / (0..sample.count).map(square).sum::<f64>();
        let are_slips = wild.len() as f64 <= MOST_ROWS * sample.count as f64
            && harm >= LEAST_HARM
            && (are_crude || stand_apart || self.scatter < LAWFUL * spread);
        if are_slips { wild } else { Vec::new() }
    }

    /// Whether a row is unlike most of the three nearest. Those of a peak or of a rare category are alike.
    fn is_alone(&self, sample: &Sample, row: usize) -> bool {
        let mut distances = vec![0.0; sample.count];
        for column in (0..sample.features.count().min(MOST_FEATURES)).map(|feature| &sample.features[feature])
        {
            let scale = 1.0 / Spread::of(column).width().max(f32::MIN_POSITIVE);
            for (distance, value) in distances.iter_mut().zip(column) {
                *distance += ((value - column[row]) * scale).abs();
            }
        }
        let next_nearest = |last: &usize| {
            distances[*last] = f32::INFINITY;
            (0..sample.count).min_by(|&a, &b| distances[a].total_cmp(&distances[b]))
        };
        let nearest = std::iter::successors(Some(row), next_nearest).skip(1).take(3);
        nearest.filter(|&other| self.errors[other] / self.errors[row] > ALIKE).count() < 2
    }
}

fn centered(mut values: Vec<f64>) -> Vec<f64> {
    let median = quantile(&values, 0.5);
    values.iter_mut().for_each(|value| *value -= median);
    values
}

/// The standard deviation of normal errors with this median size.
fn typical(errors: &[f64]) -> f64 {
    1.48 * quantile(&errors.iter().map(|error| error.abs()).collect::<Vec<_>>(), 0.5)
}
