//! Cuts the sites into blocks, which lets a crew share the triangulation and keeps its memory small.
//!
//! Invariant: a block is a power of two sites in the tree's order, so the tree has split it from each of
//! the others across some dimension.

use crate::slopes::published::sites::Sites;
use std::ops::Range;

/// The low and high end in each dimension.
type Bounds = Vec<(f64, f64)>;

pub struct Blocks {
    size: usize,
    sites: usize,
    boxes: Vec<Bounds>,
}

impl Blocks {
    /// `None` but in 2 or 3 dimensions. With more, too much of a block is surface, which its neighbors have to
    /// triangulate too.
    pub fn new(sites: &Sites) -> Option<Self> {
        let size = match sites.dims() {
            2 => 1 << 14,
            3 => 1 << 15,
            _ => return None,
        };
        let bounds = |points: &[f64]| {
            let mut bounds = vec![(f64::INFINITY, f64::NEG_INFINITY); sites.dims()];
            for point in points.chunks_exact(sites.dims()) {
                bounds
                    .iter_mut()
                    .zip(point)
                    .for_each(|((low, high), &x)| (*low, *high) = (low.min(x), high.max(x)));
            }
            bounds
        };
        Some(Self {
            size,
            sites: sites.len(),
            boxes: sites.points.chunks(size * sites.dims()).map(bounds).collect(),
        })
    }

    pub fn count(&self) -> usize {
        self.boxes.len()
    }

    pub fn holding(&self, site: usize) -> usize {
        site / self.size
    }

    pub fn range(&self, index: usize) -> Range<usize> {
        index * self.size..self.sites.min((index + 1) * self.size)
    }

    /// A box, open on as many sides as may be, with no other block's site inside.
    pub fn territory(&self, index: usize) -> Bounds {
        let own = &self.boxes[index];
        let mut territory = vec![(f64::NEG_INFINITY, f64::INFINITY); own.len()];
        for other in (0..self.count()).filter(|&other| other != index).map(|other| &self.boxes[other]) {
            let gaps = |dim: usize| (own[dim].0 - other[dim].1, other[dim].0 - own[dim].1);
            let gap = |dim: usize| gaps(dim).0.max(gaps(dim).1);
            let dim = (1..own.len()).fold(0, |widest, dim| if gap(dim) > gap(widest) { dim } else { widest });
            if gaps(dim).0 > gaps(dim).1 {
                territory[dim].0 = territory[dim].0.max(other[dim].1);
            } else {
                territory[dim].1 = territory[dim].1.min(other[dim].0);
            }
        }
        territory
    }
}
