//! The patchwork: overlapping local polynomials that mend what the trend gets wrong.
//!
//! A row blends the patches around it. Each counts by the inverse square of its error, the row's own miss
//! included, so a patch that straddles a jump, or lies across one from the row, counts for almost nothing.

mod patch;
mod sites;
mod tuning;

use super::Reading;
use crate::crew::Crew;
use crate::slopes::neighbors::{Neighbors, Search};
use patch::{Fitter, Monomials, Patch};
use sites::Sites;
pub use sites::{Field, Metric};
pub use tuning::{MOST_DIMS, Outlook, Tuner};

/// About how many patches of each size cover a row, if there is time for them.
const OVERLAP: f64 = 20.0;
/// A cap on the multiplications spent on the patches of one size.
const MOST_WORK: f64 = 1.2e9;
/// Up to this size, patches of half the size are added to get closer to jumps and corners.
const LARGEST_SIZE_TO_HALVE: usize = 120;

/// What a row's own miss adds to a patch's error.
const OWN_MISS: f64 = 0.2;
/// The patches overlap, so blending them cancels only some of their error.
const ERROR_AFTER_BLENDING: f64 = 0.55;
/// What the variance between the patches' slopes adds to that of their blend.
const DISAGREEMENT: f64 = 0.12;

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
    patches: Vec<Patch>,
    anchors: Neighbors,
    /// How many patches a row blends.
    depth: usize,
}

impl Patchwork {
    /// None if the trend alone does as well. `crew` shares the fitting; the tuner's crew only breathes.
    pub async fn fit(crew: Crew<'_>, tuner: &Tuner<'_>, metric: Metric) -> Option<Self> {
        let monomials = tuning::monomials(metric.numbers.len());
        let sites = Sites::new(crew, tuner.field, usize::MAX, metric).await;
        let trial = tuner.choose_size(&sites, &monomials).await?;
        let half = (trial.size / 2).max(2 * monomials.counts[1]);
        let mut layers = Vec::new();
        for size in [trial.size].into_iter().chain((trial.size <= LARGEST_SIZE_TO_HALVE).then_some(half)) {
            layers.push(Layer::fit(crew, &sites, &monomials, size).await);
        }
        Some(Self {
            sites,
            monomials,
            layers,
            resolution: tuner.resolution,
            stands_alone: trial.replaces_trend(),
        })
    }

    pub fn metric(&self) -> &Metric {
        &self.sites.metric
    }

    pub fn size(&self) -> usize {
        self.layers[0].size
    }

    pub fn blender(&self) -> Blender<'_> {
        let searches = self.layers.iter().map(|layer| layer.anchors.search(layer.depth)).collect();
        let (place, offset, gradient, room, shares, sums) = Default::default();
        Blender { patchwork: self, searches, place, offset, gradient, room, shares, sums }
    }
}

impl Layer {
    async fn fit(crew: Crew<'_>, sites: &Sites, monomials: &Monomials, size: usize) -> Self {
        let coefficients = monomials.counts[monomials.counts.len() - 1].min(size) as f64;
        let work_per_member = 400.0 + coefficients * coefficients;
        let overlap = (MOST_WORK / work_per_member / sites.sites.len() as f64).clamp(3.0, OVERLAP);
        let anchors = sites.spread_out(((overlap * sites.sites.len() as f64 / size as f64) as usize).max(40));
        let pieces: Vec<_> = anchors.chunks((5e6 / work_per_member / size as f64) as usize + 1).collect();
        let mut fitter = Fitter::new(sites, monomials, size);
        let fit = |piece: usize| pieces[piece].iter().map(|&anchor| fitter.fit(anchor)).collect::<Vec<_>>();
        let patches =
            crew.map("Fitting the neighborhoods", pieces.len(), fit).await.into_iter().flatten().collect();
        let places: Vec<_> = anchors.iter().flat_map(|&anchor| sites.place(anchor)).copied().collect();
        let anchors = Neighbors::build(crew, &places, sites.metric.dims()).await;
        Self { size, patches, anchors, depth: (1.2 * overlap).ceil() as usize }
    }
}

/// Reads a patchwork at one point after another.
pub struct Blender<'a> {
    patchwork: &'a Patchwork,
    searches: Vec<Search<'a>>,
    place: Vec<f64>,
    offset: Vec<f64>,
    gradient: Vec<f64>,
    room: Vec<f64>,
    /// The last point's patches, each with its layer and weight.
    shares: Vec<(&'a Layer, &'a Patch, f64)>,
    /// By coordinate, the weighted sums of the slopes, of their squares and of their errors.
    sums: Vec<[f64; 3]>,
}

