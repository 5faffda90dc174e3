//! Searches for the points nearest to a place.

use super::shortlist::{Neighbor, Shortlist};
use super::{Neighbors, Probe, Span, Strip, at_most, flat, set_bits};
use wide::f32x4;

/// A series of searches for the same number of neighbors.
pub struct Search<'a> {
    tree: &'a Neighbors,
    place: Vec<f32x4>,
    shortlist: Shortlist,
}

impl Neighbors {
    /// Prepares to find `count` neighbors at a time: at least one, and all the points if there are fewer.
    pub fn search(&self, count: usize) -> Search<'_> {
        let shortlist = Shortlist::new(count.min(self.order.len()), self.dims);
        Search { tree: self, place: Vec::new(), shortlist }
    }
}

impl Search<'_> {
    /// The points nearest to `place`, nearest first. A point at the place itself counts like any other.
    pub fn nearest(&mut self, place: &[f64]) -> &[Neighbor] {
        let found = self.nearest_unsorted(place);
        found.sort_unstable();
        found
    }

    /// The same points as [`Self::nearest`], in an order that depends on earlier searches.
    pub fn nearest_unsorted(&mut self, place: &[f64]) -> &mut [Neighbor] {
        let tree = self.tree;
        tree.spread(place, &mut self.place);
        self.shortlist.start();
        tree.run(self);
        if self.shortlist.restart_if_short() {
            tree.run(self);
        }
        self.shortlist.finish()
    }
}

impl Probe for Search<'_> {
    #[inline]
    fn floors(&self, spans: &[Span]) -> f32x4 {
        let cap = f32x4::splat(self.tree.cap);
        spans.iter().zip(&self.place).fold(f32x4::ZERO, |sum, (span, &x)| {
            let gap = x.fast_max(span.low).fast_min(span.high) - x;
            sum + (gap * gap).fast_min(cap)
        })
    }

    #[inline]
    fn ceiling(&self) -> f32 {
        self.shortlist.limit().distance_squared()
    }

    #[inline]
    fn wants(&self, floor: f32, first_row: u32) -> bool {
        Neighbor::new(floor, first_row) <= self.shortlist.limit()
    }

    #[inline]
    fn scan(&mut self, strips: &[Strip], rows: &[u32]) {
        let cap = f32x4::splat(self.tree.cap);
        let mut sums = Strip::default();
        for (strip, &x) in strips.iter().zip(&self.place) {
            for (sum, &lanes) in sums.iter_mut().zip(strip) {
                *sum += ((lanes - x) * (lanes - x)).fast_min(cap);
            }
        }
        for slot in set_bits(at_most(&sums, self.ceiling(), rows.len())) {
            self.shortlist.offer(flat(&sums)[slot], rows[slot]);
        }
        self.shortlist.tidy();
    }
}
