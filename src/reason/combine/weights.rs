//! Fits the weights of a stacked or a boosted model.

use super::Model;
use crate::crew::Crew;

const SWEEPS: usize = 60;
const BOOSTING_ROUNDS: usize = 100;
/// The share of each least-squares step that boosting takes.
const SHRINKAGE: f64 = 0.3;

/// The training rows.
pub struct Lesson {
    /// Each row's values, by formula.
    pub values: Vec<Vec<f64>>,
    /// The number, or ±1.
    pub targets: Vec<f64>,
    /// How much each row counts. They sum to 1.
    pub shares: Vec<f64>,
}

impl Lesson {
    fn mean(&self, value: impl Fn(usize) -> f64) -> f64 {
        self.shares.iter().enumerate().map(|(row, share)| share * value(row)).sum()
    }

    fn features(&self, model: &Model) -> Vec<Vec<f64>> {
        let of_member = |member| self.values.iter().map(|row| model.feature(member, row)).collect();
        (0..model.formulas.len()).map(of_member).collect()
    }

    /// The features less their means, so that a weight and the offset can be fitted apart, and those means.
    fn centered(&self, model: &Model) -> (Vec<Vec<f64>>, Vec<f64>) {
        let mut features = self.features(model);
        let means: Vec<_> = features.iter().map(|feature| self.mean(|row| feature[row])).collect();
        features
            .iter_mut()
            .zip(&means)
            .for_each(|(feature, mean)| feature.iter_mut().for_each(|x| *x -= mean));
        (features, means)
    }

    /// Least squares or logistic regression with no negative weight, one weight at a time, starting from
    /// the formula `best` alone.
    pub async fn stack(&self, model: &mut Model, best: usize, crew: Crew<'_>) {
        let (mut features, means) = self.centered(model);
        let (members, is_numeric) = (means.len(), model.classes.is_empty());
        features.push(vec![1.0; self.targets.len()]);
        let mut weights: Vec<_> =
            (0..members).map(|member| f64::from(member == best)).chain([means[best]]).collect();
        let mut sums: Vec<_> = features[best].iter().map(|x| x + means[best]).collect();
        // This keeps the weights finite where the classes can be separated without error.
        let ridge = if is_numeric { 0.0 } else { 0.1 / self.targets.len() as f64 };
        for index in (0..SWEEPS).flat_map(|_| (0..=members).rev()) {
            let (mut slope, mut curvature) = (-ridge * weights[index], ridge);
            for (row, x) in features[index].iter().enumerate() {
                let (pull, bend) = if is_numeric {
                    (self.targets[row] - sums[row], 1.0)
                } else {
                    let wrong = 1.0 / (1.0 + libm::exp(self.targets[row] * sums[row]));
                    (self.targets[row] * wrong, (wrong * (1.0 - wrong)).max(0.02))
                };
                slope += self.shares[row] * pull * x;
                curvature += self.shares[row] * bend * x * x;
            }
            let step = Some(slope / curvature).filter(|step| step.is_finite()).unwrap_or(0.0);
            let step = if index < members { step.max(-weights[index]) } else { step };
            weights[index] += step;
            sums.iter_mut().zip(&features[index]).for_each(|(sum, x)| *sum += step * x);
            crew.breathe().await;
        }
        let offset = weights.remove(members);
        set_weights(model, weights, offset, &means);
    }

    /// AdaBoost, with the formulas as its weak learners.
    pub async fn boost_classes(&self, model: &mut Model, crew: Crew<'_>) {
        let (features, mut shares) = (self.features(model), self.shares.clone());
        model.weights = vec![0.0; features.len()];
        for round in 0..BOOSTING_ROUNDS {
            let edge = |feature: &Vec<f64>| {
                (0..shares.len()).map(|row| shares[row] * self.targets[row] * feature[row]).sum()
            };
            let (member, edge) = largest(features.iter().map(edge));
            if edge < 1e-3 && round > 0 {
                break;
            }
            let weight = libm::atanh(edge.clamp(1e-3, 1.0 - 1e-6));
            model.weights[member] += weight;
            for (row, share) in shares.iter_mut().enumerate() {
                *share *= libm::exp(-weight * self.targets[row] * features[member][row]);
            }
            let total: f64 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
            crew.breathe().await;
        }
    }

    /// Gradient boosting: each round adds a little of the formula that fits the residuals best.
    pub async fn boost_numbers(&self, model: &mut Model, crew: Crew<'_>) {
        let (features, means) = self.centered(model);
        let offset = self.mean(|row| self.targets[row]);
        let mut residuals: Vec<_> = self.targets.iter().map(|target| target - offset).collect();
        let variances: Vec<_> = features.iter().map(|x| self.mean(|row| x[row] * x[row])).collect();
        let mut weights = vec![0.0; features.len()];
        for _ in 0..BOOSTING_ROUNDS {
            let slope = |member: usize| {
                let slope = self.mean(|row| features[member][row] * residuals[row]) / variances[member];
                // What is left of a constant after centering is only rounding error.
                if slope.is_finite() && variances[member] > 1e-24 * means[member] * means[member] {
                    slope
                } else {
                    0.0
                }
            };
            let slopes: Vec<_> = (0..features.len()).map(slope).collect();
            let (member, _) =
                largest(slopes.iter().zip(&variances).map(|(slope, variance)| slope * slope * variance));
            let step = SHRINKAGE * slopes[member];
            weights[member] += step;
            residuals.iter_mut().zip(&features[member]).for_each(|(residual, x)| *residual -= step * x);
            crew.breathe().await;
        }
        set_weights(model, weights, offset, &means);
    }
}

fn set_weights(model: &mut Model, weights: Vec<f64>, centered_offset: f64, means: &[f64]) {
    model.offset =
        centered_offset - weights.iter().zip(means).map(|(weight, mean)| weight * mean).sum::<f64>();
    model.weights = weights;
}

/// The first of the largest values, with its index.
pub fn largest(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}
