//! Fits a tree's constants by Levenberg–Marquardt, in single precision.
//!
//! Classes are fitted by the logistic loss, which is locally a weighted sum of squares, so that one
//! method serves both kinds of target.

mod bowl;
mod flattery;
pub mod lanes;
mod program;
mod sample;
mod sharpen;

use super::tree::Tree;
pub use bowl::{Bowl, Pin};
use lanes::Columns;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
pub use program::{ONES, Program, work_of};
pub use sample::{Linearized, Sample};

/// The overhead of a pass over the rows, in the unit of work: one simple operation on one row.
pub const CALL_WORK: u64 = 100;
/// Single precision leaves noise of about this share in the normal equations.
const LEAST_DAMPING: f64 = 3e-7;

/// Holds one loaded tree, with its loss.
#[derive(Default)]
pub struct Fitter {
    pub program: Program,
    pub linearized: Linearized,
    pub loss: f64,
    jacobian: Columns,
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub steps: usize,
    /// Gives up once the fit is unlikely to get below this many nats.
    pub bar: f64,
    /// Ends once a step would gain fewer nats than this.
    pub tolerance: f64,
}

impl Effort {
    pub const THOROUGH: Self = Self { steps: 40, bar: f64::INFINITY, tolerance: 1e-3 };
}

/// The normal equations. Columns are centered on that of the root's offset, if there is one, since
/// single precision couldn't otherwise tell a year from a constant.
struct Normal {
    gram: DMatrix<f64>,
    gradient: DVector<f64>,
    /// How much of the last column was taken out of each other one.
    centers: DVector<f64>,
}

impl Normal {
    fn damped(&self, damping: impl Fn(usize) -> f64) -> Option<Cholesky<f64, Dyn>> {
        [0.0, 1e-5, 1e-3].into_iter().find_map(|extra| {
            let mut gram = self.gram.clone();
            for index in 0..gram.nrows() {
                gram[(index, index)] = gram[(index, index)] * (1.0 + extra + damping(index)) + 1e-60;
            }
            gram.cholesky()
        })
    }

    /// A step, and the loss that it should save.
    fn step(&self, damping: impl Fn(usize) -> f64) -> Option<(DVector<f64>, f64)> {
        let mut step = self.damped(damping)?.solve(&self.gradient);
        let gain = step.dot(&self.gradient);
        let last = step.len() - 1;
        step[last] -= step.dot(&self.centers);
        gain.is_finite().then_some((step, gain))
    }
}

impl Fitter {
    pub fn load(&mut self, tree: &Tree, sample: &Sample) {
        self.program.load(tree, sample);
        self.measure(sample);
    }

    /// Evaluates again, after the constants have changed.
    pub fn update(&mut self, sample: &Sample) {
        self.program.forward();
        self.measure(sample);
    }

    fn measure(&mut self, sample: &Sample) {
        self.loss = sample.loss(self.program.result(), &mut self.linearized);
        self.program.spend(if sample.classes { 34 } else { 6 });
    }

    /// Fits the loaded tree's constants and stores them in `tree`.
    pub fn fit(&mut self, tree: &mut Tree, sample: &Sample, effort: Effort) {
        if self.loss.is_finite() && !self.program.free.is_empty() {
            self.descend(sample, effort);
            self.program.store(tree);
        }
    }

    fn descend(&mut self, sample: &Sample, effort: Effort) {
        let root = self.program.root();
        let count = self.program.free.len();
        let linear: Vec<_> = (0..count).map(|index| self.program.constant(index).sum == root).collect();
        // From a start worse than a constant, only the outer weights move at first.
        let mut lost = self.loss > sample.null_loss && linear.contains(&true);
        if lost && sample.classes {
            let start = self.program.constants();
            let shrink: Vec<_> =
                start.iter().zip(&linear).map(|(value, &on)| -value * f64::from(on)).collect();
            self.program.shift_constants(&start, &shrink, 1.0 - 1e-6);
            self.update(sample);
        }
        let mut damping = 1e-4;
        for round in 0..effort.steps {
            let normal = self.normal();
            let (start, loss) = (self.program.constants(), self.loss);
            let mut failures = 0;
            loop {
                let by_constant = |index: usize| match (linear[index], lost) {
                    (true, _) if failures == 0 || !sample.classes => LEAST_DAMPING,
                    (false, true) => 1e9,
                    _ => damping,
                };
                let Some((step, gain)) = normal.step(by_constant) else { break };
                let hope = if round == 0 || damping > 1e-3 { 4.0 } else { 2.0 };
                let gained =
                    if sample.classes { gain / 2.0 } else { sample.count as f64 / 2.0 * gain / loss };
                if !lost && (gained < effort.tolerance || sample.nats(loss - hope * gain) > effort.bar) {
                    break;
                }
                self.program.work += 600 + 60 * (count * count) as u64;
                self.program.shift_constants(&start, step.as_slice(), 1.0);
                self.update(sample);
                if self.loss < loss {
                    damping = (damping * 0.1).max(LEAST_DAMPING);
                    break;
                }
                failures += 1;
                damping = (damping * 20.0).max(1e-3);
                if failures == 2 + effort.steps.min(40) / 5 || loss <= sample.floor {
                    break;
                }
            }
            if self.loss >= loss {
                if failures > 0 {
                    self.program.set_constants(&start);
                    self.update(sample);
                }
                if !lost {
                    return;
                }
            }
            lost = false;
        }
    }

    fn fill_jacobian(&mut self, rows: usize) {
        let count = self.program.free.len();
        self.jacobian.reset(rows, count);
        (0..count).for_each(|index| self.program.derivative(index, &mut self.jacobian[index]));
    }

    fn normal(&mut self) -> Normal {
        self.program.backward(&self.linearized.scales, false);
        self.fill_jacobian(self.linearized.scales.len());
        let (count, jacobian) = (self.program.free.len(), &mut self.jacobian);
        let mut products = vec![0.0; count];
        let mut centers = DVector::zeros(count);
        let last = self.program.constant(count - 1);
        if last.term == ONES && last.sum == self.program.root() {
            lanes::dots(&jacobian[count - 1], jacobian.from(0), &mut products);
            for index in 0..count - 1 {
                let center = products[index] / products[count - 1];
                let (column, offset) = jacobian.pair(index, count - 1);
                lanes::add_scaled(column, -center, offset);
                centers[index] = center.into();
            }
        }
        let mut gram = DMatrix::zeros(count, count);
        for row in 0..count {
            lanes::dots(&jacobian[row], jacobian.from(0), &mut products[..=row]);
            for (column, &product) in products[..=row].iter().enumerate() {
                gram[(row, column)] = product.into();
            }
        }
        lanes::dots(&self.linearized.residuals, jacobian.from(0), &mut products);
        self.program.spend((count * (count + 11) / 3) as u64);
        self.program.work += 1000 + CALL_WORK * (count * (count + 8) / 4) as u64;
        Normal { gram, gradient: DVector::from_fn(count, |index, _| products[index].into()), centers }
    }
}
