//! Counts the separate pieces of each side in a plane.
//!
//! Invariant: two points of a grid are joined only if the line between them is proved to stay on their
//! side, so pieces that touch at a point, as those of `x*y` do, count separately.

use crate::reason::{function::Function, subject::side_of};
use crate::{crew::Crew, formula::Interval};

/// Points along each side of the grid. A piece that falls between them is missed.
const GRID: usize = 160;
/// How often a line is halved in the attempt to prove it.
const DEEPEST: usize = 10;
/// A point is at a tip if at most this many of the nine around it are on its side. It then looks this far.
const TIP_COMPANY: usize = 5;
const TIP_REACH: usize = 6;

/// The pieces of the negative and of the positive side. `sides` has width only along the `free` axes.
pub async fn count(function: &Function, sides: &[Interval], free: &[usize], crew: Crew<'_>) -> [usize; 2] {
    let rows = if free.len() == 2 { GRID } else { 1 };
    let place = |cell: usize| {
        let mut point: Vec<_> = sides.iter().map(|side| side.low).collect();
        for (&axis, step) in free.iter().zip([cell % GRID, cell / GRID]) {
            point[axis] += sides[axis].width() * (step as f64 + 0.5) / GRID as f64;
        }
        point
    };
    let mut unvisited = Vec::new();
    for row in 0..rows {
        unvisited.extend((0..GRID).map(|column| side_of(function.at(&place(row * GRID + column)))));
        crew.breathe().await;
    }
    let all = unvisited.clone();
    let neighbors = |cell: usize, reach: usize| {
        let near = move |at: usize, count: usize| at.saturating_sub(reach)..count.min(at + reach + 1);
        near(cell / GRID, rows)
            .flat_map(move |row| near(cell % GRID, GRID).map(move |column| row * GRID + column))
    };
    let mut pieces = [0; 2];
    for start in 0..unvisited.len() {
        let Some(side) = unvisited[start].take() else { continue };
        pieces[usize::from(side)] += 1;
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            // The tip of a sharp corner holds points with gaps between them, so those reach farther.
            let company = neighbors(cell, 1).filter(|&other| all[other] == Some(side)).count();
            for other in neighbors(cell, if company <= TIP_COMPANY { TIP_REACH } else { 1 }) {
                if unvisited[other] == Some(side)
                    && stays(function, side, &place(cell), &place(other), DEEPEST)
                {
                    unvisited[other] = None;
                    open.push(other);
                }
            }
            crew.breathe().await;
        }
    }
    pieces
}

fn stays(function: &Function, side: bool, from: &[f64], to: &[f64], depth: usize) -> bool {
    let sides: Vec<_> = from.iter().zip(to).map(|(a, b)| Interval::new(a.min(*b), a.max(*b))).collect();
    let (bounds, has_gaps) = function.over(&sides);
    // Zero is on the negative side, but two negative pieces that only touch there stay two.
    let is_flat = || bounds.high == 0.0 && (function.at(from) == 0.0 || function.at(to) == 0.0);
    if !has_gaps && if side { bounds.low > 0.0 } else { bounds.high < 0.0 || (depth == DEEPEST && is_flat()) }
    {
        return true;
    }
    let middle: Vec<_> = sides.iter().map(|side| side.middle()).collect();
    depth > 0
        && side_of(function.at(&middle)) == Some(side)
        && stays(function, side, from, &middle, depth - 1)
        && stays(function, side, &middle, to, depth - 1)
}
