//! Reads each site's neighbors off a mesh.
//!
//! In six dimensions an edge belongs to hundreds of simplices. A simplex therefore reports only the edges
//! that it shares with no adjacent simplex in an earlier slot, which leaves few repeats to weed out.

use super::mesh::Mesh;
use super::{BREATH_SIMPLICES, SEARCH_EFFORT};
use crate::crew::Crew;
use std::ops::Range;

/// Calls `visitor` with each of the sites `own` in turn, and those of all `sites` that share an edge with it.
pub async fn visit_stars(
    crew: Crew<'_>,
    mesh: &dyn Mesh,
    own: Range<usize>,
    sites: usize,
    visitor: &mut dyn FnMut(usize, &[u32]),
) {
    let edges = edges(crew, mesh).await;
    // A counting sort of the edges by each end. All the other sites come last, in one heap.
    let bucket = |site: u32| (site as usize).wrapping_sub(own.start).min(own.len());
    let mut starts = vec![0; own.len() + 1];
    edges.as_flattened().iter().for_each(|&site| starts[bucket(site)] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut far_ends = vec![0; 2 * edges.len()];
    for batch in edges.chunks(BREATH_SIMPLICES) {
        crew.breathe().await;
        for (near, far) in batch.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            starts[bucket(near)] -= 1;
            far_ends[starts[bucket(near)]] = far;
        }
    }

    let mut last_seen_by = vec![usize::MAX; sites];
    let (mut star, mut effort) = (Vec::new(), 0);
    for (site, ends) in own.clone().zip(starts.windows(2)) {
        let is_new = |&&other: &&u32| std::mem::replace(&mut last_seen_by[other as usize], site) != site;
        star.clear();
        star.extend(far_ends[ends[0]..ends[1]].iter().filter(is_new));
        visitor(site, &star);
        effort += SEARCH_EFFORT + star.len();
        if effort > BREATH_SIMPLICES {
            effort = 0;
            crew.breathe().await;
        }
    }
}

/// Every edge of a solid simplex, at least once.
async fn edges(crew: Crew<'_>, mesh: &dyn Mesh) -> Vec<[u32; 2]> {
    let mut edges = Vec::new();
    let mut is_done = vec![false; mesh.slots()];
    for slot in 0..mesh.slots() {
        if slot.is_multiple_of(BREATH_SIMPLICES) {
            crew.breathe().await;
        }
        let simplex = mesh.simplex(slot);
        if !simplex.is_solid() {
            continue;
        }
        // A bit for each corner whose opposite facet, with all its edges, has been dealt with.
        let shared =
            simplex.across.iter().rev().fold(0, |bits, &next| bits << 1 | u32::from(is_done[next as usize]));
        is_done[slot] = true;
        if shared.count_ones() <= 2 {
            for (second, &b) in simplex.corners.iter().enumerate() {
                for (first, &a) in simplex.corners[..second].iter().enumerate() {
                    if shared & !(1 << first | 1 << second) == 0 {
                        edges.push([a, b]);
                    }
                }
            }
        }
    }
    edges
}

/// The solid simplices that have `site` as a corner.
pub fn simplices_at(mesh: &dyn Mesh, site: usize) -> Vec<Vec<usize>> {
    let all = (0..mesh.slots()).map(|slot| mesh.simplex(slot));
    let around = all.filter(|simplex| simplex.corners.contains(&(site as u32)) && simplex.is_solid());
    around.map(|simplex| simplex.corners.iter().map(|&corner| corner as usize).collect()).collect()
}