impl Blender<'_> {
    /// Corrects the trend's reading at a point, given the response seen there if there is one.
    pub fn correct(&mut self, point: &[f64], response: Option<f64>, reading: &mut Reading) {
        let Patchwork { sites, layers, resolution, .. } = self.patchwork;
        let numbers = &sites.metric.numbers;
        self.move_to(point);
        self.shares.clear();
        for (layer, search) in layers.iter().zip(&mut self.searches) {
            let near = search
                .nearest(&self.place)
                .iter()
                .filter(|anchor| Metric::is_same_cell(anchor.distance_squared()));
            self.shares.extend(
                near.map(|anchor| {
                    (layer, &layer.patches[anchor.row()], f64::from(anchor.distance_squared()))
                }),
            );
        }
        self.sums.clear();
        self.sums.resize(numbers.len(), [0.0; 3]);
        let (mut total, mut level) = (0.0, 0.0);
        for share in 0..self.shares.len() {
            let (_, patch, distance_squared) = self.shares[share];
            let value = self.evaluate(patch, reading.level);
            let miss = response.map_or(0.0, |response| response - value);
            let area = patch.radius * patch.radius;
            let remoteness = 1.0 + 2.0 * distance_squared / area;
            let trust =
                area / (patch.error + resolution / 20.0 + OWN_MISS * miss * miss) / (remoteness * remoteness);
            let weight = trust * trust;
            for (dim, &(input, stretch)) in numbers.iter().enumerate() {
                let slope =
                    patch.trend_share * reading.slopes[input] + stretch * self.gradient[dim] / patch.radius;
                let [own, inherited] = patch.slope_errors[dim];
                let error =
                    ERROR_AFTER_BLENDING * own * stretch + inherited * reading.variances[input].sqrt();
                for (sum, value) in self.sums[dim].iter_mut().zip([slope, slope * slope, error]) {
                    *sum += weight * value;
                }
            }
            (total, level) = (total + weight, level + weight * value);
            self.shares[share].2 = weight;
        }
        if total > 0.0 {
            reading.level = level / total;
            for (&(input, _), sums) in numbers.iter().zip(&self.sums) {
                let [slope, square, error] = sums.map(|sum| sum / total);
                reading.slopes[input] = slope;
                reading.variances[input] = error * error + DISAGREEMENT * (square - slope * slope).max(0.0);
            }
        }
    }

    /// The prediction at another point of the patches last blended, given the trend's there.
    pub fn extend_to(&mut self, point: &[f64], trend: f64) -> f64 {
        self.move_to(point);
        let (mut total, mut level) = (0.0, 0.0);
        for (_, patch, weight) in self.shares.clone() {
            (total, level) = (total + weight, level + weight * self.evaluate(patch, trend));
        }
        if total > 0.0 { level / total } else { trend }
    }

    /// The field's rows in the patches last blended, each with its total weight.
    pub fn members(&self) -> Vec<(usize, f64)> {
        let Patchwork { sites, monomials, .. } = self.patchwork;
        let mut weights = vec![0.0; sites.sites.len()];
        for &(layer, patch, share) in &self.shares {
            let mut fitter = Fitter::new(sites, monomials, layer.size);
            fitter.gather(patch.anchor);
            for (&site, weight) in fitter.members.iter().zip(&fitter.weights) {
                weights[site] += share * weight;
            }
        }
        sites.sites.iter().map(|site| site.first).zip(weights).filter(|&(_, weight)| weight > 0.0).collect()
    }

    fn move_to(&mut self, point: &[f64]) {
        self.place.clear();
        self.patchwork.metric().locate(|input| point[input], &mut self.place);
        self.gradient.resize(self.patchwork.metric().numbers.len(), 0.0);
    }

    fn evaluate(&mut self, patch: &Patch, trend: f64) -> f64 {
        let anchor = self.patchwork.sites.place(patch.anchor);
        self.offset.clear();
        self.offset.extend(self.place.iter().zip(anchor).map(|(own, anchor)| (own - anchor) / patch.radius));
        let own = self.patchwork.monomials.evaluate(
            &patch.coefficients,
            &self.offset,
            &mut self.gradient,
            &mut self.room,
        );
        own + patch.trend_share * trend
    }
}
