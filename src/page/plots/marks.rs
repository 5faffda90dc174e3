//! Draws rows as marks, and slopes as arrows.

use super::dots::draw_dots;
use super::pen::Pen;
use slopewise::app::picture::{Frame, Ink, Mark, Marks, Shape, Share, Stroke};
use slopewise::survey::{GAP, Point};

/// With more marks than this in view, shapes can't be told apart and paths are too slow: they become dots.
pub const MOST_SHAPES: usize = 3000;
/// A large path costs more than several small ones.
const MARKS_PER_PATH: usize = 16;
/// Dots that are this many pixels apart are as small as dots get, so counting more of them changes nothing.
const CLOSEST_SPACING: f64 = 2.2;
pub const FAINT: f64 = 0.28;

pub fn draw_marks(pen: &Pen, frame: &Frame, marks: &Marks) {
    let mut by_kind = vec![Vec::new(); marks.marks.len()];
    let mut count = 0;
    let area = frame.rect.width * frame.rect.height;
    frame.visit_some(
        marks,
        Share::ALL,
        MOST_SHAPES + (area / CLOSEST_SPACING.powi(2)) as usize,
        &mut |index, x, y| {
            count += 1;
            if count <= MOST_SHAPES {
                by_kind[usize::from(marks.kinds[index])].push([x, y]);
            }
        },
    );
    let spacing = (area / count.max(1) as f64).sqrt();
    if count > MOST_SHAPES {
        return draw_dots(pen, frame, marks, spacing);
    }
    let radius = (0.22 * spacing).clamp(0.15 * pen.em, 0.36 * pen.em);
    // Faint marks go behind the others, and flagged ones in front.
    for depth in 0..3 {
        for (&mark, places) in marks.marks.iter().zip(&by_kind) {
            if depth == if mark.faint { 0 } else { 1 + u8::from(mark.flagged) } {
                places.chunks(MARKS_PER_PATH).for_each(|places| draw_shapes(pen, mark, places, radius));
            }
        }
    }
}

pub fn draw_shapes(pen: &Pen, mark: Mark, places: &[Point], radius: f64) {
    let opacity = if mark.faint { FAINT } else { 1.0 };
    let stroke = |ink, share: f64| Stroke::solid(ink, share * radius * 16.0 / pen.em).faded(opacity);
    // A heat map is mostly dark in either theme.
    let is_on_heat = matches!(mark.ink, Ink::Ramp(_));
    let edge = if is_on_heat { pen.theme.lightest() } else { Ink::Paper };
    pen.begin();
    places.iter().for_each(|&place| outline(pen, mark.shape, place, radius));
    match mark.shape {
        Shape::Plus | Shape::Minus => pen.stroke(stroke(mark.ink, 0.44)),
        Shape::Ring | Shape::Question => pen.stroke(stroke(mark.ink, 0.34)),
        _ if mark.hollow => {
            pen.fill(Ink::Paper, 0.85 * opacity);
            pen.stroke(stroke(mark.ink, 0.36));
        }
        _ => {
            pen.stroke(stroke(edge, 0.4));
            pen.fill(mark.ink, 0.94 * opacity);
        }
    }
    if mark.flagged {
        pen.begin();
        places.iter().for_each(|&place| pen.circle(place, 1.65 * radius));
        // With a margin of paper, the ring shows on any color of the ramp.
        if is_on_heat {
            pen.stroke(stroke(Ink::Paper, 0.5));
        }
        pen.stroke(stroke(Ink::Text, 0.2));
    }
}

fn outline(pen: &Pen, shape: Shape, [x, y]: Point, radius: f64) {
    let corners: &[Point] = match shape {
        Shape::Ring => return pen.circle([x, y], 0.72 * radius),
        Shape::Circle => return pen.circle([x, y], 0.9 * radius),
        Shape::Plus => &[[-0.9, 0.0], [0.9, 0.0], GAP, [0.0, -0.9], [0.0, 0.9]],
        Shape::Minus => &[[-0.9, 0.0], [0.9, 0.0]],
        Shape::Question => &[
            [-0.55, -0.55],
            [-0.35, -0.92],
            [0.0, -1.02],
            [0.38, -0.9],
            [0.55, -0.55],
            [0.38, -0.2],
            [0.0, 0.05],
            [0.0, 0.3],
            GAP,
            [0.0, 0.92],
            [0.0, 1.0],
        ],
        Shape::Triangle => &[[0.0, -1.15], [1.08, 0.75], [-1.08, 0.75]],
        Shape::Wedge => &[[0.0, 1.15], [-1.08, -0.75], [1.08, -0.75]],
        Shape::Square => &[[-0.8, -0.8], [0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]],
        Shape::Diamond => &[[0.0, -1.15], [1.1, 0.0], [0.0, 1.15], [-1.1, 0.0]],
    };
    let points: Vec<_> = corners.iter().map(|[dx, dy]| [x + dx * radius, y + dy * radius]).collect();
    if matches!(shape, Shape::Plus | Shape::Minus | Shape::Question) {
        pen.trace(&points);
    } else {
        pen.polygon(&points);
    }
}

