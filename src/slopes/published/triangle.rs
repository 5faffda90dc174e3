//! First Triangle: the slope of the plane through the Delaunay simplex just ahead of a site (equation 5),
//! or just behind it where the hull is in the way.

use super::cell::{Cell, OPEN};
use super::sites::Sites;
use super::space::Space;
use super::{STAGE, Slope, visited};
use crate::crew::Crew;
use crate::slopes::{Doubt, Estimates, Explanation};
use std::ops::Range;

/// Past ten inputs nearly every row is on the hull, and the limit keeps the wait for that news in bounds.
pub fn row_limit(inputs: usize) -> usize {
    if inputs <= 10 { usize::MAX } else { 10_000_000 / (inputs * inputs) }
}

/// The sites' slopes along each of `dims`.
pub async fn estimate(crew: Crew<'_>, space: &Space<'_>, dims: &[usize]) -> Vec<Estimates> {
    let (sites, order) = (&space.sites, space.tree().order());
    let cost = visited(sites.len(), sites.dims()) * (dims.len() * sites.dims()) as f64;
    let mut triangles = Triangles::new(space);
    let mut work = |places: Range<usize>, bytes: &mut Vec<u8>| {
        for &site in &order[places] {
            triangles.move_to(site as usize);
            dims.iter().for_each(|&dim| triangles.slope(dim).write(bytes));
        }
    };
    sites.estimate(crew, STAGE, order, dims.len(), cost, &mut work).await
}

pub fn explain(space: &Space, dim: usize, site: usize) -> Explanation {
    let mut triangles = Triangles::new(space);
    triangles.move_to(site);
    let slope = triangles.slope(dim);
    if let Some(doubt) = slope.mark.doubt() {
        return Explanation::unknown(doubt);
    }
    let members: Vec<_> = triangles.cell.corners().map(|(corner, _)| (corner, 1.0)).collect();
    let simplex = [site].into_iter().chain(members.iter().map(|member| member.0)).collect();
    let mut explanation = space.sites.explanation(dim, site, slope, &members, &[simplex]);
    // The plane passes through every corner, so what it credits to other inputs is all that is off the line.
    for member in &mut explanation.members {
        member.rise = member.run * explanation.slope.unwrap_or_default();
    }
    explanation
}

/// The simplices around one site at a time.
struct Triangles<'a> {
    sites: &'a Sites<'a>,
    cell: Cell<'a>,
    site: usize,
    direction: Vec<f64>,
    /// For each dimension, whether a step ahead and a step behind are known to leave the hull.
    leaves_hull: Vec<[bool; 2]>,
}

impl<'a> Triangles<'a> {
    fn new(space: &'a Space<'a>) -> Self {
        let (sites, dims) = (&space.sites, space.sites.dims());
        let (direction, leaves_hull) = (vec![0.0; dims], vec![[false; 2]; dims]);
        Self { sites, cell: Cell::new(space), site: 0, direction, leaves_hull }
    }

    // Browsers optimize a hot function only from its next call on, so these stay out of the job's one long call.
    #[inline(never)]
    fn move_to(&mut self, site: usize) {
        self.site = site;
        self.cell.move_to(site);
        self.leaves_hull.fill([false; 2]);
    }

    #[inline(never)]
    fn slope(&mut self, dim: usize) -> Slope {
        for (side, step) in [1.0, -1.0].into_iter().enumerate() {
            if self.leaves_hull[dim][side] {
                continue;
            }
            self.direction.fill(0.0);
            self.direction[dim] = step;
            if self.cell.find_simplex(&self.direction) && self.cell.vertex()[dim].abs() <= OPEN {
                let rises =
                    self.cell.corners().map(|(corner, part)| part * self.sites.rise(self.site, corner));
                return Slope::of_sum(rises, step);
            }
            // One way out of the cell settles about half of the other directions too.
            for (known, &reach) in self.leaves_hull.iter_mut().zip(self.cell.vertex()) {
                known[usize::from(reach < 0.0)] |= reach.abs() > OPEN;
            }
        }
        Doubt::NoSimplex.into()
    }
}
