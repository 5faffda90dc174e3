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
mod sample;
mod surface;
mod trend;
mod verdict;

use super::{Cloud, Estimates};
use crate::crew::Crew;
pub use explain::explain;
use serde::{Deserialize, Serialize};
use surface::Surface;
use verdict::Judge;

pub const ROWS_WITH_STRENGTHS: usize = 20_000;
const CELLS_PER_PIECE: usize = 4000;
/// Results are swapped between workers in waves, so that little memory holds copies in transit.
const PIECES_PER_WAVE: usize = 128;

pub struct Found {
    pub estimates: Vec<Estimates>,
    /// For each input asked for and each of the first rows, the slope over its standard error. It is 0 for
    /// an input that hasn't been shown to matter, and infinite for a slope known to be negligible.
    pub strengths: Vec<Vec<f32>>,
    /// The inputs that the target goes with.
    pub relevant: Vec<usize>,
    /// Sentences on the fit.
    pub notes: Vec<String>,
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
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Piece {
    estimates: Estimates,
    #[serde(with = "crate::packed")]
    strengths: Vec<f32>,
}

/// The slopes along each of the numeric inputs `by`, in the cloud's order.
pub async fn estimate(crew: Crew<'_>, cloud: &Cloud, by: &[usize]) -> Found {
    let surface = Surface::fit(crew, cloud).await;
    let mut judge = Judge::new(&surface);
    let mut verdicts = Vec::new();
    let piece_rows = (CELLS_PER_PIECE / cloud.inputs.len()).clamp(16, 500);
    let mut judge_piece = |first: usize| {
        let mut pieces = vec![Piece::default(); by.len()];
        for row in first..cloud.rows().min(first + piece_rows) {
            judge.judge(row, by, &mut verdicts);
            for (Piece { estimates, strengths }, verdict) in pieces.iter_mut().zip(&verdicts) {
                estimates.slopes.push(verdict.slope);
                estimates.marks.push(verdict.mark);
                strengths.extend((row < ROWS_WITH_STRENGTHS).then_some(verdict.strength as f32));
            }
        }
        pieces
    };

    let rows = cloud.rows();
    let roomy = |_| Estimates { slopes: Vec::with_capacity(rows), marks: Vec::with_capacity(rows) };
    let mut found = Found {
        estimates: by.iter().map(roomy).collect(),
        strengths: vec![Vec::new(); by.len()],
        relevant: (0..cloud.inputs.len()).filter(|&input| surface.matters[input]).collect(),
        notes: explain::notes(&surface),
    };
    let firsts: Vec<_> = (0..rows).step_by(piece_rows).collect();
    for wave in firsts.chunks(PIECES_PER_WAVE * crew.size()) {
        let mut mine = Vec::new();
        for &first in wave.iter().skip(crew.rank()).step_by(crew.size()) {
            crew.report("Estimating slopes", first as f64 / rows as f64);
            mine.push(judge_piece(first));
            crew.breathe().await;
        }
        let mut shares: Vec<_> = crew.gather(mine).await.into_iter().map(Vec::into_iter).collect();
        for pieces in (0..wave.len()).filter_map(|at| shares[at % crew.size()].next()) {
            for ((estimates, strengths), piece) in
                found.estimates.iter_mut().zip(&mut found.strengths).zip(pieces)
            {
                estimates.slopes.extend(piece.estimates.slopes);
                estimates.marks.extend(piece.estimates.marks);
                strengths.extend(piece.strengths);
            }
        }
    }
    found
}
