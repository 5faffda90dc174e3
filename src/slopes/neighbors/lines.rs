//! Searches for the points nearest to each line that runs through a place along an axis.
//!
//! In many dimensions a tree for each axis would visit nearly every point anyway. One pass serves all
//! the axes, because the distance to a line is the whole distance less that axis's part.

use super::shortlist::{Neighbor, Shortlist};
use super::{Neighbors, Probe, Span, Strip, at_most, flat, set_bits};
use wide::f32x4;

/// Covers the rounding in a sum of squares from which one is taken away again.
const ROUNDED_DOWN: f32 = 0.9999;

/// A series of searches along every axis that has a shortlist.
pub struct LineSearch<'a> {
    tree: &'a Neighbors,
    place: Vec<f32x4>,
    shortlists: Vec<Option<Shortlist>>,
    /// Whether a row may be a neighbor along an axis: `admits(axis, row)`.
    admits: &'a dyn Fn(usize, usize) -> bool,
    /// The axes that the current pass serves.
    active: Vec<usize>,
    ceiling: f32,
}

impl Neighbors {
    /// Distance along a line counts this many times as much as distance from it: just enough to rank
    /// the points that lie right on the line.
    pub const ALONG_LINE: f32 = 1e-12;

    /// Prepares to find `count` of the admitted points at a time, along each of `axes`.
    pub fn line_search<'a>(
        &'a self,
        count: usize,
        axes: &[usize],
        admits: &'a dyn Fn(usize, usize) -> bool,
    ) -> LineSearch<'a> {
        let shortlist = |dim| axes.contains(&dim).then(|| Shortlist::new(count, self.dims));
        LineSearch {
            tree: self,
            place: Vec::new(),
            shortlists: (0..self.dims).map(shortlist).collect(),
            admits,
            active: Vec::new(),
            ceiling: 0.0,
        }
    }
}

impl LineSearch<'_> {
    /// Calls `found` with each axis and the points nearest to its line through `place`, in no set order.
    pub fn nearest(&mut self, place: &[f64], found: &mut dyn FnMut(usize, &mut [Neighbor])) {
        self.tree.spread(place, &mut self.place);
        self.pass(|shortlist| {
            shortlist.start();
            true
        });
        self.pass(Shortlist::restart_if_short);
        for (axis, shortlist) in self.shortlists.iter_mut().enumerate() {
            if let Some(shortlist) = shortlist {
                found(axis, shortlist.finish());
            }
        }
    }

    fn pass(&mut self, takes_part: fn(&mut Shortlist) -> bool) {
        self.active.clear();
        let shortlists = self.shortlists.iter_mut().enumerate();
        self.active.extend(shortlists.filter_map(|(axis, list)| takes_part(list.as_mut()?).then_some(axis)));
        if !self.active.is_empty() {
            self.tidy();
            self.tree.run(self);
        }
    }

    fn tidy(&mut self) {
        self.ceiling = 0.0;
        for &axis in &self.active {
            if let Some(shortlist) = &mut self.shortlists[axis] {
                shortlist.tidy();
                self.ceiling = self.ceiling.max(shortlist.limit().distance_squared());
            }
        }
    }
}

impl Probe for LineSearch<'_> {
    #[inline]
    fn floors(&self, spans: &[Span]) -> f32x4 {
        let cap = f32x4::splat(self.tree.cap);
        let (mut sum, mut largest) = (f32x4::ZERO, f32x4::ZERO);
        for (span, &x) in spans.iter().zip(&self.place) {
            let gap = x.fast_max(span.low).fast_min(span.high) - x;
            let part = (gap * gap).fast_min(cap);
            (sum, largest) = (sum + part, largest.fast_max(part));
        }
        sum * ROUNDED_DOWN - largest
    }

    #[inline]
    fn ceiling(&self) -> f32 {
        self.ceiling
    }

    #[inline]
    fn wants(&self, floor: f32, _first_row: u32) -> bool {
        floor <= self.ceiling
    }

    #[inline]
    fn scan(&mut self, strips: &[Strip], rows: &[u32]) {
        let cap = f32x4::splat(self.tree.cap);
        let part = |lanes: f32x4, x: f32x4| ((lanes - x) * (lanes - x)).fast_min(cap);
        // The largest part is kept out of the sum, since taking it away again would blur a tiny rest.
        let (mut rest, mut largest) = (Strip::default(), Strip::default());
        for (strip, &x) in strips.iter().zip(&self.place) {
            for ((rest, largest), &lanes) in rest.iter_mut().zip(&mut largest).zip(strip) {
                *rest += largest.fast_min(part(lanes, x));
                *largest = largest.fast_max(part(lanes, x));
            }
        }
        if at_most(&rest, self.ceiling, rows.len()) == 0 {
            return;
        }
        let mut crowded = false;
        for &axis in &self.active {
            let Some(shortlist) = &mut self.shortlists[axis] else { continue };
            let mut distances = rest;
            for ((distance, &largest), &lanes) in distances.iter_mut().zip(&largest).zip(&strips[axis]) {
                let along = part(lanes, self.place[axis]);
                *distance += largest - along + along * (Neighbors::ALONG_LINE * Neighbors::ALONG_LINE);
            }
            for slot in set_bits(at_most(&distances, shortlist.limit().distance_squared(), rows.len())) {
                if (self.admits)(axis, rows[slot] as usize) {
                    shortlist.offer(flat(&distances)[slot], rows[slot]);
                    crowded |= shortlist.is_crowded();
                }
            }
        }
        if crowded {
            self.tidy();
        }
    }
}
