//! Draws a chart: its axes, then its layers.

use super::marks::{MOST_SHAPES, arrow, draw_disc, draw_gradients, draw_marks, draw_tangents};
use super::pen::{Align, Pen, Type};
use slopewise::app::picture::{Chart, Frame, Ink, Layer, Raster, Rect, Region, Scale, Stroke, pixel, ramp};
use slopewise::survey::{Grid, NO_CLASS, Point, Window};

/// How strongly a region is colored behind the marks.
pub const TINT: f64 = 0.15;

/// Returns the chart's frame, and that of its lens if it has one.
pub fn draw_chart(pen: &Pen, chart: &Chart, window: Window, room: Rect) -> (Frame, Option<Frame>) {
    let frame = draw_axes(pen, chart, window, room);
    let lens = chart.lens.and_then(|detail| frame.lens(detail));
    pen.within(frame.rect, &mut || {
        // A dense cloud would bury the lines behind it.
        let is_dense = chart.items().is_some_and(|marks| marks.points.len() > MOST_SHAPES);
        for in_front in [false, true] {
            let layers = chart
                .layers
                .iter()
                .filter(|layer| in_front == (is_dense && matches!(layer, Layer::Line(..))));
            layers.for_each(|layer| draw_layer(pen, &frame, layer, lens.is_some()));
        }
        for layer in &chart.layers {
            // A lone region's sign is plain from its color and its marks, which a label would cover.
            if let Layer::Regions(regions) = layer
                && regions.len() > 1
            {
                regions.iter().for_each(|region| label_region(pen, &frame, region));
            }
        }
        lens.iter().for_each(|lens| draw_lens(pen, chart, &frame, lens));
    });
    (frame, lens)
}

fn draw_lens(pen: &Pen, chart: &Chart, frame: &Frame, lens: &Frame) {
    let outline = Stroke::solid(Ink::Text, 1.2);
    if let Some(source) = frame.clip(lens.window) {
        pen.line(&[source.nearest(lens.rect.center()), lens.rect.nearest(source.center())], outline);
        pen.rounded_box(source, 0.15 * pen.em);
        pen.stroke(outline);
    }
    pen.fill_rect(lens.rect, Ink::Paper, 1.0);
    pen.within(lens.rect, &mut || chart.layers.iter().for_each(|layer| draw_layer(pen, lens, layer, false)));
    pen.rounded_box(lens.rect, 0.15 * pen.em);
    pen.stroke(outline);
}

fn draw_axes(pen: &Pen, chart: &Chart, window: Window, room: Rect) -> Frame {
    let ([across, up], em) = (&chart.axes, pen.em);
    let widest = |ticks: &[(f64, String)]| {
        ticks.iter().map(|(_, text)| pen.width(text, Type::SMALL)).fold(0.0, f64::max)
    };
    let rect = room.inset(0.45 * em, 0.0, 3.1 * em, 0.0);
    let is_labeled = |scale: &Scale| matches!(scale, Scale::Labels(_));
    let y_ticks = up.ticks(
        window[1],
        (rect.height / em / if is_labeled(&up.scale) { 1.3 } else { 2.8 }).clamp(5.0, 40.0),
    );
    // Rounded up, so that the frame doesn't shift with each change of the ticks.
    let y_room = ((widest(&y_ticks) / em).ceil() * em).min(room.width / 3.0);
    let rect = rect.inset(0.0, 0.2 * em, 0.0, y_room + 2.0 * em);
    let frame = Frame { rect, window };

    let mut parts = (rect.width / em / if is_labeled(&across.scale) { 2.0 } else { 4.0 }).max(3.0);
    let mut x_ticks = across.ticks(window[0], parts);
    let gap = if is_labeled(&across.scale) { 0.15 } else { 0.9 } * em;
    let x_room = |ticks: &[(f64, String)]| match ticks {
        [first, second, ..] => (second.0 - first.0) / window[0].length() * rect.width - gap,
        _ => rect.width,
    };
    // A category's name is shortened before any is skipped.
    while !is_labeled(&across.scale) && x_ticks.len() > 1 && widest(&x_ticks) > x_room(&x_ticks) {
        parts *= 0.8;
        x_ticks = across.ticks(window[0], parts);
    }

    let rule = Stroke::solid(Ink::Rule, (16.0 / em).max(1.0));
    for (value, text) in &x_ticks {
        let x = pen.snap(frame.to_screen([*value, window[1].low])[0]);
        pen.line(&[[x, rect.top], [x, rect.bottom() + 0.3 * em]], rule.faded(0.6));
        let text = pen.fitted(text, x_room(&x_ticks), Type::SMALL);
        let half = pen.width(&text, Type::SMALL) / 2.0;
        if x + half < room.right() + 0.6 * em && x - half > room.left {
            pen.text(&text, [x, rect.bottom() + em], Align::Center, Type::SMALL);
        }
    }
    for (value, text) in &y_ticks {
        let y = pen.snap(frame.to_screen([window[0].low, *value])[1]);
        pen.line(&[[rect.left - 0.3 * em, y], [rect.right(), y]], rule.faded(0.6));
        pen.text(
            &pen.fitted(text, y_room, Type::SMALL),
            [rect.left - 0.55 * em, y],
            Align::Right,
            Type::SMALL,
        );
    }
    let [left, top, right, bottom] =
        [rect.left, rect.top, rect.right(), rect.bottom()].map(|edge| pen.snap(edge));
    pen.line(&[[left, top], [left, bottom], [right, bottom], [right, top], [left, top]], rule);

    let [x, y] = rect.center();
    let name = |name: &str, room: f64| pen.fitted(name, room, Type::STRONG);
    pen.text(&name(&across.name, rect.width), [x, bottom + 2.4 * em], Align::Center, Type::STRONG);
    pen.upright_text(&name(&up.name, rect.height + 2.0 * em), [room.left + 0.6 * em, y], Type::STRONG);
    frame
}

