//! A sheet of values as a lit surface in a box that can be turned.
//!
//! The box runs from −1 to 1 across and up the plane, and from −[`HEIGHT`] to [`HEIGHT`] in value.

use super::Axis;
use crate::survey::{Point, Sheet};
use std::sync::Arc;

pub const HEIGHT: f64 = 0.62;

#[derive(Clone)]
pub struct Surface {
    /// Across, up, and the value.
    pub axes: [Axis; 3],
    pub sheet: Arc<Sheet>,
}

/// Where the viewer stands, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    around: f64,
    above: f64,
}

pub struct Facet {
    pub corners: [Point; 4],
    /// Its place on the ramp.
    pub level: u8,
    /// From 0 in shadow to 1 in full light.
    pub light: f64,
}

impl Default for Turn {
    fn default() -> Self {
        Self { around: -0.6, above: 0.5 }
    }
}

impl Turn {
    pub fn by(self, [around, above]: Point) -> Self {
        Self { around: self.around + around, above: (self.above + above).clamp(0.05, 1.5) }
    }

    /// Turns a place in the box into right, up and away from the viewer.
    pub fn projection(self) -> impl Fn([f64; 3]) -> [f64; 3] {
        let ((sin, cos), (lift, level)) = (libm::sincos(self.around), libm::sincos(self.above));
        move |[x, y, z]| {
            let away = x * sin + y * cos;
            [x * cos - y * sin, away * lift + z * level, away * level - z * lift]
        }
    }
}

impl Surface {
    /// From the farthest to the nearest. Cells that are undefined or leap through a pole are left out.
    pub fn facets(&self, turn: Turn) -> Vec<Facet> {
        let (project, Sheet { grid, values, range, .. }) = (turn.projection(), &*self.sheet);
        let mut facets = Vec::new();
        // A height field hides nothing of itself out of turn if each axis is walked from its far end.
        let [across, up] = grid.size;
        let from_far =
            |step: usize, count: usize, along| if project(along)[2] > 0.0 { count - 2 - step } else { step };
        for step in 0..(across - 1) * (up - 1) {
            let x = from_far(step % (across - 1), across, [1.0, 0.0, 0.0]);
            let cell = grid.cell(from_far(step / (across - 1), up, [0.0, 1.0, 0.0]) * across + x);
            let shares = cell.map(|corner| range.share(values[corner]));
            let has = |test: fn(f64) -> bool| shares.into_iter().any(test);
            if has(f64::is_nan) || (has(|share| share > 1.0) && has(|share| share < 0.0)) {
                continue;
            }
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| {
                let point = grid.point(cell[corner]);
                let [x, y] = [0, 1].map(|axis| 2.0 * grid.window[axis].share(point[axis]) - 1.0);
                project([x, y, HEIGHT * (2.0 * shares[corner].clamp(0.0, 1.0) - 1.0)])
            });
            facets.push(Facet {
                corners: [a, b, c, d].map(|[x, y, _]| [x, y]),
                level: (shares.iter().sum::<f64>() / 4.0 * 255.0) as u8,
                light: light([0, 1, 2].map(|k| c[k] - a[k]), [0, 1, 2].map(|k| d[k] - b[k])),
            });
        }
        facets
    }
}

/// How squarely the facet with these diagonals faces a lamp above the viewer's left shoulder.
fn light(u: [f64; 3], v: [f64; 3]) -> f64 {
    let [x, y, z] = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    (-0.36 * x + 0.8 * y - 0.48 * z).abs() / (x * x + y * y + z * z).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::picture::Scale;
    use crate::survey::{Grid, Span};

    #[test]
    fn facets_run_from_far_to_near_and_skip_undefined_cells() {
        let grid = Grid { window: [Span::UNIT; 2], size: [3, 4] };
        let mut values = vec![0.5; 12];
        values[0] = f64::NAN;
        let sheet = Sheet { values, ..Sheet::empty(grid) }.into();
        let axes = [(); 3].map(|()| Axis::around("", Span::UNIT, Scale::Number));
        let facets = Surface { axes, sheet }.facets(Turn::default());
        assert_eq!(facets.len(), 5);
        // On a level surface seen from above, what is nearer is lower on the screen.
        assert!(
            facets
                .iter()
                .all(|facet| (facets[4].corners[0][1]..=facets[0].corners[0][1])
                    .contains(&facet.corners[0][1]))
        );
    }
}
