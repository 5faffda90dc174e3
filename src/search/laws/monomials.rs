//! Reads monomials off the target by regression on logarithms, where a product of powers is a plane.

use super::quadratic::pairs;
use crate::formula::Op;
use crate::search::fitting::lanes::Spread;
use crate::search::fitting::{Effort, Fitter, Sample};
use crate::search::random::Random;
use crate::search::tree::{Tree, loose};

/// The most inputs that are regressed on, and the most whose products are too.
const LINEAR_INPUTS: usize = 16;
const QUADRATIC_INPUTS: usize = 9;

/// The logarithm of each value's size. A column with a zero can't be a factor, and gives zeros.
pub fn log_sizes(column: &[f32]) -> Vec<f32> {
    let sizes: Vec<_> = column.iter().map(|value| value.abs()).collect();
    let mut logs = vec![0.0; column.len()];
    if !sizes.contains(&0.0) {
        Op::Log.values_f32(&sizes, &sizes, &mut logs);
    }
    logs
}

/// By input: its power in the monomial that fits the target best.
pub fn outer_powers(sample: &Sample, work: &mut u64) -> Vec<f64> {
    let width = sample.features.count();
    if width > LINEAR_INPUTS {
        Vec::new()
    } else {
        regress(sample, (0..width).map(Tree::input).collect(), work)
    }
}

/// A guess at m, if the target is a monomial times some function of another monomial m.
///
/// In logarithms such a target curves along one direction only, that of m's powers. So each row of its
/// matrix of second derivatives is a multiple of those powers.
pub fn inner_monomial(sample: &Sample, random: &mut Random, work: &mut u64) -> Option<Tree> {
    let width = Some(sample.features.count()).filter(|width| (2..=QUADRATIC_INPUTS).contains(width))?;
    let products = pairs(width).map(|(a, b)| Tree::input(a).join(Op::Mul, Tree::input(b)));
    let weights = regress(sample, products.chain((0..width).map(Tree::input)).collect(), work);
    let mut curvature = vec![vec![0.0; width]; width];
    for ((a, b), weight) in pairs(width).zip(weights) {
        curvature[a][b] += weight;
        curvature[b][a] += weight;
    }
    let largest = |row: &[f64]| {
        row.iter().fold(0.0, |most: f64, &value| if value.abs() > most.abs() { value } else { most })
    };
    let strengths: Vec<_> = curvature.iter().map(|row| largest(row).abs() as f32).collect();
    let row = &curvature[random.weighted(&strengths)];
    let scale = random.pick(&[1.2, 1.2, 2.0]) / largest(row);
    let powers =
        row.iter().enumerate().map(|(feature, value)| (Tree::input(feature), (value * scale).round()));
    scale.is_finite().then(|| Tree::product(powers.collect()).tidy())
}

/// The weights of terms in the inputs' centered logarithms that best give the target's logarithm.
fn regress(sample: &Sample, terms: Vec<Tree>, work: &mut u64) -> Vec<f64> {
    let (width, count) = (sample.features.count(), sample.count);
    let logs: Vec<_> = (0..width).map(|feature| log_sizes(&sample.features[feature])).collect();
    let means: Vec<_> = logs.iter().map(|column| Spread::of(column).mean).collect();
    let features = Sample::columns(width, count, |feature, row| logs[feature][row] - means[feature]);
    let logs = Sample::new(features, log_sizes(&sample.target[..count]), vec![1.0; count], false);
    let mut tree = Tree::sum(terms.into_iter().map(|term| (term, loose(0.0))).collect(), loose(0.0));
    let mut fitter = Fitter::default();
    fitter.load(&tree, &logs);
    fitter.fit(&mut tree, &logs, Effort { steps: 1, ..Effort::THOROUGH });
    *work += fitter.program.work + (40 * width * count) as u64;
    tree.parts.iter().map(|&(_, weight)| weight).collect()
}
