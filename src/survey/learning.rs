//! Learning curves: how often each slope method finds a known function's sign, as the rows grow in number.

use super::{Failure, TruthOptions};
use crate::crew::Crew;
use crate::directions::{self, DirectionOptions};
use crate::sample::Sampling;
use crate::slopes::{Method, Sign};
use serde::{Deserialize, Serialize};

pub const ROW_COUNTS: [usize; 8] = [10, 20, 50, 100, 200, 500, 1000, 2000];
/// Small tables are sampled again until about this many rows have been judged.
const ROWS_JUDGED: usize = 1000;
const MOST_SAMPLES: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearningOptions {
    pub sampling: Sampling,
    pub directions: DirectionOptions,
    pub input: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LearningCurves {
    /// For each of [`ROW_COUNTS`] done so far, the share of right signs of each of [`Method::ALL`].
    /// It is NaN where a method refuses the table.
    #[serde(with = "crate::packed")]
    pub shares: Vec<[f64; 4]>,
}

impl LearningOptions {
    pub async fn trace(
        &self,
        crew: Crew<'_>,
        show: &dyn Fn(&LearningCurves),
    ) -> Result<LearningCurves, Failure> {
        let known = TruthOptions { function: self.sampling.function.clone(), input: self.input.clone() };
        let mut options =
            DirectionOptions { by: Some(vec![self.input.clone()]), rules: false, ..self.directions.clone() };
        let mut curves = LearningCurves::default();
        for rows in ROW_COUNTS {
            let (mut right, mut judged) = ([0.0; 4], 0.0);
            for sample in 0..ROWS_JUDGED.div_ceil(rows).min(MOST_SAMPLES) {
                let seed = self.sampling.seed.wrapping_add(sample as u64);
                let table = Sampling { rows, seed, ..self.sampling.clone() }.sample(crew).await?;
                let truth = known.truth(crew, &table).await?.marks;
                judged += truth.iter().filter(|mark| mark.sign() != Sign::Unknown).count() as f64;
                for (method, right) in Method::ALL.into_iter().zip(&mut right) {
                    options.method = method;
                    *right += directions::find(crew, &table, &options).await.map_or(f64::NAN, |found| {
                        let pairs = found.inputs[0].marks.iter().zip(&truth);
                        pairs.filter(|(found, truth)| found == truth && truth.sign() != Sign::Unknown).count()
                            as f64
                    });
                }
            }
            curves.shares.push(right.map(|right| right / judged));
            show(&curves);
        }
        Ok(curves)
    }
}
