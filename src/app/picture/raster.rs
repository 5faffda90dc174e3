//! Paints what is too dense for a canvas's paths, point clouds and sheets, into pixels.

use super::{Frame, Marks, Share};
use crate::survey::Grid;

pub type Rgb = [u8; 3];

/// Rows of pixels from the top, each as the bytes red, green, blue and opacity.
pub struct Raster {
    pub width: usize,
    pub pixels: Vec<u32>,
}

pub fn pixel([red, green, blue]: Rgb, opacity: f64) -> u32 {
    u32::from_le_bytes([red, green, blue, (opacity * 255.0) as u8])
}

pub fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|k| (f64::from(from[k]) * (1.0 - share) + f64::from(to[k]) * share).round() as u8)
}

/// Viridis, which grows steadily lighter and so reads the same with any color vision.
pub fn ramp(level: u8) -> Rgb {
    const STOPS: [Rgb; 9] = [
        [68, 1, 84],
        [71, 45, 123],
        [59, 82, 139],
        [44, 114, 142],
        [33, 145, 140],
        [40, 174, 128],
        [94, 201, 98],
        [173, 220, 48],
        [253, 231, 37],
    ];
    let stop = usize::from(level / 32);
    mix(STOPS[stop], STOPS[stop + 1], f64::from(level % 32) / 31.0)
}

impl Raster {
    /// One pixel for each point of the grid.
    pub fn of_grid(grid: &Grid, color: &dyn Fn(usize) -> u32) -> Self {
        let [width, height] = grid.size;
        let mut pixels = Vec::with_capacity(width * height);
        for row in (0..height).rev() {
            pixels.extend((row * width..(row + 1) * width).map(color));
        }
        Self { width, pixels }
    }

    /// Clear, with room for dots `side` pixels wide all over a frame whose box starts at zero.
    pub fn for_dots(frame: &Frame, side: usize) -> Self {
        let (width, height) = (frame.rect.width as usize + side, frame.rect.height as usize + side);
        Self { width, pixels: vec![0; width * height] }
    }

    /// Draws each mark in a share as a dot in its kind's color. Where dots overlap, their colors blend and grow
    /// more solid, so that density shows.
    pub fn add_dots(&mut self, frame: &Frame, marks: &Marks, share: Share, colors: &[u32]) {
        let (width, side) = (self.width, self.width - frame.rect.width as usize);
        let mut dot = Vec::new();
        for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
            let is_corner = side > 3 && x % (side - 1) == 0 && y % (side - 1) == 0;
            dot.extend((!is_corner).then_some(y * width + x));
        }
        let (target, kinds, dot) = (&mut self.pixels[..], &marks.kinds[..], &dot[..]);
        frame.visit_some(marks, share, usize::MAX, &mut |index, x, y| {
            let (color, corner) = (colors[kinds[index] as usize], y as usize * width + x as usize);
            let mut part = 0;
            while part < dot.len() {
                let old = &mut target[corner + dot[part]];
                *old = if *old == 0 { color } else { blend(*old, color) };
                part += 1;
            }
        });
    }
}

/// Averages the colors, and lays one opacity over the other.
#[inline(always)]
fn blend(old: u32, new: u32) -> u32 {
    let opacity = (old >> 24) + (((255 - (old >> 24)) * (new >> 24)) >> 8);
    (((old >> 1) & 0x7f_7f7f) + ((new >> 1) & 0x7f_7f7f)) | (opacity << 24)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::picture::{Mark, Rect};
    use crate::survey::Span;

    #[test]
    fn dots_reach_the_frames_corners_and_pile_up() {
        let rect = Rect { width: 4.0, height: 4.0, ..Rect::default() };
        let points = vec![[0.0, 1.0], [1.0, 0.0], [1.0, 0.0], [2.0, 0.5]];
        let marks = Marks::alike(points.into(), Mark::of_class(0));
        let color = pixel([200, 100, 0], 0.5);
        let frame = Frame { rect, window: [Span::UNIT; 2] };
        let mut raster = Raster::for_dots(&frame, 2);
        (0..2).for_each(|turn| raster.add_dots(&frame, &marks, Share { turn, turns: 2 }, &[color]));
        assert_eq!(raster.pixels.iter().filter(|&&pixel| pixel != 0).count(), 8);
        assert_eq!(raster.pixels[0], color);
        assert_eq!(raster.pixels[35].to_le_bytes(), [200, 100, 0, 190]);
    }

    #[test]
    fn a_grids_first_row_is_at_the_bottom() {
        let grid = Grid { window: [Span::UNIT; 2], size: [2, 2] };
        assert_eq!(Raster::of_grid(&grid, &|index| index as u32).pixels, [2, 3, 0, 1]);
    }
}
