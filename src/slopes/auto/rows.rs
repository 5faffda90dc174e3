//! Chooses the rows that Auto learns from, and fits the trend to them.

use super::axis::Axis;
use super::sample::Sample;
use super::trend::Trend;
use crate::crew::Crew;
use crate::slopes::cloud::{Cloud, hashed};
use crate::table::order::sorted_by;
use rustc_hash::FxHashMap;

/// The trend is fitted to as many rows as make this many cells, within the limits below.
const TREND_CELLS: usize = 400_000;
const TREND_ROWS: (usize, usize) = (3000, 20_000);
/// Scatter below this, in standard units, is little.
const QUIET: f64 = 0.04;
/// So many cells are checked for gaps between two breaths.
const BREATH_CELLS: usize = 200_000;

/// The trend and its rows. It is found on a few rows first, which is all it takes where there is little noise.
pub async fn fit_trend(crew: Crew<'_>, cloud: &Cloud<'_>, axes: &[Axis]) -> (Trend, Vec<usize>) {
    let (few, most) = TREND_ROWS;
    let many = (TREND_CELLS / axes.len()).clamp(few, most).min(cloud.rows());
    let mut fitted = fit_trend_to(crew, cloud, axes, if many > 2 * few { few } else { many }, None).await;
    if many > 2 * few && fitted.0.scatter >= QUIET {
        fitted = fit_trend_to(crew, cloud, axes, many, Some(&fitted.0)).await;
    }
    fitted
}

/// Rows with gaps are left out if there are enough others. If not, the gaps are filled to learn which inputs
/// matter, and only gaps in those count.
async fn fit_trend_to(
    crew: Crew<'_>,
    cloud: &Cloud<'_>,
    axes: &[Axis],
    wanted: usize,
    draft: Option<&Trend>,
) -> (Trend, Vec<usize>) {
    let fit = async |rows: Vec<usize>| {
        let sample = Sample::new(crew, cloud, axes, without_copies(cloud, rows)).await;
        (Trend::fit(crew, &sample, draft).await, sample.rows)
    };
    let all: Vec<_> = (0..axes.len()).collect();
    let complete = complete_rows(crew, cloud, axes, &all, wanted).await;
    if 4 * complete.len() >= 3 * wanted {
        return fit(complete).await;
    }
    let (filled, rows) = fit(cloud.order[..wanted].to_vec()).await;
    let mattering: Vec<_> = all.into_iter().filter(|&input| filled.inputs[input].matters).collect();
    let complete = complete_rows(crew, cloud, axes, &mattering, wanted).await;
    let enough = complete.len() >= (wanted / 4).max(20 * mattering.len());
    if enough && complete != cloud.order[..wanted] { fit(complete).await } else { (filled, rows) }
}

/// The first rows that have a number for each of some inputs.
pub async fn complete_rows(
    crew: Crew<'_>,
    cloud: &Cloud<'_>,
    axes: &[Axis],
    inputs: &[usize],
    most: usize,
) -> Vec<usize> {
    let gapped = inputs.iter().filter(|&&input| axes[input].scale().is_some_and(|scale| scale.has_gaps));
    let columns: Vec<_> = gapped.filter_map(|&input| cloud.inputs[input].numbers()).collect();
    let is_complete = |&&row: &&usize| columns.iter().all(|values| values[row].is_finite());
    let mut rows = Vec::new();
    for piece in cloud.order.chunks(BREATH_CELLS / (columns.len() + 1) + 1) {
        rows.extend(piece.iter().filter(is_complete).take(most - rows.len()));
        if rows.len() == most {
            break;
        }
        crew.breathe().await;
    }
    rows
}

/// Where targets seldom tie, identical rows are one measurement written twice, and no extra evidence.
fn without_copies(cloud: &Cloud, rows: Vec<usize>) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    let is_first = |&row: &usize| {
        let keys = cloud.inputs.iter().map(|input| input.sort_key(row));
        let hash = keys.fold(hashed(0, (cloud.target[row] + 0.0).to_bits()), hashed);
        *firsts.entry(hash).or_insert(row) == row
    };
    let originals: Vec<_> = rows.iter().copied().filter(is_first).collect();
    if originals.len() == rows.len() {
        return rows;
    }
    let mut targets = sorted_by(originals.iter().map(|&row| cloud.target[row]).collect(), |&target| target);
    targets.dedup();
    if targets.len() >= 40 && 2 * targets.len() > originals.len() { originals } else { rows }
}
