//! Traces lines through a grid of values: contours, the boundaries between classes, and curves.
//!
//! Invariant: a sign change through infinity is a pole, and is never traced as a boundary.

use super::{GAP, Point, Window};

/// The class of a point where no formula is defined.
pub const NO_CLASS: u8 = u8::MAX;
/// Each halves the doubt about where a boundary crosses a cell's side.
const HALVINGS: usize = 7;

/// Evenly spaced points that reach a window's edges, row by row from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Grid {
    pub window: Window,
    pub size: [usize; 2],
}

/// What a model says at one point.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub class: u8,
    /// The size of the value that decided the class. It is unbounded at a pole.
    pub margin: f64,
}

impl Verdict {
    /// Class 1 where `value` is positive, and 0 elsewhere.
    pub fn by_sign(value: f64) -> Self {
        Self { class: if value.is_nan() { NO_CLASS } else { u8::from(value > 0.0) }, margin: value.abs() }
    }
}

#[derive(Default)]
pub struct Borders {
    pub boundary: Vec<Point>,
    /// As dashes.
    pub poles: Vec<Point>,
}

impl Grid {
    pub fn point(&self, index: usize) -> Point {
        let place = [index % self.size[0], index / self.size[0]];
        [0, 1].map(|axis| self.window[axis].at(place[axis] as f64 / (self.size[axis] - 1).max(1) as f64))
    }

    pub fn points(&self) -> Vec<Point> {
        (0..self.size[0] * self.size[1]).map(|index| self.point(index)).collect()
    }

    pub fn nearest(&self, point: Point) -> Option<usize> {
        let place = |axis: usize| {
            let share = self.window[axis].share(point[axis]);
            (0.0..=1.0).contains(&share).then(|| (share * (self.size[axis] - 1) as f64).round() as usize)
        };
        Some(place(1)? * self.size[0] + place(0)?)
    }

    /// The corners of the cell whose bottom left is the point `index`, in order around it.
    pub fn cell(&self, index: usize) -> [usize; 4] {
        [index, index + 1, index + self.size[0] + 1, index + self.size[0]]
    }

    fn cells(&self) -> impl Iterator<Item = [usize; 4]> {
        let [across, up] = self.size;
        (0..across * (up - 1)).filter(move |index| index % across != across - 1).map(|index| self.cell(index))
    }

    /// Marching squares, at each of `levels`.
    pub fn contours(&self, values: &[f64], levels: &[f64]) -> Vec<Point> {
        let mut line = Vec::new();
        for cell in self.cells().filter(|cell| cell.iter().all(|&corner| values[corner].is_finite())) {
            for &level in levels {
                let crossings: Vec<_> = sides(cell)
                    .filter(|&[a, b]| (values[a] > level) != (values[b] > level))
                    .map(|[a, b]| {
                        between(self.point(a), self.point(b), (level - values[a]) / (values[b] - values[a]))
                    })
                    .collect();
                join(&crossings, 1.0, &mut line);
            }
        }
        line
    }

    /// Finds where the class changes, by halving each cell's side whose ends differ. `verdicts` are
    /// those of the grid's points, and `judge` gives more.
    pub async fn borders<E>(
        &self,
        verdicts: &[Verdict],
        judge: impl AsyncFn(&[Point]) -> Result<Vec<Verdict>, E>,
    ) -> Result<Borders, E> {
        let is_crossed = |&[a, b]: &[usize; 2]| {
            verdicts[a].class != verdicts[b].class && verdicts[a].class.max(verdicts[b].class) != NO_CLASS
        };
        let mut brackets = Vec::new();
        let mut cell_ends = vec![0];
        for cell in self.cells() {
            for side in sides(cell).filter(is_crossed) {
                let ends = side.map(|corner| (self.point(corner), verdicts[corner]));
                brackets.push(Bracket { ends, first_margins: ends.map(|(_, verdict)| verdict.margin) });
            }
            if cell_ends.last() != Some(&brackets.len()) {
                cell_ends.push(brackets.len());
            }
        }
        for _ in 0..HALVINGS {
            let middles: Vec<_> = brackets.iter().map(Bracket::middle).collect();
            for ((bracket, verdict), middle) in brackets.iter_mut().zip(judge(&middles).await?).zip(middles) {
                bracket.ends[usize::from(verdict.class != bracket.ends[0].1.class)] = (middle, verdict);
            }
        }
        let mut borders = Borders::default();
        for ends in cell_ends.windows(2) {
            let crossings = |poles: bool| -> Vec<_> {
                let of_cell = brackets[ends[0]..ends[1]].iter();
                of_cell.filter(|bracket| bracket.is_pole() == poles).map(Bracket::middle).collect()
            };
            join(&crossings(false), 1.0, &mut borders.boundary);
            join(&crossings(true), 0.25, &mut borders.poles);
        }
        Ok(borders)
    }
}

/// Two points of different classes.
struct Bracket {
    ends: [(Point, Verdict); 2],
    first_margins: [f64; 2],
}

impl Bracket {
    fn middle(&self) -> Point {
        between(self.ends[0].0, self.ends[1].0, 0.5)
    }

