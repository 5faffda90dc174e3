//! Triangulates one block of sites, and as much around it as their stars need.
//!
//! Invariant: once built, no site at all lies inside the sphere of a simplex that touches the block.

use super::blocks::Blocks;
use super::halves::Wall;
use super::mesh::{self, Mesh, SimplexView};
use super::{BREATH_SIMPLICES, SEARCH_EFFORT};
use crate::crew::Crew;
use crate::slopes::published::frame::evaluate;
use crate::slopes::published::space::Space;
use crate::table::order::quantile;
use std::ops::Range;

const MAX_BYTES: usize = 500_000_000;
/// Each round of insertions is this many times as dense as the one before.
const REFINEMENT: usize = 8;
/// A plane is searched as a sphere of this radius.
const HUGE_RADIUS: f64 = 1e9;

pub struct Block<'a> {
    space: &'a Space<'a>,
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
            quantile(&sample.iter().map(|point| value(point)).collect::<Vec<_>>(), 0.5)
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
    /// Triangulates block number `index`. `None` if that would take too much memory.
    pub async fn new(crew: Crew<'_>, space: &'a Space<'a>, blocks: &Blocks, index: usize) -> Option<Self> {
        let own = blocks.range(index);
        let mut block = Self::start(space, own.clone(), own.len());
        block.fill(crew, &|_| {}).await?;
        if own.len() < space.sites.len() {
            block.surround(crew, &blocks.territory(index)).await?;
        }
        Some(block)
    }

    /// Triangulates all the sites, as far as a wall if there is one, and reports the share that is done.
    pub async fn behind(
        crew: Crew<'_>,
        space: &'a Space<'a>,
        wall: Option<&Wall>,
        report: &dyn Fn(f64),
    ) -> Option<Self> {
        let count = space.sites.len();
        let mut block = Self::start(space, 0..count, if wall.is_some() { count * 5 / 8 } else { count });
        if let Some(Wall { normal, offset }) = wall {
            let function: Vec<_> = [-offset].into_iter().chain(normal.iter().copied()).collect();
            let function = block.view.convert_function(&function);
            block.mesh.put_up_wall(&function[1..], -function[0]);
        }
        block.fill(crew, report).await?;
        Some(block)
    }

    /// A mesh of one simplex, with room for about `room` sites.
    fn start(space: &'a Space<'a>, own: Range<usize>, room: usize) -> Self {
        let (sites, frame) = (&space.sites, space.frame());
        let sample: Vec<_> = own.clone().step_by(own.len() / 64 + 1).map(|site| sites.point(site)).collect();
        let view = View::new(&sample);
        let ids: Vec<_> = frame.corners.iter().map(|&site| site as u32).collect();
        let points: Vec<_> =
            frame.corners.iter().map(|&site| view.convert(sites.point(site)).collect()).collect();
        let barycentric: Vec<_> =
            frame.barycentric.iter().map(|function| view.convert_function(function)).collect();
        let mut inserted = vec![false; sites.len()];
        ids.iter().for_each(|&id| inserted[id as usize] = true);
        let mesh = mesh::start(&ids, &points, &barycentric, room);
        Self { space, own, mesh, view, inserted, point: Vec::new(), effort: 0 }
    }

    /// Inserts the block's own sites from coarse to fine, which keeps both cavities and walks short.
    async fn fill(&mut self, crew: Crew<'_>, report: &dyn Fn(f64)) -> Option<()> {
        let mut done = 0;
        for round in (0..=self.own.len().ilog(REFINEMENT)).rev() {
            for site in self.own.clone().step_by(REFINEMENT.pow(round)) {
                done += usize::from(self.insert(site, None));
                if self.effort > BREATH_SIMPLICES {
                    report(done as f64 / self.own.len() as f64);
                    self.breathe(crew).await?;
                }
            }
        }
        Some(())
    }

    /// Inserts other sites for as long as one lies inside the sphere of a simplex that touches the block.
    async fn surround(&mut self, crew: Crew<'_>, bounds: &[(f64, f64)]) -> Option<()> {
        let mut search = self.space.tree().sphere_search();
        let mut to_center = Vec::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for slot in 0..self.mesh.slots() {
                if self.mesh.take_new(slot)
                    && let Some(corner) = self.sphere_past(bounds, slot, &mut to_center)
                {
                    self.effort += SEARCH_EFFORT;
                    if let Some(&site) = search.inside(corner, &to_center).last() {
                        changed |= self.insert(site as usize, Some(slot));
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
    #[inline(never)]
    fn sphere_past(&self, bounds: &[(f64, f64)], slot: usize, to_center: &mut Vec<f64>) -> Option<&'a [f64]> {
        let SimplexView { corners, sphere, .. } = self.mesh.simplex(slot);
        let corner =
            self.space.sites.point(*corners.iter().find(|&&id| self.own.contains(&(id as usize)))? as usize);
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

    /// Says whether the site is new to the mesh.
    fn insert(&mut self, site: usize, slot: Option<usize>) -> bool {
        let is_new = !std::mem::replace(&mut self.inserted[site], true);
        if is_new {
            let position = self.space.sites.point(site);
            self.point.clear();
            self.point.extend(self.view.convert(position));
            self.effort += self.mesh.insert(site as u32, &self.point, slot);
        }
        is_new
    }

    async fn breathe(&mut self, crew: Crew<'_>) -> Option<()> {
        self.effort = 0;
        crew.breathe().await;
        (self.mesh.bytes() <= MAX_BYTES).then_some(())
    }

    pub fn mesh(&self) -> &dyn Mesh {
        self.mesh.as_ref()
    }
}
