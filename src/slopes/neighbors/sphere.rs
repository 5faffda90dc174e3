//! Searches for points inside a sphere.
//!
//! The sphere is given by a place on it and the offset `c` from there to its center. A point at offset
//! `t` is inside if its power `t·(t − 2c)` is negative, a test that keeps its precision when the sphere
//! is so large that it is nearly a plane.

use super::{Neighbors, Probe, Span, Strip, at_most, flat, set_bits};
use wide::f32x4;

/// A series of searches inside spheres.
pub struct SphereSearch<'a> {
    tree: &'a Neighbors,
    place: Vec<f32x4>,
    to_center: Vec<f32x4>,
    lowest_power: f32,
    found: Vec<u32>,
}

impl Neighbors {
    pub fn sphere_search(&self) -> SphereSearch<'_> {
        SphereSearch { tree: self, place: vec![], to_center: vec![], lowest_power: 0.0, found: vec![] }
    }
}

impl SphereSearch<'_> {
    /// Some of the rows inside the sphere, each deeper than the one before and ending with the deepest.
    /// A point within rounding of the surface may count as inside or outside.
    pub fn inside(&mut self, on_surface: &[f64], to_center: &[f64]) -> &[u32] {
        self.tree.spread(on_surface, &mut self.place);
        self.to_center.clear();
        self.to_center.extend(to_center.iter().map(|&c| f32x4::splat(c as f32)));
        self.lowest_power = 0.0;
        self.found.clear();
        self.tree.run(self);
        &self.found
    }
}

impl Probe for SphereSearch<'_> {
    #[inline]
    fn floors(&self, spans: &[Span]) -> f32x4 {
        spans.iter().zip(&self.place).zip(&self.to_center).fold(f32x4::ZERO, |sum, ((span, &x), &c)| {
            let t = c.fast_max(span.low - x).fast_min(span.high - x);
            sum + t * (t - (c + c))
        })
    }

    #[inline]
    fn ceiling(&self) -> f32 {
        self.lowest_power
    }

    #[inline]
    fn wants(&self, floor: f32, _first_row: u32) -> bool {
        floor < self.lowest_power
    }

    #[inline]
    fn scan(&mut self, strips: &[Strip], rows: &[u32]) {
        let mut powers = Strip::default();
        for ((strip, &x), &c) in strips.iter().zip(&self.place).zip(&self.to_center) {
            for (power, &lanes) in powers.iter_mut().zip(strip) {
                *power += (lanes - x) * (lanes - x - (c + c));
            }
        }
        for slot in set_bits(at_most(&powers, self.lowest_power, rows.len())) {
            if flat(&powers)[slot] < self.lowest_power {
                self.lowest_power = flat(&powers)[slot];
                self.found.push(rows[slot]);
            }
        }
    }
}
