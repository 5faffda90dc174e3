//! Draws a legend as lines of keys.

use super::chart::TINT;
use super::marks::{arrow, draw_disc, draw_shapes};
use super::pen::{Align, Pen, Type};
use slopewise::app::picture::{Ink, Key, Raster, Rect, Stroke, Swatch, pixel, ramp, rounded};
use slopewise::survey::{Point, Span};

const MOST_LINES: f64 = 4.0;
/// Lengths in ems.
const SWATCH: f64 = 1.2;
const BAR: f64 = 7.0;
const LINE: f64 = 1.55;

/// Draws at the top of `room`, whose first line ends `reserved` early, and returns the rest of it.
pub fn draw_legend(pen: &Pen, keys: &[Key], room: Rect, reserved: f64) -> Rect {
    let em = pen.em;
    let (mut x, mut line) = (room.left, 0.0);
    for key in keys {
        let style =
            if key.swatch == Swatch::None { Type { weight: 600, ..Type::PLAIN } } else { Type::PLAIN };
        let label = pen.fitted(&key.label, room.width - 2.0 * em, style);
        let label_width = pen.width(&label, style);
        let swatch_width = match key.swatch {
            Swatch::Ramp(span) => {
                ends(span).iter().map(|end| pen.width(end, Type::SMALL)).sum::<f64>() + (BAR + 1.2) * em
            }
            Swatch::None => -0.4 * em,
            _ => SWATCH * em,
        };
        let width = swatch_width + 0.4 * em + label_width;
        if x + width > room.right() - if line == 0.0 { reserved } else { 0.0 }
            && (x > room.left || line == 0.0)
        {
            if line + 1.0 == MOST_LINES {
                pen.text("…", [x - 0.8 * em, room.top + (line + 0.5) * LINE * em], Align::Left, Type::PLAIN);
                break;
            }
            (x, line) = (room.left, line + 1.0);
        }
        let y = room.top + (line + 0.5) * LINE * em;
        let is_bar = matches!(key.swatch, Swatch::Ramp(_));
        let [swatch_x, label_x] =
            if is_bar { [x + label_width + 0.7 * em, x] } else { [x, x + width - label_width] };
        draw_swatch(pen, key.swatch, [swatch_x, y]);
        pen.text(&label, [label_x, y], Align::Left, style);
        x += width + 1.1 * em;
    }
    let lines = if keys.is_empty() && reserved == 0.0 { 0.0 } else { line + 1.0 };
    room.inset(lines * LINE * em, 0.0, 0.0, 0.0)
}

fn ends(span: Span) -> [String; 2] {
    let texts = [span.low, span.high].map(rounded);
    if texts[0] == texts[1] { [texts[0].clone(), format!("+{}", rounded(span.length()))] } else { texts }
}

fn draw_swatch(pen: &Pen, swatch: Swatch, [x, y]: Point) {
    let em = pen.em;
    let (center, from, to) = ([x + SWATCH * em / 2.0, y], [x + 0.05 * em, y], [x + (SWATCH - 0.05) * em, y]);
    match swatch {
        Swatch::None => {}
        Swatch::Disc => draw_disc(pen, center, 0.5 * em),
        Swatch::Mark(mark) => draw_shapes(pen, mark, &[center], if mark.flagged { 0.28 } else { 0.36 } * em),
        Swatch::Line(stroke) => pen.line(&[from, to], stroke),
        Swatch::Arrow(ink) => pen.line(&arrow(from, to, 0.4 * em), Stroke::solid(ink, 1.8)),
        Swatch::Tint(ink) => {
            pen.rounded_box(Rect::around(center, [em, em]), 0.2 * em);
            pen.fill(ink, 2.0 * TINT);
        }
        Swatch::Ramp(span) => {
            let [low, high] = ends(span);
            let left = x + pen.width(&low, Type::SMALL) + 0.4 * em;
            let bar = Rect { left, top: y - 0.35 * em, width: BAR * em, height: 0.7 * em };
            pen.image(
                &Raster { width: 256, pixels: (0..=255).map(|level| pixel(ramp(level), 1.0)).collect() },
                bar,
            );
            pen.rounded_box(bar, 0.0);
            pen.stroke(Stroke::solid(Ink::Rule, 1.0));
            pen.text(&low, [x, y], Align::Left, Type::SMALL);
            pen.text(&high, [bar.right() + 0.4 * em, y], Align::Left, Type::SMALL);
        }
    }
}
