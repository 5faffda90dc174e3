//! Finds the points nearest to a place, in any number of dimensions.
//!
//! The index is a k-d tree laid out for SIMD: one pass measures the boxes of four children, or the
//! points of a leaf. Where there are too many dimensions for boxes to prune anything, a search
//! turns into a blocked pass over all the points. Its dimension is not a type parameter, as it is in
//! the usual libraries, so one copy of the code serves every table.
//!
//! Invariant: neighbors are ranked by single-precision distance and then by row, so an answer never
//! depends on the shape of the tree or on earlier searches.

mod build;
mod lines;
mod nearest;
mod shortlist;
mod sphere;

pub use lines::LineSearch;
pub use nearest::Search;
pub use shortlist::Neighbor;
pub use sphere::SphereSearch;
use wide::f32x4;

const LANES: usize = 4;
const LEAF_POINTS: usize = 32;

/// One coordinate of each of a leaf's points.
type Strip = [f32x4; LEAF_POINTS / LANES];

/// An index of points, which it knows by their row.
pub struct Neighbors {
    dims: usize,
    /// Subtracted before rounding to single precision, so that an outlier can't blur the bulk.
    center: Vec<f64>,
    /// The most that one dimension adds to a squared distance.
    cap: f32,
    order: Vec<u32>,
    /// `dims` strips for each leaf.
    strips: Vec<Strip>,
    /// The first level's children are the leaves. The last level has one node.
    levels: Vec<Level>,
}

/// Node `n` has children `4n` to `4n + 3` in the level below.
struct Level {
    /// `dims` spans for each node.
    spans: Vec<Span>,
    /// The lowest row under each child.
    first_rows: Vec<u32>,
}

/// The extent of four children in one dimension.
#[derive(Clone, Copy)]
struct Span {
    low: f32x4,
    high: f32x4,
}

/// A search for the points with the lowest scores.
trait Probe {
    /// No point in each of four boxes scores below this.
    fn floors(&self, spans: &[Span]) -> f32x4;
    /// The highest score that is still of interest.
    fn ceiling(&self) -> f32;
    fn wants(&self, floor: f32, first_row: u32) -> bool;
    fn scan(&mut self, strips: &[Strip], rows: &[u32]);
}

impl Neighbors {
    /// The rows in an order that keeps near points together. Searches are fastest in this order.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// Converts `place` to the tree's own coordinates, each repeated across the lanes.
    fn spread(&self, place: &[f64], into: &mut Vec<f32x4>) {
        into.clear();
        into.extend(place.iter().zip(&self.center).map(|(x, center)| f32x4::splat((x - center) as f32)));
    }

    fn leaf(&self, leaf: usize) -> (&[Strip], &[u32]) {
        let rows = &self.order[leaf * LEAF_POINTS..];
        (&self.strips[leaf * self.dims..][..self.dims], &rows[..rows.len().min(LEAF_POINTS)])
    }

    fn run(&self, probe: &mut impl Probe) {
        if !self.order.is_empty() {
            self.descend(self.levels.len() - 1, 0, probe);
        }
    }

    fn descend(&self, depth: usize, node: usize, probe: &mut impl Probe) {
        let level = &self.levels[depth];
        let first_rows = &level.first_rows[node * LANES..];
        let floors = probe.floors(&level.spans[node * self.dims..][..self.dims]);
        let mut open = floors.simd_le(f32x4::splat(probe.ceiling())).to_bitmask();
        open &= (1 << first_rows.len().min(LANES)) - 1;
        let [a, b, c, d] = floors.to_array();
        let lower = |x: f32, y: f32| if y < x { y } else { x };
        // The most promising child goes first, as it lowers the ceiling for the others.
        let best = open & floors.simd_eq(f32x4::splat(lower(lower(a, b), lower(c, d)))).to_bitmask();
        for lane in set_bits(best | (open ^ best) << LANES).map(|bit| bit % LANES) {
            if !probe.wants(floors.as_array()[lane], first_rows[lane]) {
                continue;
            }
            let child = node * LANES + lane;
            if depth == 0 {
                let (strips, rows) = self.leaf(child);
                probe.scan(strips, rows);
            } else {
                self.descend(depth - 1, child, probe);
            }
        }
    }
}

/// A bit for each of a leaf's first `count` points that scores at most `ceiling`.
#[inline]
fn at_most(scores: &Strip, ceiling: f32, count: usize) -> u32 {
    let bits = |lanes: &f32x4| lanes.simd_le(f32x4::splat(ceiling)).to_bitmask();
    scores.iter().rev().fold(0, |all, lanes| all << LANES | bits(lanes)) & u32::MAX >> (32 - count)
}

#[inline]
fn flat(strip: &Strip) -> &[f32; LEAF_POINTS] {
    bytemuck::cast_ref(strip)
}

#[inline]
fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests;
