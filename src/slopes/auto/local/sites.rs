//! The rows as local fits see them: a few coordinates each, with repeats merged.

use crate::crew::Crew;
use crate::slopes::cloud::hashed;
use crate::slopes::neighbors::Neighbors;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Between the cells of different categories. It is far beyond any distance within one.
const CELL_GAP: f64 = 1000.0;

/// The rows that local fits may use, with all that is known of them.
pub struct Field {
    /// The table's row for each.
    pub rows: Vec<usize>,
    /// Places on the axes, by input. Empty for an input that isn't a candidate.
    pub columns: Vec<Vec<f64>>,
    /// The response and the trend's residual, in the order of [`super::patch::Base`].
    pub values: Vec<[f64; 2]>,
    /// See [`crate::slopes::auto::trend::Trend::optimism`].
    pub optimism: Vec<f64>,
}

/// Which inputs decide what is near, and how much.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    /// Each with the stretch of its axis.
    pub numbers: Vec<(usize, f64)>,
    /// Rows that differ in one of these are never neighbors.
    pub categories: Vec<usize>,
}

impl Metric {
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.numbers.iter().map(|&(input, _)| input).chain(self.categories.iter().copied())
    }

    pub fn dims(&self) -> usize {
        self.numbers.len() + self.categories.len()
    }

    pub fn locate(&self, place_on: impl Fn(usize) -> f64, coordinates: &mut Vec<f64>) {
        coordinates.extend(self.numbers.iter().map(|&(input, stretch)| stretch * place_on(input)));
        coordinates.extend(self.categories.iter().map(|&input| CELL_GAP * place_on(input)));
    }

    pub fn is_same_cell(distance_squared: f32) -> bool {
        f64::from(distance_squared) < CELL_GAP * CELL_GAP / 2.0
    }
}

pub struct Sites {
    pub metric: Metric,
    coordinates: Vec<f64>,
    pub sites: Vec<Site>,
    pub index: Neighbors,
}

#[derive(Default)]
pub struct Site {
    /// The first of the field's rows that is here.
    pub first: usize,
    pub count: f64,
    pub means: [f64; 2],
    /// The variance among the rows here, which no fit can explain.
    pub scatter: [f64; 2],
    pub optimism: f64,
}

impl Sites {
    /// Of the field's first `rows` rows. Merging means that leaving one site out leaves out its repeats too.
    pub async fn new(crew: Crew<'_>, field: &Field, rows: usize, metric: Metric) -> Self {
        let rows = rows.min(field.rows.len());
        let (mut coordinates, mut sites) =
            (Vec::with_capacity(rows * metric.dims()), Vec::with_capacity(rows));
        let mut known = FxHashMap::with_capacity_and_hasher(rows, FxBuildHasher);
        for row in 0..rows {
            let start = coordinates.len();
            metric.locate(|input| field.columns[input][row], &mut coordinates);
            let hash = coordinates[start..].iter().fold(0, |hash, x| hashed(hash, x.to_bits()));
            let site = *known.entry(hash).or_insert(sites.len());
            if site == sites.len() {
                sites.push(Site { first: row, optimism: field.optimism[row], ..Site::default() });
            } else {
                coordinates.truncate(start);
            }
            let Site { count, means, scatter, .. } = &mut sites[site];
            *count += 1.0;
            for ((mean, scatter), value) in means.iter_mut().zip(scatter).zip(field.values[row]) {
                let gap = value - *mean;
                *mean += gap / *count;
                *scatter += (gap * (value - *mean) - *scatter) / *count;
            }
            if row % 50_000 == 0 {
                crew.breathe().await;
            }
        }
        let index = Neighbors::build(crew, &coordinates, metric.dims()).await;
        Self { metric, coordinates, sites, index }
    }

    pub fn place(&self, site: usize) -> &[f64] {
        &self.coordinates[site * self.metric.dims()..][..self.metric.dims()]
    }

    /// About `count` sites, spread over the space as the rows are.
    pub fn spread_out(&self, count: usize) -> Vec<usize> {
        let order = self.index.order();
        let count = count.clamp(1, order.len());
        let rank = |at: usize| ((2 * at + 1) as u64 * order.len() as u64 / (2 * count) as u64) as usize;
        (0..count).map(|at| order[rank(at)] as usize).collect()
    }
}