    /// Closing in on a boundary shrinks both margins, and on a step leaves them. A pole swells one.
    fn is_pole(&self) -> bool {
        let swollen = |end: usize| {
            let margin = self.ends[end].1.margin;
            margin.is_infinite() || margin > 8.0 * self.first_margins[end]
        };
        let total = self.ends[0].1.margin + self.ends[1].1.margin;
        (swollen(0) || swollen(1)) && total >= self.first_margins[0] + self.first_margins[1]
    }
}

/// Each side runs from its lower index, so that two cells agree exactly on the side that they share.
fn sides([a, b, c, d]: [usize; 4]) -> impl Iterator<Item = [usize; 2]> {
    [[a, b], [b, c], [d, c], [a, d]].into_iter()
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])]
}

/// Joins the crossings of one cell, drawing `share` of each stroke. Three or four meet in their middle.
fn join(crossings: &[Point], share: f64, line: &mut Vec<Point>) {
    match *crossings {
        [] | [_] => {}
        [a, b] => line.extend([a, between(a, b, share), GAP]),
        _ => {
            let mean = |axis| crossings.iter().map(|point: &Point| point[axis]).sum::<f64>();
            let middle = [0, 1].map(|axis| mean(axis) / crossings.len() as f64);
            line.extend(crossings.iter().flat_map(|&point| [point, between(point, middle, share), GAP]));
        }
    }
}

/// The graph of `values` along a grid of one row, with a gap wherever it leaps through a pole.
pub fn curve(grid: &Grid, values: &[f64]) -> Vec<Point> {
    let rise = |to: usize| if (1..values.len()).contains(&to) { values[to] - values[to - 1] } else { 0.0 };
    let mut line = Vec::new();
    for (index, &value) in values.iter().enumerate() {
        let [before, leap, after] = [index.saturating_sub(1), index, index + 1].map(rise);
        if before * leap < 0.0 && after * leap < 0.0 && leap.abs() > before.abs() + after.abs() {
            line.push(GAP);
        }
        line.push(if value.is_finite() { [grid.point(index)[0], value] } else { GAP });
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survey::Span;
    use futures::executor::block_on;

    const GRID: Grid = Grid { window: [Span { low: -5.0, high: 5.0 }; 2], size: [41, 41] };

    fn drawn(line: &[Point]) -> Vec<Point> {
        line.iter().copied().filter(|point| !point[0].is_nan()).collect()
    }

    fn borders_of(f: fn(f64, f64) -> f64) -> (Vec<Point>, Vec<Point>) {
        let judge = |points: &[Point]| -> Result<Vec<_>, ()> {
            Ok(points.iter().map(|&[x, y]| Verdict::by_sign(f(x, y))).collect())
        };
        let borders =
            block_on(GRID.borders(&judge(&GRID.points()).unwrap(), async |points| judge(points))).unwrap();
        (drawn(&borders.boundary), drawn(&borders.poles))
    }

    #[test]
    fn a_boundary_is_placed_far_more_finely_than_the_grid() {
        let (boundary, poles) = borders_of(|x, y| (x * x + y * y).powi(3) - 9.1f64.powi(3));
        assert!(boundary.len() > 100 && poles.is_empty());
        assert!(boundary.iter().all(|[x, y]| (x.hypot(*y) - 9.1f64.sqrt()).abs() < 0.002));
    }

    #[test]
    fn a_pole_is_not_a_boundary() {
        let cases: [fn(f64, f64) -> f64; 3] =
            [|x, _| 1.0 / (x - 2.0), |x, _| 1.0 / (x - 2.1), |x, _| 1.0 / (x - 2.000_001)];
        for f in cases {
            let (boundary, poles) = borders_of(f);
            assert!(boundary.is_empty() && !poles.is_empty());
        }
    }

    #[test]
    fn a_step_is_a_boundary_and_the_edge_of_an_undefined_region_is_not() {
        let (boundary, poles) = borders_of(|x, _| if x > 1.1 { 3.0 } else { -1.0 });
        assert!(!boundary.is_empty() && poles.is_empty());
        assert_eq!(borders_of(|x, _| x.sqrt() + 1.0), (vec![], vec![]));
    }

    #[test]
    fn contours_of_a_plane_lie_on_their_level() {
        let values: Vec<_> = GRID.points().iter().map(|[x, y]| x + 2.0 * y).collect();
        let line = drawn(&GRID.contours(&values, &[1.1]));
        assert!(line.len() > 40 && line.iter().all(|[x, y]| (x + 2.0 * y - 1.1).abs() < 1e-9));
    }

    #[test]
    fn a_curve_breaks_at_a_pole_only() {
        let grid = Grid { size: [200, 1], ..GRID };
        let gaps = |f: fn(f64) -> f64| {
            let line = curve(&grid, &grid.points().iter().map(|point| f(point[0])).collect::<Vec<_>>());
            line.len() - drawn(&line).len()
        };
        assert_eq!([gaps(|x| 100.0 + 1.0 / (x - 2.0)), gaps(|x| (5.0 * x).sin()), gaps(f64::abs)], [1, 0, 0]);
    }
}
