//! Lowers the count of wrong classes itself, which the smooth loss only stands in for.
//!
//! Along a line through the constants, each row changes class at one point. Sorting those points gives
//! the best place on the line: exactly so for a threshold, and to first order otherwise.

use super::{Fitter, Sample, lanes};
use crate::search::{order::order, random::Random, tree::Tree};

impl Fitter {
    /// Tries `lines` lines from the loaded tree's constants, stores the best in `tree`, and returns its errors.
    pub fn sharpen(&mut self, tree: &mut Tree, sample: &Sample, lines: usize, random: &mut Random) -> f64 {
        let mut errors = sample.errors(self.program.result());
        let Some(bowl) = self.bowl() else { return errors };
        let count = bowl.constants.len();
        let (ones, mut slopes) = (vec![1.0; sample.rows()], vec![0.0; sample.rows()]);
        for line in 0..lines {
            if errors == 0.0 {
                break;
            }
            let direction = if line % 3 == 0 {
                // One constant alone, starting with the threshold.
                (0..count).map(|index| f64::from(index == count - 1 - line / 3 % count)).collect()
            } else {
                bowl.direction(|| random.between(-1.0, 1.0).into())
            };
            self.program.backward(&ones, false);
            self.fill_jacobian(sample.rows());
            slopes.fill(0.0);
            (0..count).for_each(|index| {
                lanes::add_scaled(&mut slopes, direction[index] as f32, &self.jacobian[index])
            });
            self.program.spend(100 + 2 * count as u64);
            let Some(length) = best_length(self.program.result(), &slopes, sample) else { continue };
            let start = self.program.constants();
            self.program.shift_constants(&start, &direction, length);
            self.program.forward();
            let now = sample.errors(self.program.result());
            if now <= errors && lanes::Spread::of(self.program.result()).deviation.is_finite() {
                errors = now;
            } else {
                self.program.set_constants(&start);
                self.program.forward();
            }
        }
        self.program.store(tree);
        self.measure(sample);
        errors
    }
}

/// The middle of the stretch of the line with the fewest errors, and the nearest of equals.
fn best_length(values: &[f32], slopes: &[f32], sample: &Sample) -> Option<f64> {
    let crossing = |row: usize| {
        let change = -sample.weights[row] * sample.target[row] * slopes[row].signum();
        Some((-values[row] / slopes[row], change)).filter(|(position, _)| position.is_finite())
    };
    let crossings: Vec<_> = (0..sample.count).filter_map(crossing).collect();
    let crossings: Vec<_> =
        order(crossings.len(), |at| crossings[at].0).into_iter().map(|at| crossings[at]).collect();
    let (mut errors, mut best) = (0.0, None::<(f64, f64)>);
    for pair in crossings.windows(2) {
        errors += f64::from(pair[0].1);
        let (from, to) = (f64::from(pair[0].0), f64::from(pair[1].0));
        let middle = from.midpoint(to);
        let better = |(least, at): (f64, f64)| {
            errors < least - 1e-6 || (errors < least + 1e-6 && middle.abs() < at.abs())
        };
        if to - from > 1e-4 * middle.abs() && best.is_none_or(better) {
            best = Some((errors, middle));
        }
    }
    best.map(|(_, middle)| middle)
}
