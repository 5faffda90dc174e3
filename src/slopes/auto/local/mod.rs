//! The patchwork: overlapping local polynomials that mend what the trend gets wrong.

mod blend;
mod monomials;
mod patch;
mod sites;
mod tuning;

use crate::crew::Crew;
use crate::slopes::batch::{self, Batch};
use crate::slopes::neighbors::Neighbors;
pub use blend::Blender;
use monomials::Monomials;
use patch::{Fitter, Patch};
use sites::Sites;
pub use sites::{Field, Metric};
use std::{cell::OnceCell, ops::Range};
pub use tuning::{MOST_DIMS, Outlook, Tuner};

/// About how many patches of each size cover a row, if there is time for them.
const OVERLAP: f64 = 20.0;
const LEAST_OVERLAP: f64 = 3.0;
const FEWEST_PATCHES: usize = 40;
/// A cap on the multiplications spent on the patches of one size.
const MOST_WORK: f64 = 1.2e9;
/// Up to this size, patches of half the size are added to get closer to jumps and corners.
const LARGEST_SIZE_TO_HALVE: usize = 120;

pub struct Patchwork {
    sites: Sites,
    monomials: Monomials,
    layers: Vec<Layer>,
    /// See [`Tuner::resolution`].
    resolution: f64,
    /// Whether the patches have all but replaced the trend.
    pub stands_alone: bool,
}

/// Patches of one size.
struct Layer {
    size: usize,
    /// The site at the middle of each patch, and an index of those.
    anchors: Vec<usize>,
    index: Neighbors,
    /// Each is fitted when it is first needed, unless the crew has fitted them all.
    patches: Vec<OnceCell<Patch>>,
    /// How many patches a row blends.
    depth: usize,
}

impl Patchwork {
    /// Lays out the patches, unless the trend alone does as well.
    pub async fn plan(tuner: &Tuner<'_>, metric: Metric) -> Option<Self> {
        let crew = tuner.crew;
        let monomials = tuning::monomials(metric.numbers.len());
        let sites = Sites::new(crew, tuner.field, usize::MAX, metric).await;
        let trial = tuner.choose_size(&sites, &monomials).await?;
        let tiny = tuning::tiny_size(sites.metric.numbers.len());
        let mut sizes = vec![trial.size];
        sizes.extend((trial.size <= LARGEST_SIZE_TO_HALVE).then_some((trial.size / 2).max(tiny + 1)));
        sizes.extend(trial.needs_tiny.then_some(tiny));
        sizes.dedup();
        let mut layers = Vec::new();
        for size in sizes {
            layers.push(Layer::plan(crew, &sites, &monomials, size).await);
        }
        Some(Self {
            sites,
            monomials,
            layers,
            resolution: tuner.resolution,
            stands_alone: trial.replaces_trend(),
        })
    }

    /// Shares the fitting of all the patches.
    pub async fn fit(&self, crew: Crew<'_>) {
        for Layer { size, anchors, patches, .. } in &self.layers {
            let mut fitter = Fitter::new(&self.sites, &self.monomials, *size);
            let mut work = |piece: Range<usize>, bytes: &mut Vec<u8>| {
                anchors[piece].iter().for_each(|&anchor| fitter.fit(anchor).write(bytes));
            };
            let mut take = |piece: Range<usize>, bytes: &[u8]| {
                let mut numbers = batch::read_numbers(bytes);
                patches[piece].iter().for_each(|patch| _ = patch.set(Patch::read(&mut numbers)));
            };
            let batch = Batch {
                stage: Some("Fitting the neighborhoods"),
                items: anchors.len(),
                nanoseconds: Fitter::nanoseconds(&self.monomials, *size),
            };
            batch.run(crew, &mut work, &mut take).await;
        }
    }

    pub fn metric(&self) -> &Metric {
        &self.sites.metric
    }

    pub fn size(&self) -> usize {
        self.layers[0].size
    }

    pub fn blender(&self) -> Blender<'_> {
        Blender::new(self)
    }
}

impl Layer {
    async fn plan(crew: Crew<'_>, sites: &Sites, monomials: &Monomials, size: usize) -> Self {
        let (count, coefficients) = (sites.sites.len() as f64, monomials.len().min(size) as f64);
        let work_per_member = 400.0 + coefficients * coefficients;
        let overlap = (MOST_WORK / work_per_member / count).clamp(LEAST_OVERLAP, OVERLAP);
        let anchors = sites.spread_out(((overlap * count / size as f64) as usize).max(FEWEST_PATCHES));
        let places: Vec<_> = anchors.iter().flat_map(|&anchor| sites.place(anchor)).copied().collect();
        let index = Neighbors::build(crew, &places, sites.metric.dims()).await;
        let patches = anchors.iter().map(|_| OnceCell::new()).collect();
        Self { size, anchors, index, patches, depth: (1.2 * overlap).ceil() as usize }
    }
}
