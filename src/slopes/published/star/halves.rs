//! Triangulates 4 to 6 dimensions in two halves, which two members can do at once.
//!
//! Cutting the *sites* in two saves nothing here, as too many simplices join the two sides. So the
//! *simplices* are cut, by the side of a wall that the center of each one's sphere is on. None is made
//! twice, and a site's star is what the two halves say of it together.

use super::block::Block;
use super::{STAGE, edges, mesh};
use crate::crew::Crew;
use crate::slopes::published::sites::Sites;
use crate::slopes::published::space::Space;
use crate::table::order::quantile;
use serde_bytes::ByteBuf;
use std::ops::RangeInclusive;

pub const DIMS: RangeInclusive<usize> = 4..=6;
/// A smaller mesh is done in one piece, sooner than a wall would pay.
const FEWEST_SIMPLICES: usize = 300_000;
const SITES_SURVEYED: usize = 4000;

/// The half of space in which `normal · z ≤ offset`.
pub struct Wall {
    pub normal: Vec<f64>,
    pub offset: f64,
}

impl Wall {
    /// Both faces of a wall through the middle of the sites. It leans by the roots of primes, which no
    /// grid's centers line up with.
    fn faces(sites: &Sites) -> [Self; 2] {
        let normal: Vec<_> = [2.0, -3.0, 5.0, 7.0, -11.0, 13.0][..sites.dims()]
            .iter()
            .map(|&p: &f64| p / p.abs().sqrt())
            .collect();
        let height = |site| sites.point(site).iter().zip(&normal).map(|(x, weight)| x * weight).sum();
        let heights: Vec<_> =
            (0..sites.len()).step_by(sites.len() / SITES_SURVEYED + 1).map(height).collect();
        let offset = quantile(&heights, 0.5);
        [1.0, -1.0]
            .map(|side| Self { normal: normal.iter().map(|x| side * x).collect(), offset: side * offset })
    }
}

/// Every site's neighbors. `None` if that would take too much memory.
pub async fn stars(crew: Crew<'_>, space: &Space<'_>) -> Option<Vec<Vec<u32>>> {
    let is_large = mesh::simplices_for(space.sites.len(), space.sites.dims()) >= FEWEST_SIMPLICES;
    let walls = if is_large { Wall::faces(&space.sites).map(Some).into() } else { vec![None] };
    stars_behind(crew, space, &walls).await
}

async fn stars_behind(crew: Crew<'_>, space: &Space<'_>, walls: &[Option<Wall>]) -> Option<Vec<Vec<u32>>> {
    let (count, turns) = (space.sites.len(), walls.len().div_ceil(crew.size()));
    // For each site in turn, how many neighbors it has, and then those.
    let list_neighbors = async |part: usize| {
        let report = |done: f64| crew.report(STAGE, ((part / crew.size()) as f64 + done) / turns as f64);
        let block = Block::behind(crew, space, walls[part].as_ref(), &report).await?;
        let mut bytes = Vec::new();
        let mut visitor = |_, star: &[u32]| {
            bytes.extend((star.len() as u32).to_ne_bytes());
            bytes.extend_from_slice(bytemuck::cast_slice(star));
        };
        edges::visit_stars(crew, block.mesh(), 0..count, count, &mut visitor).await;
        Some(ByteBuf::from(bytes))
    };

    let mut stars = vec![Vec::new(); count];
    let mut last_seen_by = vec![usize::MAX; count];
    for list in crew.map_async(walls.len(), list_neighbors).await {
        let list = list?;
        let mut numbers = list.as_chunks().0.iter().map(|&number| u32::from_ne_bytes(number));
        for (site, star) in stars.iter_mut().enumerate() {
            let more = numbers.next().expect("each site is listed") as usize;
            if more > 0 {
                star.iter().for_each(|&known: &u32| last_seen_by[known as usize] = site);
                star.reserve_exact(more);
                star.extend(
                    numbers.by_ref().take(more).filter(|&other| last_seen_by[other as usize] != site),
                );
            }
        }
        crew.breathe().await;
    }
    Some(stars)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slopes::published::star::row_limit;
    use crate::slopes::{Cloud, Method};
    use crate::table::Column;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use std::borrow::Cow;

    /// Makes a cell from its row, its dimension and a uniform number.
    type Shape = fn(usize, i32, f64) -> f64;

    const SHAPES: [Shape; 5] = [
        |_, dim, x| x.powi(1 + dim),
        |_, _, x| libm::exp(12.0 * x),
        |row, _, x| if row == 0 { 1e3 * x } else { x },
        |row, _, x| (row % 3) as f64 + 0.05 * x,
        |row, _, x| row as f64 + 20.0 * x,
    ];

    #[test]
    fn two_halves_give_the_stars_of_the_whole() {
        for (rows, dims, workers) in [(1500, 4, 1), (400, 5, 3), (120, 6, 2), (8, 6, 1)] {
            for (number, shape) in SHAPES.iter().enumerate() {
                let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
                let column = |dim| {
                    Column::number("x", (0..rows).map(|row| shape(row, dim, random.random())).collect())
                };
                let [halves, whole] = both_ways(&(0..dims).map(column).collect::<Vec<_>>(), workers);
                let unlike = halves.iter().zip(&whole).filter(|(halves, whole)| halves != whole).count();
                assert_eq!(unlike, 0, "shape {number} in {dims} dimensions");
            }
        }
    }

    fn both_ways(columns: &[Column], workers: usize) -> [Vec<Vec<u32>>; 2] {
        let mut both = crate::crew::run(workers, async |crew| {
            let cloud = Cloud::new(crew, columns.iter().collect(), Cow::Borrowed(&columns[0])).await;
            let space = Space::new(crew, &cloud, Method::Star, row_limit).await.unwrap();
            let halves = stars_behind(crew, &space, &Wall::faces(&space.sites).map(Some)).await;
            [halves.unwrap(), stars_behind(crew, &space, &[None]).await.unwrap()]
        });
        both.iter_mut().flatten().for_each(|star| star.sort_unstable());
        both
    }
}
