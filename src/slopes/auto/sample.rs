//! The rows that the trend is fitted to, scaled and without gaps.

use super::algebra::{mean, variance};
use super::axis::Axis;
use crate::crew::Crew;
use crate::slopes::Cloud;
use crate::table::order::sorted_by;

/// The rows that place a number's bins and count its ties.
const ROWS_SURVEYED: usize = 2000;

pub struct Sample<'a> {
    /// The table's row for each of these.
    pub rows: Vec<usize>,
    /// One for each input, then a 0-or-1 category for each input whose gaps were filled.
    pub columns: Vec<Variable<'a>>,
    /// How many of the columns are inputs.
    pub inputs: usize,
    /// In the table's units.
    pub target: Vec<f64>,
}

pub struct Variable<'a> {
    pub axis: &'a Axis,
    pub values: Vec<f64>,
    pub variance: f64,
    pub bins: Bins,
}

static GAP_AXIS: Axis = Axis::Category(Vec::new());

impl<'a> Sample<'a> {
    pub async fn new(crew: Crew<'_>, cloud: &Cloud<'_>, axes: &'a [Axis], rows: Vec<usize>) -> Self {
        let (mut columns, mut gaps) = (Vec::new(), Vec::new());
        for (axis, input) in axes.iter().zip(&cloud.inputs) {
            crew.breathe().await;
            let mut values: Vec<_> = rows.iter().map(|&row| axis.place(input, row)).collect();
            let present: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
            if present.len() < values.len() {
                gaps.push(Variable::new(
                    &GAP_AXIS,
                    values.iter().map(|value| value.is_nan().into()).collect(),
                ));
                let filler = mean(&present);
                values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = filler);
            }
            columns.push(Variable::new(axis, values));
        }
        columns.append(&mut gaps);
        Self {
            target: rows.iter().map(|&row| cloud.target[row]).collect(),
            rows,
            columns,
            inputs: axes.len(),
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The columns that vary among these rows.
    pub fn varying(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(|&column| self.columns[column].bins.centers.len() > 1)
    }

    /// Those of them that hold numbers.
    pub fn numbers(&self) -> impl Iterator<Item = usize> + Clone {
        self.varying().filter(|&column| self.columns[column].is_number())
    }
}

impl<'a> Variable<'a> {
    fn new(axis: &'a Axis, values: Vec<f64>) -> Self {
        let is_category = matches!(axis, Axis::Category(_));
        let bins = Bins::new(&values, if is_category { values.len() } else { ROWS_SURVEYED }, is_category);
        Self { axis, variance: variance(&values), values, bins }
    }

    pub fn is_number(&self) -> bool {
        self.axis.scale().is_some()
    }
}

/// Runs of values that hold about equally many rows. Equal values share a bin.
pub struct Bins {
    pub of_row: Vec<u8>,
    pub centers: Vec<f64>,
    /// Halfway between each bin and the next.
    pub edges: Vec<f64>,
    /// About how many rows share each value.
    pub ties: f64,
}

impl Bins {
    const WANTED: usize = 32;

    /// Rows come in random order, so the first `surveyed` place the bins well enough.
    pub fn new(values: &[f64], surveyed: usize, one_per_value: bool) -> Self {
        let sorted = sorted_by(values[..surveyed.min(values.len())].to_vec(), |&value| value);
        let runs: Vec<_> = sorted.chunk_by(|a, b| a == b).collect();
        let size =
            if one_per_value || runs.len() <= Self::WANTED { 1 } else { sorted.len().div_ceil(Self::WANTED) };
        let (mut edges, mut held) = (Vec::new(), 0);
        for pair in runs.windows(2) {
            held += pair[0].len();
            if held >= size {
                edges.push((pair[0][0] + pair[1][0]) / 2.0);
                held = 0;
            }
        }
        let of_row: Vec<_> = values.iter().map(|&x| edges.partition_point(|&edge| edge < x) as u8).collect();
        let ties = sorted.len() as f64 / runs.len() as f64;
        let mut bins = Self { of_row, ties, centers: vec![0.0; edges.len() + 1], edges };
        let [sums, counts] = bins.sums(values, &vec![1.0; values.len()]);
        bins.centers = sums.iter().zip(counts).map(|(sum, count)| sum / count.max(1.0)).collect();
        bins
    }

    /// About `wanted` of the edges.
    pub fn spaced_edges(&self, wanted: usize) -> impl Iterator<Item = f64> {
        let stride = self.centers.len().div_ceil(wanted);
        self.edges.iter().copied().skip(stride - 1).step_by(stride)
    }

    /// The sums of two columns over each bin.
    pub fn sums(&self, first: &[f64], second: &[f64]) -> [Vec<f64>; 2] {
        let mut sums = [[0.0; 2]; 256];
        for ((&bin, first), second) in self.of_row.iter().zip(first).zip(second) {
            let sum = &mut sums[usize::from(bin)];
            *sum = [sum[0] + first, sum[1] + second];
        }
        [0, 1].map(|which| sums[..self.centers.len()].iter().map(|sum| sum[which]).collect())
    }
}
