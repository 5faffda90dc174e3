//! Measures how much each input moves a formula on the table's rows, and proves its direction if it has one.

use super::{Error, Subject, subject::Study};
use crate::formula::{Ranges, Trend};
use crate::{crew::Crew, table::Table};
use serde::{Deserialize, Serialize};

/// How many nodes are evaluated for one input.
const WORK: usize = 400_000;
const MOST_ROWS: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SensitivityOptions {
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensitivities {
    /// The formula's inputs, largest effect first.
    pub inputs: Vec<Sensitivity>,
    /// The ranges that the directions are proved for, as a sentence.
    pub scope: String,
}

/// Rows where the slope isn't finite are left out of the means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sensitivity {
    pub input: String,
    /// `None` for a category.
    pub mean_slope: Option<f64>,
    /// The mean size of the slope times the input's standard deviation. For a category, it is the
    /// formula's mean standard deviation over the labels.
    pub effect: f64,
    /// Of all the inputs' effects.
    pub share: f64,
    pub direction: Course,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Course {
    /// Proved over the ranges, as are `Falls` and `Steady`.
    Rises,
    Falls,
    Steady,
    /// Rises on some rows and falls on others.
    Both,
    /// No proof was found, as happens at a pole, or the input is a category.
    Unknown,
}

pub async fn sensitivity(crew: Crew<'_>, table: &Table, subject: &Subject) -> Result<Sensitivities, Error> {
    let study = subject.check(table, crew).await?;
    let points = study.space.points(table, study.function.within(WORK).min(MOST_ROWS));
    let mut inputs: Vec<Sensitivity> = Vec::new();
    for (along, axis) in study.space.axes.iter().enumerate() {
        let (mean_slope, effect, direction) = if axis.is_numeric() {
            let slopes = points.iter().map(|point| study.function.slope_at(&axis.name, point));
            let slopes: Vec<_> = slopes.filter(|slope| slope.is_finite()).collect();
            let effect = axis.spread * mean(slopes.iter().map(|slope| slope.abs()));
            (Some(mean(slopes.iter().copied())), effect, study.course(&axis.name, &slopes))
        } else {
            (None, study.effect_of_labels(along, &points), Course::Unknown)
        };
        let rank = inputs.partition_point(|other| other.effect >= effect);
        inputs.insert(
            rank,
            Sensitivity { input: axis.name.clone(), mean_slope, effect, share: 0.0, direction },
        );
        crew.breathe().await;
    }
    let total: f64 = inputs.iter().map(|input| input.effect).sum();
    inputs.iter_mut().filter(|_| total > 0.0).for_each(|input| input.share = input.effect / total);

    Ok(Sensitivities { inputs, scope: study.space.scope(|axis| axis.range) })
}

/// Of the finite values, or zero if there are none.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.filter(|x| x.is_finite()).fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / f64::max(count, 1.0)
}

impl Study {
    fn course(&self, column: &str, slopes: &[f64]) -> Course {
        let mut ranges = Ranges::new();
        ranges.extend(self.space.axes.iter().map(|axis| (axis.name.clone(), axis.range)));
        let proves =
            |trend| self.function.expr.proves_trend(column, trend, &ranges, self.function.within(WORK / 20));
        // A pole in another input defeats that proof, though it doesn't turn this input's direction.
        let sides = self.space.ranges();
        let slope = Some(self.function.slope_over(column, &sides))
            .filter(|slope| !slope.is_empty() && self.function.is_continuous_in(column, &sides));
        let never_falls = slope.is_some_and(|slope| slope.low >= 0.0) || proves(Trend::NeverFalls);
        let never_rises = slope.is_some_and(|slope| slope.high <= 0.0) || proves(Trend::NeverRises);
        match (never_falls, never_rises) {
            (true, true) => Course::Steady,
            (true, false) => Course::Rises,
            (false, true) => Course::Falls,
            _ if slopes.iter().any(|slope| *slope > 0.0) && slopes.iter().any(|slope| *slope < 0.0) => {
                Course::Both
            }
            _ => Course::Unknown,
        }
    }

    /// Gives each row the labels of other rows, which come up as often as they do in the table.
    fn effect_of_labels(&self, along: usize, points: &[Vec<f64>]) -> f64 {
        const LABELS: usize = 16;
        let mut codes: Vec<_> = points.iter().map(|point| point[along]).collect();
        codes.sort_unstable_by(f64::total_cmp);
        let spread = |point: &Vec<f64>| {
            let mut point = point.clone();
            let values: [f64; LABELS] = std::array::from_fn(|turn| {
                point[along] = codes[(2 * turn + 1) * codes.len() / (2 * LABELS)];
                self.function.at(&point)
            });
            let center = mean(values.into_iter());
            mean(values.into_iter().map(|value| (value - center) * (value - center))).sqrt()
        };
        mean(points.iter().step_by(LABELS / 4).map(spread))
    }
}
