//! Triangulates one block of neighboring sites, and as much around it as their stars need.
//!
//! Blocks let a crew share the work and keep the memory small. Sites are known here by their place in the
//! tree's order, in which a block is a range and fills a box that holds no other site.
//!
//! Invariant: once built, no site at all lies inside the sphere of a simplex that touches the block.

use super::mesh::{self, INFINITY, Mesh};
use crate::crew::Crew;
use crate::slopes::published::STAGE;
use crate::slopes::published::frame::evaluate;
use crate::slopes::published::space::Space;
use std::ops::Range;

const MAX_BYTES: usize = 500_000_000;
/// So many simplices are made or read between two breaths.
const BREATH_SIMPLICES: usize = 20_000;
/// Each round of insertions is this many times as dense as the one before.
const REFINEMENT: usize = 4;
/// A plane is searched as a sphere of this radius.
const HUGE_RADIUS: f64 = 1e9;

pub struct Block<'a> {
    space: &'a Space<'a>,
    /// Each site's place in the tree's order.
    places: &'a [u32],
    own: Range<usize>,
    mesh: Box<dyn Mesh>,
    view: View,
    inserted: Vec<bool>,
    point: Vec<f64>,
    /// Simplices handled since the last breath.
    effort: usize,
}

/// The mesh's coordinates, in which the bulk of the block is about 1 across and near 0.
struct View {
    origin: Vec<f64>,
    zoom: f64,
}

impl View {
    fn new(sample: &[&[f64]]) -> Self {
        let median = |value: &dyn Fn(&[f64]) -> f64| {
            let mut values: Vec<_> = sample.iter().map(|point| value(point)).collect();
            values.sort_unstable_by(f64::total_cmp);
            values[values.len() / 2]
        };
        let origin: Vec<_> = (0..sample[0].len()).map(|dim| median(&|point| point[dim])).collect();
        let spread =
            median(&|point| point.iter().zip(&origin).map(|(x, o)| (x - o).abs()).fold(0.0, f64::max));
        Self { origin, zoom: 1.0 / spread.max(1e-9) }
    }

    fn convert(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        point.iter().zip(&self.origin).map(|(x, origin)| (x - origin) * self.zoom)
    }

    fn convert_function(&self, function: &[f64]) -> Vec<f64> {
        let coefficients = function[1..].iter().map(|coefficient| coefficient / self.zoom);
        [evaluate(function, &self.origin)].into_iter().chain(coefficients).collect()
    }
}

impl<'a> Block<'a> {
    /// `None` if the triangulation would take too much memory.
    pub async fn new(
        crew: Crew<'_>,
        space: &'a Space<'a>,
        places: &'a [u32],
        own: Range<usize>,
    ) -> Option<Self> {
        let (sites, frame) = (&space.sites, space.frame());
        let sample = space.tree().order()[own.clone()].iter().step_by(own.len() / 64 + 1);
        let view = View::new(&sample.map(|&site| sites.point(site as usize)).collect::<Vec<_>>());
        let ids: Vec<_> = frame.corners.iter().map(|&site| places[site]).collect();
        let points: Vec<_> =
            frame.corners.iter().map(|&site| view.convert(sites.point(site)).collect()).collect();
        let barycentric: Vec<_> =
            frame.barycentric.iter().map(|function| view.convert_function(function)).collect();
        let mut inserted = vec![false; sites.len()];
        ids.iter().for_each(|&id| inserted[id as usize] = true);
        let mesh = mesh::start(&ids, &points, &barycentric);
        let mut block = Self { space, places, own, mesh, view, inserted, point: Vec::new(), effort: 0 };
        block.fill(crew).await?;
        if block.own.len() < sites.len() {
            block.surround(crew).await?;
        }
        Some(block)
    }

    /// Inserts the block's own sites from coarse to fine, which keeps both cavities and walks short.
    async fn fill(&mut self, crew: Crew<'_>) -> Option<()> {
        let mut done = 0;
        for round in (0..=self.own.len().ilog(REFINEMENT)).rev() {
            for place in self.own.clone().step_by(REFINEMENT.pow(round)) {
                done += usize::from(self.insert(place, None));
                if self.effort > BREATH_SIMPLICES {
                    if self.own.len() == self.places.len() {
                        crew.report(STAGE, done as f64 / self.own.len() as f64);
                    }
                    self.breathe(crew).await?;
                }
            }
        }
        Some(())
    }

