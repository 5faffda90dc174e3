//! Searches for the points nearest to each line that runs through a place along an axis.
//!
//! In many dimensions a tree for each axis would visit nearly every point anyway. One pass serves all
//! the axes, because the distance to a line is the whole distance less that axis's part.

use super::shortlist::{Neighbor, Shortlist};
use super::{LEAF_POINTS, Neighbors, Probe, Span, Strip, at_most, flat, set_bits};
use wide::f32x4;

/// Covers the rounding in a sum of squares from which the largest is taken away again.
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
    /// For one point, what each dimension adds to its distance, and what all the later ones add.
    parts: Vec<(f32, f32)>,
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
            parts: vec![(0.0, 0.0); self.dims],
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

    /// Adds up the other axes afresh: subtracting from the total would blur ties and tiny distances.
    fn consider(&mut self, strips: &[Strip], slot: usize, row: u32) {
        let mut later = 0.0;
        for ((strip, x), part) in strips.iter().zip(&self.place).zip(&mut self.parts).rev() {
            let gap = flat(strip)[slot % LEAF_POINTS] - x.as_array()[0];
            *part = (if gap * gap < self.tree.cap { gap * gap } else { self.tree.cap }, later);
            later += part.0;
        }
        let (mut earlier, mut summed) = (0.0, 0);
        for &axis in &self.active {
            earlier = self.parts[summed..axis].iter().fold(earlier, |sum, part| sum + part.0);
            summed = axis;
            let (along, later) = self.parts[axis];
            let distance = earlier + later + along * (Neighbors::ALONG_LINE * Neighbors::ALONG_LINE);
            if let Some(shortlist) = &mut self.shortlists[axis]
                && distance <= shortlist.limit().distance_squared()
                && (self.admits)(axis, row as usize)
            {
                shortlist.offer(distance, row);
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
        let (mut sums, mut largest) = (Strip::default(), Strip::default());
        for (strip, &x) in strips.iter().zip(&self.place) {
            for ((sum, largest), &lanes) in sums.iter_mut().zip(&mut largest).zip(strip) {
                let part = ((lanes - x) * (lanes - x)).fast_min(cap);
                (*sum, *largest) = (*sum + part, largest.fast_max(part));
            }
        }
        let floors = std::array::from_fn(|index| sums[index] * ROUNDED_DOWN - largest[index]);
        let near = at_most(&floors, self.ceiling, rows.len());
        if near != 0 {
            for slot in set_bits(near) {
                self.consider(strips, slot, rows[slot]);
            }
            self.tidy();
        }
    }
}
