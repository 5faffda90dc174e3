//! Draws a tree as boxes and lines, downward or rightward, whichever lets the type be larger.

use super::pen::{Align, Pen, Type};
use slopewise::app::picture::{Diagram, Frame, Ink, Layout, Node, Rect, Stroke};
use slopewise::survey::Point;

/// A tree that must shrink more than this leaves out its small print.
const LEGIBLE: f64 = 0.7;
const WIDEST_EMS: f64 = 16.0;

/// Returns the boxes that pick an item.
pub fn draw_diagram(pen: &Pen, diagram: &Diagram, frame: &Frame) -> Vec<(Rect, usize)> {
    let em = pen.em;
    let sizes: Vec<_> = diagram.nodes.iter().map(|node| box_size(pen, node)).collect();
    let answer = diagram.nodes.iter().map(|node| pen.width(&node.answer, Type::SMALL)).fold(0.0, f64::max);
    // A small tree is enlarged, the more so in a tall plot.
    let largest = (frame.rect.height / em / 16.0).clamp(1.1, 1.8);
    let fit = |layout: &Layout| {
        ((frame.rect.width - em) / layout.size[0]).min((frame.rect.height - em) / layout.size[1]).min(largest)
    };
    let down = diagram.layout(&sizes, [0.8 * em, if answer > 0.0 { 3.4 } else { 1.5 } * em], 1);
    let right =
        diagram.layout(&sizes, [if answer > 0.0 { answer + 3.0 * em } else { 1.8 * em }, 0.6 * em], 0);
    let layout = if fit(&down) < 0.95 && fit(&right) > 1.15 * fit(&down) { right } else { down };

    let scale = fit(&layout).max(0.01) / frame.window[0].length();
    if scale < LEGIBLE
        && let Some(abridged) = diagram.abridged()
    {
        return draw_diagram(pen, &abridged, frame);
    }
    let middle = frame.to_screen([0.5, 0.5]);
    let origin = [0, 1].map(|axis| middle[axis] - scale * layout.size[axis] / 2.0);
    pen.within(frame.rect, &mut || {
        _ = pen.context.translate(origin[0], origin[1]);
        _ = pen.context.scale(scale, scale);
        for lit in [false, true] {
            for (index, node) in diagram.nodes.iter().enumerate().filter(|(_, node)| node.lit == lit) {
                node.parent
                    .into_iter()
                    .for_each(|parent| draw_branch(pen, node, &layout, &sizes, [parent, index]));
            }
        }
        for (index, node) in diagram.nodes.iter().enumerate() {
            draw_box(pen, node, Rect::around(layout.centers[index], sizes[index]));
        }
    });
    let on_screen = |index: usize| {
        let center = [0, 1].map(|axis| origin[axis] + scale * layout.centers[index][axis]);
        Rect::around(center, sizes[index].map(|length| length * scale))
    };
    diagram
        .nodes
        .iter()
        .enumerate()
        .filter_map(|(index, node)| Some((on_screen(index), node.item?)))
        .collect()
}

fn box_size(pen: &Pen, node: &Node) -> Point {
    let text = pen.width(&node.label, Type::STRONG).max(pen.width(&node.detail, Type::SMALL));
    let height = if node.detail.is_empty() { 2.2 } else { 3.4 } * pen.em;
    [(text.min(WIDEST_EMS * pen.em) + 1.4 * pen.em).max(2.2 * pen.em), height]
}

fn draw_branch(pen: &Pen, node: &Node, layout: &Layout, sizes: &[Point], [parent, child]: [usize; 2]) {
    let flow = layout.flow;
    let (mut from, mut to) = (layout.centers[parent], layout.centers[child]);
    from[flow] += sizes[parent][flow] / 2.0;
    to[flow] -= sizes[child][flow] / 2.0;
    // A branch ends in a straight run, on which its answer stands clear of the other's.
    let size = [pen.width(&node.answer, Type::SMALL) + 0.7 * pen.em, 1.3 * pen.em];
    let end = to;
    to[flow] -= if node.answer.is_empty() { 0.0 } else { size[flow] + 0.45 * pen.em };
    let [bend_from, bend_to] = [from, to].map(|mut point| {
        point[flow] = (from[flow] + to[flow]) / 2.0;
        point
    });
    pen.begin();
    pen.context.move_to(from[0], from[1]);
    pen.context.bezier_curve_to(bend_from[0], bend_from[1], bend_to[0], bend_to[1], to[0], to[1]);
    pen.context.line_to(end[0], end[1]);
    pen.stroke(if node.lit {
        Stroke::solid(Ink::Accent, 3.5)
    } else {
        Stroke::solid(Ink::Muted, 1.4).faded(0.7)
    });
    if !node.answer.is_empty() {
        let mut middle = to;
        middle[flow] += size[flow] / 2.0;
        pen.rounded_box(Rect::around(middle, size), 0.65 * pen.em);
        pen.fill(Ink::Paper, 1.0);
        pen.text(
            &node.answer,
            middle,
            Align::Center,
            if node.lit { Type { ink: Ink::Text, ..Type::SMALL } } else { Type::SMALL },
        );
    }
}

fn draw_box(pen: &Pen, node: &Node, rect: Rect) {
    let ([x, y], em) = (rect.center(), pen.em);
    pen.rounded_box(rect, if node.detail.is_empty() { 1.1 } else { 0.55 } * em);
    pen.fill(Ink::Paper, 1.0);
    pen.fill(node.ink.unwrap_or(Ink::Muted), if node.ink.is_some() { 0.15 } else { 0.06 });
    pen.stroke(match node.ink {
        _ if node.lit => Stroke::solid(Ink::Accent, 3.0),
        Some(ink) => Stroke::solid(ink, 1.6),
        None => Stroke::solid(Ink::Muted, 1.2),
    });
    let write = |text: &str, rise: f64, style: Type| {
        pen.text(&pen.fitted(text, WIDEST_EMS * em, style), [x, y - rise * em], Align::Center, style);
    };
    write(&node.label, if node.detail.is_empty() { 0.0 } else { 0.58 }, Type::STRONG);
    write(&node.detail, -0.72, Type::SMALL);
}
