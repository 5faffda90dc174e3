//! Finds Delaunay neighbors without triangulating: two sites are neighbors if their Voronoi cells touch.

use crate::crew::Crew;
use crate::slopes::batch::Batch;
use crate::slopes::published::STAGE;
use crate::slopes::published::cell::Cell;
use crate::slopes::published::sites::Sites;
use crate::slopes::published::space::Space;
use std::ops::Range;

/// Every site's neighbors.
pub async fn stars(crew: Crew<'_>, space: &Space<'_>) -> Vec<Vec<u32>> {
    let sites = &space.sites;
    let nanoseconds = if sites.dims() == 1 { 300.0 } else { 1e4 * sites.len() as f64 };
    let batch = Batch { stage: Some(STAGE), items: sites.len(), nanoseconds };
    let mut cell = Cell::new(space);
    // Touching is mutual, so each site looks only at later ones.
    let mut work = |piece: Range<usize>, bytes: &mut Vec<u8>| {
        for site in piece {
            for other in neighbors_among(sites, &mut cell, site, site + 1..sites.len()) {
                bytes.extend_from_slice(bytemuck::bytes_of(&[site as u32, other]));
            }
        }
    };
    let mut stars = vec![Vec::new(); sites.len()];
    let mut take = |_, bytes: &[u8]| {
        for [a, b] in bytes.chunks(size_of::<[u32; 2]>()).map(bytemuck::pod_read_unaligned::<[u32; 2]>) {
            stars[a as usize].push(b);
            stars[b as usize].push(a);
        }
    };
    batch.run(crew, &mut work, &mut take).await;
    stars
}

pub fn star(space: &Space, site: usize) -> Vec<u32> {
    neighbors_among(&space.sites, &mut Cell::new(space), site, 0..space.sites.len())
}

fn neighbors_among(sites: &Sites, cell: &mut Cell, site: usize, candidates: Range<usize>) -> Vec<u32> {
    cell.move_to(site);
    if sites.dims() == 1 {
        let next = |step| cell.find_simplex(&[step]).then(|| cell.corners().next()).flatten();
        let both = [-1.0, 1.0].into_iter().filter_map(next).map(|(corner, _)| corner);
        return both.filter(|corner| candidates.contains(corner)).map(|corner| corner as u32).collect();
    }
    let mut is_neighbor = vec![false; sites.len()];
    for other in candidates.clone().filter(|&other| other != site) {
        if !is_neighbor[other] && cell.borders(other) {
            is_neighbor[other] = true;
            cell.corners().for_each(|(corner, _)| is_neighbor[corner] = true);
        }
    }
    candidates.filter(|&other| is_neighbor[other]).map(|other| other as u32).collect()
}