/// A row's weight in a fit.
pub fn draw_disc(pen: &Pen, center: Point, radius: f64) {
    pen.begin();
    pen.circle(center, radius);
    pen.fill(Ink::Accent, 0.22);
    pen.stroke(Stroke::solid(Ink::Accent, 1.0).faded(0.75));
}

/// The strokes of an arrow whose head is at most `head` long.
pub fn arrow(from: Point, to: Point, head: f64) -> [Point; 7] {
    let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    let share = (head / (dx * dx + dy * dy).sqrt()).min(0.5);
    let barb = |side: f64| [to[0] - share * (dx + side * dy), to[1] - share * (dy - side * dx)];
    [from, to, GAP, barb(0.55), to, barb(-0.55), GAP]
}

/// Arrows point uphill as the screen shows it, at right angles to the contours.
pub fn draw_gradients(pen: &Pen, frame: &Frame, gradients: &[[Point; 2]]) {
    let [per_x, per_y] = units_per_pixel(frame);
    let cell = 2.6 * pen.em;
    let arrows = thinned(frame, gradients, cell, [per_x, -per_y]);
    let mut lengths: Vec<_> = arrows.iter().map(|&(_, _, length)| length).collect();
    lengths.sort_by(f64::total_cmp);
    let Some(long) = lengths.get(lengths.len() * 9 / 10) else { return };
    let mut line = Vec::new();
    for ([x, y], [dx, dy], length) in arrows {
        let reach = cell * (0.22 + 0.58 * (length / long).min(1.0));
        line.extend(arrow([x, y], [x + dx * reach, y + dy * reach], 0.36 * pen.em));
    }
    pen.cased_line(&line, Stroke::solid(Ink::Text, 1.4).faded(0.8));
}

pub fn draw_tangents(pen: &Pen, frame: &Frame, tangents: &[[Point; 2]]) {
    let [per_x, per_y] = units_per_pixel(frame);
    let mut line = Vec::new();
    for ([x, y], [dx, dy], _) in thinned(frame, tangents, 2.6 * pen.em, [1.0 / per_x, -1.0 / per_y]) {
        let end = |ems: f64| [x + dx * ems * pen.em, y + dy * ems * pen.em];
        line.extend(arrow(end(-0.9), end(0.9), 0.36 * pen.em));
    }
    pen.cased_line(&line, Stroke::solid(Ink::Text, 1.4).faded(0.8));
}

fn units_per_pixel(frame: &Frame) -> Point {
    [frame.window[0].length() / frame.rect.width, frame.window[1].length() / frame.rect.height]
}

/// The pixel, unit direction and length of the vector nearest to the middle of each square `cell`.
fn thinned(frame: &Frame, vectors: &[[Point; 2]], cell: f64, scale: Point) -> Vec<(Point, Point, f64)> {
    let across = (frame.rect.width / cell) as usize + 1;
    let mut cells = vec![(f64::INFINITY, None); across * ((frame.rect.height / cell) as usize + 1)];
    for &[place, vector] in vectors {
        let (pixel, [dx, dy]) = (frame.to_screen(place), [vector[0] * scale[0], vector[1] * scale[1]]);
        let length = libm::hypot(dx, dy);
        if frame.rect.contains(pixel) && length > 0.0 && length.is_finite() {
            let [x, y] = [(pixel[0] - frame.rect.left) / cell, (pixel[1] - frame.rect.top) / cell];
            let offset = (x.fract() - 0.5).abs() + (y.fract() - 0.5).abs();
            if let Some(best) = cells.get_mut(y as usize * across + x as usize).filter(|best| offset < best.0)
            {
                *best = (offset, Some((pixel, [dx / length, dy / length], length)));
            }
        }
    }
    cells.into_iter().filter_map(|(_, vector)| vector).collect()
}
