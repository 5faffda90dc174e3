//! Auto: slopes that need no tuning and hold the other inputs fixed.
//!
//! It fits a surface to the table and reads the slopes off it. The surface is a [`trend`] over all the rows,
//! mended by a patchwork of [`local`] polynomials wherever those predict left-out rows better. A
//! [`verdict`] then weighs each slope against its error.

mod algebra;
mod axis;
mod explain;
mod local;
mod overlap;
mod rows;
mod sample;
mod surface;
mod trend;
mod turns;
mod verdict;

use super::batch::{self, Batch};
use super::{Cloud, Estimates, Mark};
use crate::crew::Crew;
pub use explain::explain;
use std::ops::Range;
use surface::Surface;
use verdict::Judge;

pub struct Found {
    pub estimates: Vec<Estimates>,
    /// Alongside the estimates.
    pub strengths: Vec<Vec<Strength>>,
    /// The inputs that the target goes with.
    pub relevant: Vec<usize>,
    /// Sentences on the fit.
    pub notes: Vec<String>,
}

/// A slope over its standard error, as far as it matters, in one byte. It is 0 for an input that hasn't been
/// shown to matter, and infinite for a slope known to be negligible.
#[derive(Clone, Copy)]
pub struct Strength(i8);

impl Strength {
    const STEPS_PER_ERROR: f32 = 40.0;
    const INFINITE: i8 = i8::MAX;

    fn new(standard_errors: f64) -> Self {
        let most = Self::INFINITE - i8::from(standard_errors.is_finite());
        Self(((standard_errors as f32 * Self::STEPS_PER_ERROR) as i8).clamp(-most, most))
    }

    pub fn standard_errors(self) -> f32 {
        f32::from(self.0)
            * if self.0.abs() == Self::INFINITE { f32::INFINITY } else { 1.0 / Self::STEPS_PER_ERROR }
    }
}

/// The surface at one point, in standard units along the axes.
struct Reading {
    level: f64,
    slopes: Vec<f64>,
    variances: Vec<f64>,
}

impl Reading {
    fn new(inputs: usize) -> Self {
        Self { level: 0.0, slopes: vec![0.0; inputs], variances: vec![0.0; inputs] }
    }

    fn strength(&self, input: usize) -> f64 {
        (self.slopes[input] / self.variances[input].sqrt().max(1e-150)).clamp(-1e6, 1e6)
    }

    /// A doubtful turn against an input's one direction is most likely a faint slope along it. This is about
    /// the mean of what the error leaves possible on that side, but near 0 for a slope near 0.
    fn turned_back(&self, input: usize) -> f64 {
        -self.slopes[input] / (1.0 + self.strength(input).powi(2))
    }
}

/// The slopes along each of the numeric inputs `by`, by the table's row.
pub async fn estimate(crew: Crew<'_>, cloud: &Cloud<'_>, by: &[usize]) -> Found {
    const SLOPE_BYTES: usize = size_of::<f64>();
    const CELL_BYTES: usize = SLOPE_BYTES + 2;
    let surface = Surface::fit(crew, cloud).await;
    if let Some(patchwork) = &surface.patchwork {
        patchwork.fit(crew).await;
    }
    let mut judge = Judge::new(&surface);
    judge.calibrate(crew).await;

    let mut verdicts = Vec::new();
    // For each input in turn: the slopes, the marks and the strengths. Every member reads all of these, and
    // this way it only has to copy them.
    let mut work = |rows: Range<usize>, bytes: &mut Vec<u8>| {
        let count = rows.len();
        bytes.resize(count * by.len() * CELL_BYTES, 0);
        for (at, row) in rows.enumerate() {
            judge.judge(row, by, &mut verdicts);
            for (verdict, block) in verdicts.iter().zip(bytes.chunks_exact_mut(count * CELL_BYTES)) {
                block.as_chunks_mut().0[at] = verdict.slope.value.to_ne_bytes();
                block[SLOPE_BYTES * count + at] = verdict.slope.mark.0;
                block[(SLOPE_BYTES + 1) * count + at] = Strength::new(verdict.strength).0.cast_unsigned();
            }
        }
    };
    let rows = cloud.table_rows();
    let mut estimates: Vec<_> = by.iter().map(|_| Estimates::with_capacity(rows)).collect();
    let mut strengths: Vec<_> = by.iter().map(|_| Vec::with_capacity(rows)).collect();
    let mut take = |rows: Range<usize>, bytes: &[u8]| {
        let blocks = bytes.chunks_exact(rows.len() * CELL_BYTES);
        for ((estimates, strengths), block) in estimates.iter_mut().zip(&mut strengths).zip(blocks) {
            let (slopes, rest) = block.split_at(SLOPE_BYTES * rows.len());
            estimates.slopes.extend(batch::read_numbers(slopes));
            estimates.marks.extend(rest[..rows.len()].iter().map(|&mark| Mark(mark)));
            strengths.extend(rest[rows.len()..].iter().map(|strength| Strength(strength.cast_signed())));
        }
    };
    let batch = Batch { stage: Some(super::STAGE), items: rows, nanoseconds: surface.nanoseconds() };
    batch.run(crew, &mut work, &mut take).await;
    let relevant = (0..cloud.inputs.len()).filter(|&input| surface.matters[input]).collect();
    Found { estimates, strengths, relevant, notes: explain::notes(&surface) }
}
