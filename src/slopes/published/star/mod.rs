//! Star Regression: a line through a site, fitted to its Delaunay neighbors (equation 6).
//!
//! In 2 to 6 dimensions the neighbors come from a triangulation. Beyond that it would not fit in memory,
//! so each pair of sites is tested: they are neighbors if the simplex from one toward the other has both.

mod block;
mod mesh;

use super::cell::Cell;
use super::sites::Sites;
use super::space::Space;
use super::{Error, STAGE, Slope, piece_size};
use crate::crew::Crew;
use crate::slopes::{Estimates, Explanation};
use block::Block;

/// An explanation lists a star's simplices in up to so many dimensions. In six there are thousands.
const DRAWN_DIMS: usize = 3;

pub fn row_limit(inputs: usize) -> usize {
    match inputs {
        0..=3 => usize::MAX,
        4 => 200_000,
        5 => 12_000,
        6 => 3_000,
        _ => 10_000 / inputs,
    }
}

/// How many sites are triangulated at a time, if any are. With more dimensions, more of a block is
/// surface, which its neighbors triangulate too.
fn block_size(dims: usize) -> Option<usize> {
    match dims {
        2 => Some(1 << 14),
        3 => Some(1 << 15),
        4..=6 => Some(1 << 16),
        _ => None,
    }
}

/// The sites' slopes along each of `dims`.
pub async fn estimate(crew: Crew<'_>, space: &Space<'_>, dims: &[usize]) -> Result<Vec<Estimates>, Error> {
    let (sites, order) = (&space.sites, space.tree().order());
    let add = |estimates: &mut Estimates, site, star: &[usize]| {
        dims.iter().for_each(|&dim| slope(sites, dim, site, star).add_to(estimates));
    };
    let Some(size) = block_size(sites.dims()) else {
        let cost = if sites.dims() == 1 { 1e3 } else { 3e4 * sites.len() as f64 };
        let pieces: Vec<_> = order.chunks(piece_size(cost)).collect();
        let mut cell = Cell::new(space);
        let work = |piece: usize| {
            let mut estimates = Estimates::default();
            for site in pieces[piece].iter().map(|&site| site as usize) {
                add(&mut estimates, site, &star_by_pairs(sites, &mut cell, site));
            }
            estimates
        };
        return Ok(sites.collect(crew, crew.map(STAGE, pieces.len(), work).await, order, dims.len()).await);
    };

    // A block is too long to be an item of `Crew::map`, which breathes only between items.
    let (places, blocks) = (places(order), order.len().div_ceil(size));
    let mut pieces = Vec::new();
    for first in (0..blocks).step_by(crew.size()) {
        crew.report(STAGE, first as f64 / blocks as f64);
        let start = (first + crew.rank()) * size;
        let mut piece = Some(Estimates::default());
        if start < order.len() {
            match (Block::new(crew, space, &places, start..order.len().min(start + size)).await, &mut piece) {
                (Some(block), Some(estimates)) => {
                    let mut visitor = |site, star: &[usize]| match star {
                        [] => add(estimates, site, &stand_in_star(space, site)),
                        _ => add(estimates, site, star),
                    };
                    block.visit_stars(crew, &mut visitor).await;
                }
                _ => piece = None,
            }
        }
        for piece in crew.gather(piece).await {
            pieces.push(piece.ok_or(Error::TooManySimplices)?);
        }
    }
    Ok(sites.collect(crew, pieces, order, dims.len()).await)
}

pub async fn explain(
    crew: Crew<'_>,
    space: &Space<'_>,
    dim: usize,
    site: usize,
) -> Result<Explanation, Error> {
    let sites = &space.sites;
    let mut simplices = Vec::new();
    let mut star = if let Some(size) = block_size(sites.dims()) {
        let places = places(space.tree().order());
        let start = places[site] as usize / size * size;
        let block = Block::new(crew, space, &places, start..sites.len().min(start + size)).await;
        simplices = block.ok_or(Error::TooManySimplices)?.simplices_at(site);
        if simplices.is_empty() { stand_in_star(space, site) } else { simplices.concat() }
    } else {
        star_by_pairs(sites, &mut Cell::new(space), site)
    };
    star.sort_unstable();
    star.dedup();
    star.retain(|&member| member != site);
    if sites.dims() > DRAWN_DIMS {
        simplices.clear();
    }
    // Each neighbor counts once, however many rows it stands for.
    let members: Vec<_> = star.iter().map(|&member| (member, 1.0 / sites.targets[member].count)).collect();
    Ok(sites.explanation(dim, site, slope(sites, dim, site, &star), &members, &simplices))
}

fn slope(sites: &Sites, dim: usize, site: usize, star: &[usize]) -> Slope {
    let run = |member| sites.coordinate(member, dim) - sites.coordinate(site, dim);
    let products = star.iter().map(|&member| run(member) * sites.rise(site, member));
    Slope::of_sum(products, star.iter().map(|&member| run(member) * run(member)).sum())
}

/// Each site's place in `order`.
fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, &site)| places[site as usize] = place);
    places
}

/// The nearest sites serve as the star of one that rounding kept out of the triangulation.
fn stand_in_star(space: &Space, site: usize) -> Vec<usize> {
    let mut search = space.tree().search(3 * space.sites.dims() + 1);
    search.nearest(space.sites.point(site)).iter().map(|neighbor| neighbor.row()).collect()
}

fn star_by_pairs(sites: &Sites, cell: &mut Cell, site: usize) -> Vec<usize> {
    cell.move_to(site);
    if sites.dims() == 1 {
        let mut next = |step| cell.find_simplex(&[step]).then(|| cell.corners().next()).flatten();
        return [next(-1.0), next(1.0)].into_iter().flatten().map(|(corner, _)| corner).collect();
    }
    let mut is_neighbor = vec![false; sites.len()];
    for other in (0..sites.len()).filter(|&other| other != site) {
        let toward = sites.point(other).iter().zip(sites.point(site)).map(|(to, from)| to - from);
        if !is_neighbor[other] && cell.find_simplex(&toward.collect::<Vec<_>>()) {
            cell.corners().for_each(|(corner, _)| is_neighbor[corner] = true);
        }
    }
    (0..sites.len()).filter(|&other| is_neighbor[other]).collect()
}