/// With `has_lens`, what would crowd the lens's detail is left to the lens.
fn draw_layer(pen: &Pen, frame: &Frame, layer: &Layer, has_lens: bool) {
    let on_screen =
        |points: &[Point]| -> Vec<_> { points.iter().map(|&point| frame.to_screen(point)).collect() };
    let undefined = pixel(pen.theme.rgb(Ink::Muted), 2.0 * TINT);
    match layer {
        Layer::Discs(_) | Layer::Halo(_) if has_lens => {}
        Layer::Heat(sheet) => {
            let colors: Vec<_> = (0..=255).map(|level| pixel(ramp(level), 1.0)).collect();
            draw_sheet(pen, frame, &sheet.grid, &|index| match sheet.range.share(sheet.values[index]) {
                share if share.is_nan() => undefined,
                share => colors[usize::from((share * 255.0) as u8)],
            });
        }
        Layer::Classes(sheet, inks) => {
            let colors: Vec<_> = inks.iter().map(|&ink| pixel(pen.theme.rgb(ink), TINT)).collect();
            draw_sheet(pen, frame, &sheet.grid, &|index| match sheet.classes[index] {
                NO_CLASS => undefined,
                class => colors[usize::from(class)],
            });
        }
        Layer::Regions(regions) => {
            for lit in [false, true] {
                for region in regions.iter().filter(|region| region.lit == lit) {
                    let Some(rect) = frame.clip(region.window) else { continue };
                    pen.fill_rect(rect, region.ink, if lit { TINT } else { 0.6 * TINT });
                    pen.stroke(if lit {
                        Stroke::solid(region.ink, 3.0)
                    } else {
                        Stroke::solid(Ink::Muted, 1.0)
                    });
                }
            }
        }
        Layer::Line(points, stroke) if stroke.ink == Ink::Text => pen.cased_line(&on_screen(points), *stroke),
        Layer::Line(points, stroke) => pen.line(&on_screen(points), *stroke),
        Layer::Simplex(corners) => {
            let corners = on_screen(corners);
            pen.begin();
            if corners.len() == 3 {
                pen.polygon(&corners);
                pen.fill(Ink::Accent, TINT);
            }
            for (index, &corner) in corners.iter().enumerate() {
                corners[..index].iter().for_each(|&other| pen.trace(&[corner, other]));
            }
            pen.stroke(Stroke::solid(Ink::Accent, 1.3));
        }
        Layer::Arrow([from, to], ink) => {
            let line = arrow(frame.to_screen(*from), frame.to_screen(*to), 0.7 * pen.em);
            pen.cased_line(&line, Stroke::solid(*ink, 3.0));
        }
        Layer::Gradients(gradients) => draw_gradients(pen, frame, gradients),
        Layer::Tangents(tangents) => draw_tangents(pen, frame, tangents),
        Layer::Discs(discs) => {
            let room = (frame.rect.width * frame.rect.height / discs.len() as f64).sqrt();
            let largest = (0.17 * room).clamp(0.3 * pen.em, 0.75 * pen.em);
            for &(point, weight) in discs {
                draw_disc(pen, frame.to_screen(point), largest * weight.sqrt().max(0.3));
            }
        }
        Layer::Marks(marks) => draw_marks(pen, frame, marks),
        Layer::Halo(point) => {
            pen.begin();
            pen.circle(frame.to_screen(*point), 0.68 * pen.em);
            pen.stroke(Stroke::solid(Ink::Paper, 5.0));
            pen.stroke(Stroke::solid(Ink::Text, 2.4));
        }
    }
}

fn draw_sheet(pen: &Pen, frame: &Frame, grid: &Grid, color: &dyn Fn(usize) -> u32) {
    // The grid's points are the middles of the image's pixels, so the image reaches half a cell farther.
    let [across, up] = [0, 1].map(|axis| grid.window[axis].padded(0.5 / (grid.size[axis] - 1) as f64));
    let [left, top] = frame.to_screen([across.low, up.high]);
    let [right, bottom] = frame.to_screen([across.high, up.low]);
    pen.image(&Raster::of_grid(grid, color), Rect { left, top, width: right - left, height: bottom - top });
}

fn label_region(pen: &Pen, frame: &Frame, region: &Region) {
    let Some(rect) = frame.clip(region.window) else { return };
    let style = Type { size: 0.94, ..Type::STRONG };
    let size = [pen.width(&region.label, style) + 1.2 * pen.em, 1.7 * pen.em];
    if size[0] + 0.5 * pen.em < rect.width && 1.7 * size[1] < rect.height {
        let center = [rect.center()[0], rect.top + 0.8 * size[1]];
        pen.rounded_box(Rect::around(center, size), size[1] / 2.0);
        pen.fill(Ink::Paper, 0.92);
        pen.stroke(Stroke::solid(region.ink, 1.5));
        pen.text(&region.label, center, Align::Center, style);
    }
}
