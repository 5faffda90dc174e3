//! Finds a large simplex among the sites, and with it the dimensions that only repeat others.
//!
//! This is Gauss–Jordan elimination on affine functions, starting from 1 and the coordinates. Each in turn
//! becomes 1 at the site where it is largest, and all the others become 0 there. They end as barycentric
//! coordinates. One that is near 0 at every site is an equation that the inputs obey.

use super::sites::Sites;
use crate::crew::Crew;

/// Sites that stray from a plane by less than this share of the range lie in it.
const FLAT: f64 = 1e-6;
/// A dimension with a smaller coefficient than this has no part in an equation.
const UNINVOLVED: f64 = 1e-4;
const BREATH_CELLS: usize = 1 << 20;

pub struct Frame {
    pub corners: Vec<usize>,
    /// For each corner, the function that is 1 there and 0 at the others: a constant, then coefficients.
    pub barycentric: Vec<Vec<f64>>,
    /// The dimensions that follow from earlier ones, each with the earlier ones that it follows from.
    pub redundant: Vec<(usize, Vec<usize>)>,
}

impl Frame {
    /// There must be a site.
    pub async fn new(crew: Crew<'_>, sites: &Sites<'_>) -> Self {
        let dims = sites.dims();
        let unit = |index| (0..=dims).map(|term| f64::from(term == index)).collect::<Vec<_>>();
        let mut functions: Vec<_> = (0..=dims).map(unit).collect();
        let (mut corners, mut redundant) = (Vec::new(), Vec::new());
        for index in 0..=dims {
            let mut pivot = functions[index].clone();
            let (mut corner, mut peak) = (0, 0.0_f64);
            let stretch = BREATH_CELLS / (dims + 1);
            for start in (0..sites.len()).step_by(stretch) {
                for site in start..sites.len().min(start + stretch) {
                    let value = evaluate(&pivot[..=index], sites.point(site));
                    if value.abs() > peak.abs() {
                        (corner, peak) = (site, value);
                    }
                }
                crew.breathe().await;
            }
            if peak.abs() < FLAT {
                let sources = (0..index - 1).filter(|&dim| pivot[dim + 1].abs() > UNINVOLVED);
                redundant.push((index - 1, sources.collect()));
                continue;
            }
            pivot.iter_mut().for_each(|term| *term /= peak);
            for function in &mut functions {
                let there = evaluate(function, sites.point(corner));
                function.iter_mut().zip(&pivot).for_each(|(term, pivot)| *term -= there * pivot);
            }
            functions[index] = pivot;
            corners.push(corner);
        }
        Self { corners, barycentric: functions, redundant }
    }
}

pub fn evaluate(function: &[f64], point: &[f64]) -> f64 {
    function[1..].iter().zip(point).fold(function[0], |sum, (coefficient, x)| sum + coefficient * x)
}
