//! Sums up a column for the preview.

use super::{Column, Unusable, Values};
use serde::{Deserialize, Serialize};

const BINS: usize = 20;
const LABELS_SHOWN: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub missing: usize,
    pub unusable: Option<Unusable>,
    pub distribution: Distribution,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Distribution {
    Empty,
    /// `counts` has the rows in each of equal bins from `least` to `most`.
    Numbers {
        least: f64,
        most: f64,
        mean: f64,
        counts: Vec<usize>,
    },
    /// The commonest labels with their rows, out of `labels` in use.
    Labels {
        commonest: Vec<(String, usize)>,
        labels: usize,
    },
}

impl Column {
    pub fn profile(&self) -> Profile {
        let missing = (0..self.rows()).filter(|&row| self.is_missing(row)).count();
        let distribution = match &self.values {
            _ if missing == self.rows() => Distribution::Empty,
            Values::Number(values) => histogram(values, self.rows() - missing),
            Values::Category { labels, .. } => {
                let counts = self.label_counts();
                let mut commonest: Vec<(String, usize)> = Vec::new();
                for (label, &count) in labels.iter().zip(&counts).filter(|(_, count)| **count > 0) {
                    let place = commonest.partition_point(|(_, other)| *other >= count);
                    if place < LABELS_SHOWN {
                        commonest.insert(place, (label.clone(), count));
                        commonest.truncate(LABELS_SHOWN);
                    }
                }
                Distribution::Labels { commonest, labels: counts.iter().filter(|&&count| count > 0).count() }
            }
        };
        Profile { missing, unusable: self.unusable(), distribution }
    }

    /// Whether the numbers are 0 and 1, which as a target more likely stand for two classes.
    pub fn is_zero_one(&self) -> bool {
        self.numbers().is_some_and(|values| {
            values.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan())
                && values.contains(&0.0)
                && values.contains(&1.0)
        })
    }
}

fn histogram(values: &[f64], count: usize) -> Distribution {
    let present = || values.iter().copied().filter(|value| value.is_finite());
    let (least, most) = (present().fold(f64::MAX, f64::min), present().fold(f64::MIN, f64::max));
    let mut counts = vec![0; BINS];
    for value in present() {
        // Halving keeps the widest range finite. A constant column gives NaN here, and so the first bin.
        let position = (value / 2.0 - least / 2.0) / (most / 2.0 - least / 2.0);
        counts[((position * BINS as f64) as usize).min(BINS - 1)] += 1;
    }
    Distribution::Numbers { least, most, mean: present().map(|value| value / count as f64).sum(), counts }
}
