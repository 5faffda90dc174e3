//! Reads a patchwork at a point, by blending the patches around it.
//!
//! Each counts by the inverse square of its error, the row's own miss included, so a patch that straddles a
//! jump, or lies across one from the row, counts for almost nothing.

use super::patch::{Fitter, Patch};
use super::{Metric, Patchwork};
use crate::slopes::auto::Reading;
use crate::slopes::neighbors::Search;

/// What a row's own miss adds to a patch's error.
const OWN_MISS: f64 = 0.2;
/// The patches overlap, so blending them cancels only some of their error.
const ERROR_AFTER_BLENDING: f64 = 0.55;
/// What the variance between the patches' slopes adds to that of their blend.
const DISAGREEMENT: f64 = 0.12;

pub struct Blender<'a> {
    patchwork: &'a Patchwork,
    /// By layer.
    searches: Vec<Search<'a>>,
    fitters: Vec<Fitter<'a>>,
    /// The last point's patches.
    shares: Vec<Share<'a>>,
    /// By coordinate, the weighted sums of the slopes, of their squares and of their errors.
    sums: Vec<[f64; 3]>,
    place: Vec<f64>,
    offset: Vec<f64>,
    gradient: Vec<f64>,
    room: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Share<'a> {
    layer: usize,
    anchor: usize,
    patch: &'a Patch,
    distance_squared: f64,
    weight: f64,
}

impl<'a> Blender<'a> {
    pub fn new(patchwork: &'a Patchwork) -> Self {
        let Patchwork { sites, monomials, layers, .. } = patchwork;
        let dims = sites.metric.numbers.len();
        Self {
            patchwork,
            searches: layers.iter().map(|layer| layer.index.search(layer.depth)).collect(),
            fitters: layers.iter().map(|layer| Fitter::new(sites, monomials, layer.size)).collect(),
            shares: Vec::new(),
            sums: vec![[0.0; 3]; dims],
            place: Vec::new(),
            offset: vec![0.0; dims],
            gradient: vec![0.0; dims],
            room: vec![0.0; 2 * monomials.len()],
        }
    }

    /// Corrects the trend's reading at a point, given the response seen there if there is one.
    pub fn correct(&mut self, point: &[f64], response: Option<f64>, reading: &mut Reading) {
        let Patchwork { sites, resolution, .. } = self.patchwork;
        self.move_to(point);
        self.find_patches();
        self.sums.fill([0.0; 3]);
        let (mut total, mut level) = (0.0, 0.0);
        for index in 0..self.shares.len() {
            let share @ Share { patch, distance_squared, .. } = self.shares[index];
            let value = self.evaluate(share, reading.level);
            let miss = response.map_or(0.0, |response| response - value);
            let area = patch.radius * patch.radius;
            let remoteness = 1.0 + 2.0 * distance_squared / area;
            let trust =
                area / (patch.error + resolution / 20.0 + OWN_MISS * miss * miss) / (remoteness * remoteness);
            let weight = trust * trust;
            for (dim, &(input, stretch)) in sites.metric.numbers.iter().enumerate() {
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
            self.shares[index].weight = weight;
        }
        if total > 0.0 {
            reading.level = level / total;
            for (&(input, _), sums) in sites.metric.numbers.iter().zip(&self.sums) {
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
        for share in self.shares.clone() {
            (total, level) = (total + share.weight, level + share.weight * self.evaluate(share, trend));
        }
        if total > 0.0 { level / total } else { trend }
    }

    /// The field's rows in the patches last blended, each with its total weight.
    pub fn members(&mut self) -> Vec<(usize, f64)> {
        let sites = &self.patchwork.sites.sites;
        let mut weights = vec![0.0; sites.len()];
        for share in &self.shares {
            let fitter = &mut self.fitters[share.layer];
            fitter.gather(share.anchor);
            for (&site, weight) in fitter.members.iter().zip(&fitter.weights) {
                weights[site] += share.weight * weight;
            }
        }
        sites.iter().map(|site| site.first).zip(weights).filter(|&(_, weight)| weight > 0.0).collect()
    }

    fn move_to(&mut self, point: &[f64]) {
        self.place.clear();
        self.patchwork.metric().locate(|input| point[input], &mut self.place);
    }

    fn find_patches(&mut self) {
        self.shares.clear();
        for (layer, search) in self.searches.iter_mut().enumerate() {
            let super::Layer { anchors, patches, .. } = &self.patchwork.layers[layer];
            for near in search.nearest(&self.place) {
                if Metric::is_same_cell(near.distance_squared()) {
                    let (anchor, distance_squared) = (anchors[near.row()], near.distance_squared().into());
                    let patch = patches[near.row()].get_or_init(|| self.fitters[layer].fit(anchor));
                    self.shares.push(Share { layer, anchor, patch, distance_squared, weight: 0.0 });
                }
            }
        }
    }

    /// A patch's value at the place. It also sets the gradient.
    fn evaluate(&mut self, Share { anchor, patch, .. }: Share, trend: f64) -> f64 {
        let Patchwork { sites, monomials, .. } = self.patchwork;
        for ((offset, own), anchor) in self.offset.iter_mut().zip(&self.place).zip(sites.place(anchor)) {
            *offset = (own - anchor) / patch.radius;
        }
        let own = monomials.evaluate(&patch.coefficients, &self.offset, &mut self.gradient, &mut self.room);
        own + patch.trend_share * trend
    }
}
