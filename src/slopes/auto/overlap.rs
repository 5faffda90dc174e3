//! Measures how freely each input moves while the others are held fixed.

use super::algebra::{Cholesky, centered, dot, product};
use super::sample::Sample;
use crate::crew::Crew;

/// An input duplicates the others if they leave less than this share of its variance.
pub const DUPLICATE: f64 = 2e-4;
const MOST_ROWS: usize = 1000;
const MOST_FEATURES: usize = 200;
const HIGHEST_POWER: usize = 6;
/// Keeps the matrix invertible, and is far below [`DUPLICATE`].
const RIDGE: f64 = 1e-9;

/// A centered column of length 1, made from one or two of the sample's.
struct Feature {
    sources: [usize; 2],
    values: Vec<f64>,
}

/// For each numeric column, the share of its variance that the others leave unexplained.
pub async fn freedom(crew: Crew<'_>, sample: &Sample<'_>) -> Vec<f64> {
    let rows = sample.len().min(MOST_ROWS);
    let values = |column: usize| &sample.columns[column].values[..rows];
    let (numbers, categories): (Vec<_>, Vec<_>) =
        sample.varying().partition(|&at| sample.columns[at].is_number());
    let mut features: Vec<_> = numbers.iter().map(|&at| Feature::new([at; 2], values(at).to_vec())).collect();
    for &column in &categories {
        for &slot in &sample.columns[column].bins.centers[1..] {
            features.push(Feature::new(
                [column; 2],
                values(column).iter().map(|&x| (x == slot).into()).collect(),
            ));
        }
    }
    let mut freedom = vec![1.0; sample.columns.len()];
    if features.len() > MOST_FEATURES.min(rows.saturating_sub(2)) {
        // There are too many to set one against all, so each is set against each.
        for (index, &column) in numbers.iter().enumerate() {
            crew.breathe().await;
            for (other, feature) in numbers.iter().zip(&features[..index]) {
                let correlation = dot(&feature.values, &features[index].values);
                for at in [column, *other] {
                    freedom[at] = f64::min(freedom[at], 1.0 - correlation * correlation);
                }
            }
        }
        return freedom;
    }

    // A computed column, such as a square or a ratio, duplicates its sources along a curve.
    let room = MOST_FEATURES.min(rows / 3);
    if features.len() + numbers.len() * (HIGHEST_POWER - 1) <= room {
        for &column in &numbers {
            let mut power = values(column).to_vec();
            for _ in 1..HIGHEST_POWER {
                power = product(&power, values(column));
                features.push(Feature::new([column; 2], power.clone()));
            }
        }
        let pairs =
            numbers.iter().flat_map(|&a| numbers.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        if features.len() + pairs.clone().count() <= room {
            features.extend(pairs.map(|[a, b]| Feature::new([a, b], product(values(a), values(b)))));
        }
    }
    let mut factor = Cholesky::default();
    for (index, feature) in features.iter().enumerate() {
        crew.breathe().await;
        let mut products: Vec<_> =
            features[..=index].iter().map(|other| dot(&other.values, &feature.values)).collect();
        products[index] += RIDGE;
        factor.push(&products, 0.0);
    }
    let roots: Vec<_> = (0..features.len()).map(|index| factor.inverse_root(index)).collect();

    // The inverse of a block of the inverse is that block's covariance given all the rest.
    let left_by_others = |index: usize, without: usize| {
        let set_aside = |&other: &usize| {
            other != index
                && features[other].sources.iter().any(|&source| source == numbers[index] || source == without)
        };
        let block: Vec<_> = (0..features.len()).filter(set_aside).chain([index]).collect();
        let mut inner = Cholesky::default();
        for (count, &feature) in block.iter().enumerate() {
            let products: Vec<_> =
                block[..=count].iter().map(|&other| dot(&roots[other], &roots[feature])).collect();
            inner.push(&products, 0.0);
        }
        let scale = inner.scale(block.len() - 1);
        let used = features.len() - block.len();
        (scale * scale * rows as f64 / (rows - used) as f64).min(1.0)
    };
    for (index, &column) in numbers.iter().enumerate() {
        crew.breathe().await;
        let own = left_by_others(index, column);
        freedom[column] = own.min(freedom[column]);
        if own < DUPLICATE {
            // Neither can a source move while the column computed from it is held fixed.
            for &source in numbers.iter().filter(|&&source| left_by_others(index, source) > 100.0 * DUPLICATE)
            {
                freedom[source] = 0.0;
            }
        }
    }
    freedom
}

impl Feature {
    fn new(sources: [usize; 2], values: Vec<f64>) -> Self {
        let mut values = centered(values);
        let length = dot(&values, &values).sqrt().max(1e-9);
        values.iter_mut().for_each(|value| *value /= length);
        Self { sources, values }
    }
}
