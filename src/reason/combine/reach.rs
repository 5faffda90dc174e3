//! Remembers where the training rows lie, to tell when a new row is beyond them.
//!
//! A few hundred rows, each chosen as far as possible from those before, stand for all of them. A row is
//! within reach if one of these is about as near to it as they are to each other.

use crate::crew::Crew;
use crate::formula::{Expr, Input};
use crate::reason::{Error, space::typical};
use crate::table::{Table, Values};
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
            match (sampled.numbers(), &column.values) {
                (Some(values), _) => {
                    let spread = typical(values).1;
                    points.iter_mut().zip(values).for_each(|(point, value)| point.push(value / spread));
                    reach.numbers.push((column.name.clone(), spread));
                }
                (None, Values::Category { labels, codes }) => {
                    let mut seen = vec![false; labels.len()];
                    train
                        .iter()
                        .filter_map(|&row| {
                            Some(codes[row as usize] as usize).filter(|code| *code < labels.len())
                        })
                        .for_each(|code| seen[code] = true);
                    let labels =
                        labels.iter().zip(seen).filter(|(_, seen)| *seen).map(|(label, _)| label.clone());
                    reach.categories.push((column.name.clone(), labels.collect()));
                }
                (None, _) => {}
            }
            crew.breathe().await;
        }
        points.retain(|point| point.iter().all(|x| x.is_finite()));
        let mut gaps = vec![f64::INFINITY; points.len()];
        while let Some(next) =
            (0..gaps.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).filter(|&row| gaps[row] > 0.0)
            && reach.landmarks.len() < MOST_LANDMARKS
        {
            gaps.iter_mut()
                .zip(&points)
                .for_each(|(gap, point)| *gap = gap.min(squared_distance(point, &points[next])));
            reach.landmarks.push(points[next].clone());
            crew.breathe().await;
        }
        let nearest = |landmark: &Vec<f64>| {
            reach
                .landmarks
                .iter()
                .map(|other| squared_distance(landmark, other))
                .filter(|gap| *gap > 0.0)
                .reduce(f64::min)
        };
        let mut gaps: Vec<_> = reach.landmarks.iter().filter_map(nearest).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        reach.radius = MARGIN * gaps.get(gaps.len() * 95 / 100).map_or(0.0, |gap| gap.sqrt());
        reach
    }

    /// A test of whether a row of the table is within reach.
    pub fn on<'a>(&'a self, table: &'a Table) -> Result<impl Fn(usize) -> bool + 'a, Error> {
        let mut numbers = Vec::new();
        for (name, spread) in &self.numbers {
            Input::number(name).check(table)?;
            numbers.push((table.column(name)?.numbers().unwrap_or_default(), spread));
        }
        let mut categories = Vec::new();
        for (name, seen) in &self.categories {
            if let Values::Category { labels, codes } = &table.column(name)?.values {
                categories.push((codes, labels.iter().map(|label| seen.contains(label)).collect::<Vec<_>>()));
            }
        }
        Ok(move |row: usize| {
            let point: Vec<_> = numbers.iter().map(|(values, spread)| values[row] / *spread).collect();
            categories.iter().all(|(codes, seen)| seen.get(codes[row] as usize) == Some(&true))
                && self
                    .landmarks
                    .iter()
                    .any(|landmark| squared_distance(&point, landmark) <= self.radius * self.radius)
        })
    }
}
