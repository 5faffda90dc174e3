//! Star Regression: a line through a site, fitted to its Delaunay neighbors (equation 6).
//!
//! In 2 to 6 dimensions the neighbors come from a triangulation, made in [`blocks`] or in [`halves`]. Beyond that
//! it would not fit in memory, so each pair of sites is tested by itself.

mod block;
mod blocks;
mod edges;
mod halves;
mod mesh;
mod pairs;

use super::sites::{self, Sites};
use super::space::Space;
use super::{Error, STAGE, Slope};
use crate::crew::Crew;
use crate::slopes::{Estimates, Explanation};
use block::Block;
use blocks::Blocks;
use serde_bytes::ByteBuf;
use std::{borrow::Cow, ops::Range};

/// So many simplices are made or read between two breaths.
const BREATH_SIMPLICES: usize = 20_000;
/// A search of the tree takes about as long as so many simplices.
const SEARCH_EFFORT: usize = 20;
/// Each member does so many blocks before it waits for the others, which evens out their times.
const BLOCKS_IN_A_WAVE: usize = 8;

pub fn row_limit(inputs: usize) -> usize {
    match inputs {
        0..=3 => usize::MAX,
        4 => 100_000,
        5 => 12_000,
        6 => 3_000,
        _ => 10_000 / inputs,
    }
}

/// The sites' slopes along each of `dims`.
pub async fn estimate(crew: Crew<'_>, space: &Space<'_>, dims: &[usize]) -> Result<Vec<Estimates>, Error> {
    let (sites, order) = (&space.sites, space.tree().order());
    let write = |bytes: &mut Vec<u8>, site, star: &[u32]| {
        let star = or_nearest(space, site, star);
        dims.iter().for_each(|&dim| slope(sites, dim, site, &star).write(bytes));
    };
    let Some(blocks) = Blocks::new(sites) else {
        let stars = if halves::DIMS.contains(&sites.dims()) {
            halves::stars(crew, space).await.ok_or(Error::TooManySimplices)?
        } else {
            pairs::stars(crew, space).await
        };
        let mut work = |piece: Range<usize>, bytes: &mut Vec<u8>| {
            piece.for_each(|site| write(bytes, site, &stars[site]));
        };
        return Ok(sites.estimate(crew, STAGE, order, dims.len(), 1000.0, &mut work).await);
    };

    let mut by_site = sites.blank(dims.len());
    let wave = BLOCKS_IN_A_WAVE * crew.size();
    for first in (0..blocks.count()).step_by(wave) {
        let mut is_too_large = false;
        let work = async |turn: usize| {
            let (index, mut bytes) = (first + turn, Vec::new());
            crew.report(STAGE, index as f64 / blocks.count() as f64);
            let block = if is_too_large { None } else { Block::new(crew, space, &blocks, index).await };
            is_too_large = block.is_none();
            let mut visitor = |site, star: &[u32]| write(&mut bytes, site, star);
            edges::visit_stars(crew, block?.mesh(), blocks.range(index), sites.len(), &mut visitor).await;
            Some(ByteBuf::from(bytes))
        };
        for (index, bytes) in (first..).zip(crew.map_async(wave.min(blocks.count() - first), work).await) {
            sites::file(&mut by_site, &order[blocks.range(index)], &bytes.ok_or(Error::TooManySimplices)?);
        }
    }
    Ok(by_site)
}

pub async fn explain(
    crew: Crew<'_>,
    space: &Space<'_>,
    dim: usize,
    site: usize,
) -> Result<Explanation, Error> {
    let sites = &space.sites;
    // Only a star in 2 or 3 dimensions can be drawn. In six it has thousands of simplices.
    let mut simplices = Vec::new();
    let star = if let Some(blocks) = Blocks::new(sites) {
        let block = Block::new(crew, space, &blocks, blocks.holding(site)).await;
        simplices = edges::simplices_at(block.ok_or(Error::TooManySimplices)?.mesh(), site);
        simplices.iter().flatten().map(|&corner| corner as u32).collect()
    } else if halves::DIMS.contains(&sites.dims()) {
        halves::stars(crew, space).await.ok_or(Error::TooManySimplices)?.swap_remove(site)
    } else {
        pairs::star(space, site)
    };
    let mut star = or_nearest(space, site, &star).into_owned();
    let mut seen = vec![false; sites.len()];
    seen[site] = true;
    star.retain(|&member| !std::mem::replace(&mut seen[member as usize], true));
    // Each neighbor counts once, however many rows it stands for.
    let members: Vec<_> =
        star.iter().map(|&member| (member as usize, 1.0 / sites.targets[member as usize].count)).collect();
    Ok(sites.explanation(dim, site, slope(sites, dim, site, &star), &members, &simplices))
}

fn slope(sites: &Sites, dim: usize, site: usize, star: &[u32]) -> Slope {
    let run = |member: u32| sites.coordinate(member as usize, dim) - sites.coordinate(site, dim);
    let products = star.iter().map(|&member| run(member) * sites.rise(site, member as usize));
    Slope::of_sum(products, star.iter().map(|&member| run(member) * run(member)).sum())
}

/// The nearest sites serve as the star of one that rounding kept out of the triangulation.
fn or_nearest<'s>(space: &Space, site: usize, star: &'s [u32]) -> Cow<'s, [u32]> {
    if !star.is_empty() {
        return star.into();
    }
    let mut search = space.tree().search(3 * space.sites.dims() + 1);
    search.nearest(space.sites.point(site)).iter().map(|neighbor| neighbor.row() as u32).collect()
}
