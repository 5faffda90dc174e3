//! Remembers where the training rows lie, to tell when a new row is beyond them.
//!
//! A few hundred rows, each chosen as far as possible from those before, stand for all of them. A row is
//! within reach if one of these is about as near to it as they are to each other.

use crate::crew::Crew;
use crate::formula::{Expr, Input};
use crate::reason::{Error, space::typical};
use crate::table::{MISSING, Table, Values, order::quantile};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

const MOST_LANDMARKS: usize = 256;
/// The reach, as a multiple of the gap that nearly every landmark has to its nearest neighbor.
const MARGIN: f64 = 1.5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// The numeric inputs, each with its standard deviation.
    numbers: Vec<(String, f64)>,
    /// The category inputs, each with the labels that it had.
    categories: Vec<(String, Vec<String>)>,
    /// In standard deviations.
    landmarks: Vec<Vec<f64>>,
    radius: f64,
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

impl Reach {
    /// `sample` is the part of the `train` rows that landmarks are chosen from.
    pub async fn of(formulas: &[Expr], table: &Table, train: &[u32], sample: &Table, crew: Crew<'_>) -> Self {
        let (mut reach, mut points) = (Self::default(), vec![Vec::new(); sample.rows()]);
        for (column, sampled) in table.columns().iter().zip(sample.columns()) {
            if !formulas.iter().any(|formula| formula.uses(&column.name)) {
                continue;
            }
            if let Some(values) = sampled.numbers() {
                let spread = typical(values).1;
                points.iter_mut().zip(values).for_each(|(point, value)| point.push(value / spread));
                reach.numbers.push((column.name.clone(), spread));
            } else if let Values::Category { labels, codes } = &column.values {
                reach.categories.push((column.name.clone(), seen_labels(labels, codes, train)));
            }
            crew.breathe().await;
        }
        points.retain(|point| point.iter().all(|x| x.is_finite()));
        reach.landmarks = landmarks(&points, crew).await;
        reach.radius = MARGIN * wide_gap(&reach.landmarks);
        reach
    }

    /// A test of whether a row of the table is within reach.
    pub fn on<'a>(&'a self, table: &'a Table) -> Result<impl FnMut(usize) -> bool + 'a, Error> {
        let mut numbers = Vec::new();
        for (name, spread) in &self.numbers {
            Input::number(name).check(table)?;
            numbers.push((table.column(name)?.numbers().unwrap_or_default(), spread));
        }
        let mut categories = Vec::new();
        for (name, seen) in &self.categories {
            if let Values::Category { labels, codes } = &table.column(name)?.values {
                let seen: FxHashSet<_> = seen.iter().collect();
                categories.push((codes, labels.iter().map(|label| seen.contains(label)).collect::<Vec<_>>()));
            }
        }
        let mut point = Vec::new();
        Ok(move |row: usize| {
            point.clear();
            point.extend(numbers.iter().map(|(values, spread)| values[row] / *spread));
            let is_near =
                |landmark: &Vec<f64>| squared_distance(&point, landmark) <= self.radius * self.radius;
            categories.iter().all(|(codes, seen)| seen.get(codes[row] as usize) == Some(&true))
                && point.iter().all(|x| x.is_finite())
                && self.landmarks.iter().any(is_near)
        })
    }
}

fn seen_labels(labels: &[String], codes: &[u32], rows: &[u32]) -> Vec<String> {
    let mut seen = vec![false; labels.len()];
    for code in rows.iter().map(|&row| codes[row as usize]).filter(|&code| code != MISSING) {
        seen[code as usize] = true;
    }
    labels.iter().zip(seen).filter(|(_, seen)| *seen).map(|(label, _)| label.clone()).collect()
}

/// Takes the point that is farthest from those taken, again and again.
async fn landmarks(points: &[Vec<f64>], crew: Crew<'_>) -> Vec<Vec<f64>> {
    let (mut landmarks, mut gaps) = (Vec::new(), vec![f64::INFINITY; points.len()]);
    while landmarks.len() < MOST_LANDMARKS {
        let farthest = (0..gaps.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
        let Some(next) = farthest.filter(|&row| gaps[row] > 0.0).map(|row| &points[row]) else { break };
        for (gap, point) in gaps.iter_mut().zip(points) {
            *gap = gap.min(squared_distance(point, next));
        }
        landmarks.push(next.clone());
        crew.breathe().await;
    }
    landmarks
}

/// The distance within which nearly every landmark has a neighbor.
fn wide_gap(landmarks: &[Vec<f64>]) -> f64 {
    let nearest = |landmark: &Vec<f64>| {
        let gaps = landmarks.iter().map(|other| squared_distance(landmark, other));
        gaps.filter(|gap| *gap > 0.0).reduce(f64::min)
    };
    let gaps: Vec<_> = landmarks.iter().filter_map(nearest).collect();
    if gaps.is_empty() { 0.0 } else { quantile(&gaps, 0.95).sqrt() }
}
