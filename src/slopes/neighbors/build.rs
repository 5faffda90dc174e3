//! Builds the tree.
//!
//! Invariant: every split falls on a power of two leaves, so a node's place in its level says which
//! points it holds and the tree needs no pointers.

use super::{LANES, LEAF_POINTS, Level, Neighbors, Span, Strip, flat};
use crate::crew::Crew;
use crate::slopes::batch;
use crate::table::order::quantile;
use std::ops::Range;
use wide::f32x4;

/// How many points are looked at to find a median or the widest dimension.
const SAMPLE: usize = 64;
/// Work on this many points takes long enough to be followed by a breath.
const BREATH_POINTS: usize = 4096;
const NANOSECONDS_TO_ARRANGE_A_POINT: f64 = 150.0;

impl Neighbors {
    /// Indexes `points`: rows of `dims` finite coordinates each.
    pub async fn build(crew: Crew<'_>, points: &[f64], dims: usize) -> Self {
        Self::build_capped(crew, points, dims, f32::INFINITY).await
    }

    /// Like [`Self::build`], but no dimension adds more than `cap` to a squared distance. With a cap of 1,
    /// whole numbers behave as categories: they are the same or they are not.
    pub async fn build_capped(crew: Crew<'_>, points: &[f64], dims: usize, cap: f32) -> Self {
        let center: Vec<_> = (0..dims).map(|dim| rough_median(points, dims, dim)).collect();
        let mut rounded = Vec::with_capacity(points.len());
        for block in points.chunks(BREATH_POINTS * dims) {
            for point in block.chunks_exact(dims) {
                rounded.extend(point.iter().zip(&center).map(|(x, center)| (x - center) as f32));
            }
            crew.breathe().await;
        }
        let order = arrange(crew, &rounded, dims, cap).await;
        let mut strips = Vec::with_capacity(order.len().div_ceil(LEAF_POINTS) * dims);
        let mut extents = Vec::with_capacity(strips.capacity());
        for block in order.chunks(BREATH_POINTS) {
            for rows in block.chunks(LEAF_POINTS) {
                for dim in 0..dims {
                    // The last leaf is filled up with its last point, which leaves its box as it is.
                    let value = |slot: usize| rounded[rows[slot.min(rows.len() - 1)] as usize * dims + dim];
                    let strip: Strip = bytemuck::cast(std::array::from_fn::<_, LEAF_POINTS, _>(value));
                    extents.push(extent(flat(&strip).iter().copied()));
                    strips.push(strip);
                }
            }
            crew.breathe().await;
        }
        let levels = stack_levels(extents, lowest_of_each(&order, LEAF_POINTS), dims);
        Self { dims, center, cap, order, strips, levels }
    }

    /// Numbers the rows anew by their places in [`Self::order`], and returns that order as it was. A caller
    /// that rearranges its data to match finds the neighbors of a point next to it in memory.
    pub fn renumber(&mut self) -> Vec<u32> {
        let mut points_per_child = LEAF_POINTS;
        for level in &mut self.levels {
            level
                .first_rows
                .iter_mut()
                .enumerate()
                .for_each(|(child, row)| *row = (child * points_per_child) as u32);
            points_per_child *= LANES;
        }
        let places = (0..self.order.len() as u32).collect();
        std::mem::replace(&mut self.order, places)
    }
}

fn rough_median(points: &[f64], dims: usize, dim: usize) -> f64 {
    let rows = points.chunks_exact(dims);
    let stride = rows.len() / SAMPLE + 1;
    let sample: Vec<_> = rows.step_by(stride).map(|point| point[dim]).collect();
    if sample.is_empty() { 0.0 } else { quantile(&sample, 0.5) }
}

/// Orders the rows by splitting them again and again across their widest dimension. Each member
/// follows only the splits that lead to its own stretch of the order.
async fn arrange(crew: Crew<'_>, points: &[f32], dims: usize, cap: f32) -> Vec<u32> {
    // A coordinate in the high half and the row in the low half, so that ties are split by row.
    let mut keys: Vec<u64> = (0..(points.len() / dims) as u64).collect();
    let crew = batch::if_worth_sharing(crew, keys.len() as f64 * NANOSECONDS_TO_ARRANGE_A_POINT);
    let Range { start: first, end: last } = crew.share_of(keys.len());
    let mut pending = Vec::from([(0, keys.len())]);
    while let Some((start, end)) = pending.pop() {
        let part = &mut keys[start..end];
        if part.len() <= LEAF_POINTS || end <= first || last <= start {
            continue;
        }
        let coordinate = |key: u64, dim: usize| points[key as u32 as usize * dims + dim];
        let width = |dim: usize| {
            let sample = part.iter().step_by(part.len() / SAMPLE + 1);
            let (low, high) = extent(sample.map(|&key| coordinate(key, dim)));
            ((high - low) * (high - low)).min(cap).to_bits()
        };
        let widest = (0..dims).max_by_key(|&dim| width(dim)).unwrap_or_default();
        for key in part.iter_mut() {
            *key = u64::from(sortable(coordinate(*key, widest))) << 32 | u64::from(*key as u32);
        }
        let split = part.len().next_power_of_two() / 2;
        part.select_nth_unstable(split);
        pending.extend([(start + split, end), (start, start + split)]);
        if end - start >= BREATH_POINTS {
            crew.breathe().await;
        }
    }
    batch::join(crew, keys[first..last].iter().map(|&key| key as u32).collect()).await
}

/// Bits that sort as the number does.
fn sortable(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

fn extent(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), x| {
        (if x < low { x } else { low }, if x > high { x } else { high })
    })
}

fn lowest_of_each(rows: &[u32], group: usize) -> Vec<u32> {
    rows.chunks(group).filter_map(|rows| rows.iter().copied().min()).collect()
}

/// Gathers the leaves' boxes four at a time, level upon level, until one node is left.
fn stack_levels(mut extents: Vec<(f32, f32)>, mut first_rows: Vec<u32>, dims: usize) -> Vec<Level> {
    let mut levels = Vec::new();
    loop {
        let mut spans = Vec::new();
        for children in extents.chunks(LANES * dims) {
            let last = children.len() / dims - 1;
            spans.extend((0..dims).map(|dim| {
                let lanes: [_; LANES] = std::array::from_fn(|lane| children[lane.min(last) * dims + dim]);
                Span {
                    low: f32x4::from_array(lanes.map(|lane| lane.0)),
                    high: f32x4::from_array(lanes.map(|lane| lane.1)),
                }
            }));
        }
        let ends = |span: &Span| span.low.to_array().into_iter().chain(span.high.to_array());
        extents = spans.iter().map(|span| extent(ends(span))).collect();
        let above = lowest_of_each(&first_rows, LANES);
        levels.push(Level { spans, first_rows });
        if above.len() <= 1 {
            return levels;
        }
        first_rows = above;
    }
}
