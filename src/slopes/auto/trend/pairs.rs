//! Proposes terms in which inputs act only together, and which no single input would therefore lead to.

use super::factor::Feature;
use super::menu::{Dish, Profile};
use super::propose::{Market, Proposal};
use super::pursuit::Pursuit;
use crate::slopes::auto::algebra::{add_scaled, dot, product};
use crate::slopes::auto::sample::Bins;
use crate::table::order::sorted_by;

/// The side of the grid in which the residuals of a pair of inputs are summed.
const CELLS: usize = 8;
const PAIRS_FOLLOWED: usize = 4;
/// A cap on rows × pairs.
const MOST_WORK: usize = 200_000_000;

type Grid = [[f64; CELLS]; CELLS];

/// What the residuals show in the grid of two columns.
struct Pattern {
    columns: [usize; 2],
    strength: f64,
    /// Its curve along the first column.
    side: Vec<f64>,
    /// The χ² of all the cells.
    unevenness: f64,
}

fn cell_of(bin: usize, bins: &Bins) -> usize {
    bin * CELLS / bins.centers.len()
}

impl Pursuit<'_> {
    pub async fn unexplained_pair(&self) -> Option<[usize; 2]> {
        let patterns = if self.is_exact() { Vec::new() } else { self.patterns().await };
        let clearest = patterns.into_iter().max_by(|a, b| a.unevenness.total_cmp(&b.unevenness))?;
        (clearest.unevenness > 1.5 * (CELLS * CELLS) as f64).then_some(clearest.columns)
    }

    /// The pairs with the strongest patterns.
    async fn patterns(&self) -> Vec<Pattern> {
        let sample = self.sample;
        let varying: Vec<_> = sample.varying().collect();
        let rows = (2 * MOST_WORK / (varying.len() * varying.len()).max(1)).min(sample.len());
        let pulls = product(&self.roots[..rows], &self.regression.residuals);
        let cell_variance = dot(&pulls, &pulls).max(f64::MIN_POSITIVE) / (CELLS * CELLS) as f64;
        let cells = |&column: &usize| -> Vec<u8> {
            let bins = &sample.columns[column].bins;
            bins.of_row[..rows].iter().map(|&bin| cell_of(bin.into(), bins) as u8).collect()
        };
        let cells: Vec<_> = varying.iter().map(cells).collect();

        let mut patterns: Vec<Pattern> = Vec::new();
        for first in 0..varying.len() {
            self.crew.breathe().await;
            for second in 0..first {
                let mut grid = Grid::default();
                for ((&across, &down), pull) in cells[first].iter().zip(&cells[second]).zip(&pulls) {
                    grid[usize::from(across) % CELLS][usize::from(down) % CELLS] += pull;
                }
                let (strength, side) = strongest_pattern(&grid);
                let unevenness = dot(grid.as_flattened(), grid.as_flattened()) / cell_variance;
                patterns.push(Pattern {
                    columns: [varying[first], varying[second]],
                    strength,
                    side,
                    unevenness,
                });
            }
            patterns = sorted_by(patterns, |pattern| -pattern.strength);
            patterns.truncate(PAIRS_FOLLOWED);
        }
        patterns
    }
}

impl Market<'_> {
    /// For the pairs whose grids show the strongest pattern, the product of two factors that is most like it.
    pub async fn in_pairs(&self) -> Vec<Proposal> {
        let pursuit = self.pursuit();
        let sample = pursuit.sample;
        let mut proposals = Vec::new();
        'pairs: for Pattern { columns: [mut held, mut free], side, .. } in pursuit.patterns().await {
            pursuit.crew.breathe().await;
            let bins = |column: usize| &sample.columns[column].bins;
            let mut values: Vec<_> =
                (0..bins(held).centers.len()).map(|bin| side[cell_of(bin, bins(held))]).collect();
            let mut chosen: Vec<(f64, &Dish)> = Vec::new();
            // Each side in turn takes the factor that suits the other's.
            for _ in 0..3 {
                let bins_of_rows = bins(held).of_row.iter().zip(&*pursuit.roots);
                let column: Vec<_> =
                    bins_of_rows.map(|(&bin, root)| values[usize::from(bin)] * root).collect();
                let sums = bins(free)
                    .sums(&product(&column, &pursuit.regression.residuals), &product(&column, &column));
                let profile = Profile::new(sums, &[]);
                let Some(best) = self.best_dish(&mut pursuit.menu(free).dishes.iter(), &profile) else {
                    continue 'pairs;
                };
                values.clone_from(&best.1.values);
                chosen.push(best);
                (held, free) = (free, held);
            }
            let (gain, _) = chosen[2];
            proposals
                .push(self.proposal(chosen[1..].iter().map(|(_, dish)| dish.factor.clone()).collect(), gain));
            if [held, free].iter().all(|&column| sample.columns[column].is_number()) {
                let line = |slant: f64| vec![(Feature::Input(held), 1.0), (Feature::Input(free), slant)];
                let lines = [line(1.0), line(-1.0), vec![(Feature::product(held, free), 1.0)]];
                proposals.extend(lines.into_iter().filter_map(|line| self.along(line)));
            }
        }
        proposals
    }
}

/// How strongly a grid looks like a product of two curves, and the curve across it.
fn strongest_pattern(grid: &Grid) -> (f64, Vec<f64>) {
    // The plain product of the two inputs is only one pattern, so it needs less strength to stand out.
    const HEAD_START: f64 = 1.5;
    let ramp: [f64; CELLS] = std::array::from_fn(|cell| (cell as f64 - 3.5) / 42_f64.sqrt());
    let plain = HEAD_START * dot(&ramp, &grid.map(|row| dot(&row, &ramp))).abs();
    let (strength, side) = top_singular(grid);
    if plain > strength { (plain, ramp.to_vec()) } else { (strength, side) }
}

/// The largest singular value of a square matrix and its left vector, roughly, by power iteration.
pub fn top_singular(rows: &[impl AsRef<[f64]>]) -> (f64, Vec<f64>) {
    let length = |row: &[f64]| dot(row, row).sqrt();
    let longest = rows.iter().map(AsRef::as_ref).max_by(|a, b| length(a).total_cmp(&length(b)));
    let mut right = longest.unwrap_or_default().to_vec();
    let mut left = vec![0.0; rows.len()];
    for _ in 0..5 {
        let scale = length(&right).max(f64::MIN_POSITIVE);
        left.iter_mut().zip(rows).for_each(|(left, row)| *left = dot(row.as_ref(), &right) / scale);
        let scale = length(&left).max(f64::MIN_POSITIVE);
        right.fill(0.0);
        left.iter().zip(rows).for_each(|(left, row)| add_scaled(&mut right, left / scale, row.as_ref()));
    }
    (length(&right), left)
}