    /// Inserts other sites for as long as one lies inside the sphere of a simplex that touches the block.
    async fn surround(&mut self, crew: Crew<'_>) -> Option<()> {
        let mut bounds = vec![(f64::MAX, f64::MIN); self.view.origin.len()];
        for place in self.own.clone() {
            let ends = bounds.iter_mut().zip(self.position(place));
            ends.for_each(|((low, high), &x)| (*low, *high) = (low.min(x), high.max(x)));
        }
        let mut search = self.space.tree().sphere_search();
        let mut to_center = Vec::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for slot in 0..self.mesh.slots() {
                if self.mesh.take_new(slot)
                    && let Some(corner) = self.sphere_past(&bounds, slot, &mut to_center)
                {
                    self.effort += 20;
                    if let Some(&site) = search.inside(corner, &to_center).last() {
                        changed |= self.insert(self.places[site as usize] as usize, Some(slot));
                    }
                }
                if self.effort > BREATH_SIMPLICES {
                    self.breathe(crew).await?;
                }
            }
        }
        Some(())
    }

    /// If a simplex touches the block and its sphere reaches past `bounds`, returns a corner and sets the
    /// offset from there to the center.
    fn sphere_past(&self, bounds: &[(f64, f64)], slot: usize, to_center: &mut Vec<f64>) -> Option<&'a [f64]> {
        let (corners, sphere) = self.mesh.simplex(slot);
        let corner = self.position(*corners.iter().find(|&&id| self.own.contains(&(id as usize)))? as usize);
        let (&alpha, beta) = sphere.split_last()?;
        to_center.clear();
        to_center.extend(self.view.convert(corner).zip(beta).map(|(z, beta)| -beta - 2.0 * alpha * z));
        let steepness = to_center.iter().map(|term| term * term).sum::<f64>().sqrt();
        let radius = (steepness / (2.0 * alpha * self.view.zoom)).min(HUGE_RADIUS);
        to_center.iter_mut().for_each(|term| *term *= radius / steepness);
        let mut centers = corner.iter().zip(to_center.iter()).map(|(x, offset)| x + offset).zip(bounds);
        centers
            .any(|(center, &(low, high))| center - radius < low || center + radius > high)
            .then_some(corner)
    }

    fn position(&self, place: usize) -> &'a [f64] {
        self.space.sites.point(self.space.tree().order()[place] as usize)
    }

    /// Says whether the site is new to the mesh.
    fn insert(&mut self, place: usize, slot: Option<usize>) -> bool {
        let is_new = !std::mem::replace(&mut self.inserted[place], true);
        if is_new {
            let position = self.position(place);
            self.point.clear();
            self.point.extend(self.view.convert(position));
            self.effort += 1 + self.mesh.insert(place as u32, &self.point, slot);
        }
        is_new
    }

    async fn breathe(&mut self, crew: Crew<'_>) -> Option<()> {
        self.effort = 0;
        crew.breathe().await;
        (self.mesh.bytes() <= MAX_BYTES).then_some(())
    }

    /// The corners of the simplex in a slot, by place, unless it is free, flat or infinite.
    fn solid(&self, slot: usize) -> Option<&[u32]> {
        let (corners, sphere) = self.mesh.simplex(slot);
        (sphere.last() > Some(&0.0) && !corners.contains(&INFINITY)).then_some(corners)
    }

    /// The simplices around a site, as lists of sites.
    pub fn simplices_at(&self, site: usize) -> Vec<Vec<usize>> {
        let order = self.space.tree().order();
        let around = (0..self.mesh.slots()).filter_map(|slot| self.solid(slot));
        let around = around.filter(|corners| corners.contains(&self.places[site]));
        around.map(|corners| corners.iter().map(|&place| order[place as usize] as usize).collect()).collect()
    }

    /// Calls `visitor` with each of the block's sites in turn, and the sites that share an edge with it.
    pub async fn visit_stars(&self, crew: Crew<'_>, visitor: &mut dyn FnMut(usize, &[usize])) {
        // A linked list of each site's simplices. Entry `slot * corners + corner` holds the next entry.
        let corners = self.view.origin.len() + 1;
        let mut heads = vec![u32::MAX; self.own.len()];
        let mut links = vec![u32::MAX; self.mesh.slots() * corners];
        let mut table = vec![0; links.len()];
        for slot in 0..self.mesh.slots() {
            for (entry, &place) in (slot * corners..).zip(self.solid(slot).unwrap_or_default()) {
                table[entry] = place;
                if let Some(head) = heads.get_mut((place as usize).wrapping_sub(self.own.start)) {
                    links[entry] = std::mem::replace(head, entry as u32);
                }
            }
            if slot.is_multiple_of(BREATH_SIMPLICES) {
                crew.breathe().await;
            }
        }
        let order = self.space.tree().order();
        let mut last_seen_by = vec![u32::MAX; order.len()];
        let (mut star, mut effort) = (Vec::new(), 0);
        for (place, mut entry) in self.own.clone().zip(heads) {
            star.clear();
            last_seen_by[place] = place as u32;
            while let Some(&next) = links.get(entry as usize) {
                for &other in &table[entry as usize / corners * corners..][..corners] {
                    if std::mem::replace(&mut last_seen_by[other as usize], place as u32) != place as u32 {
                        star.push(order[other as usize] as usize);
                    }
                }
                (entry, effort) = (next, effort + 1);
            }
            visitor(order[place] as usize, &star);
            if effort > BREATH_SIMPLICES {
                effort = 0;
                crew.breathe().await;
            }
        }
    }
}
