//! Draws a surface on the floor of its box, with two walls behind it.

use super::pen::{Align, Pen, Type};
use slopewise::app::picture::{Frame, HEIGHT, Ink, Stroke, Surface, Turn, mix, ramp};
use slopewise::survey::Point;

pub fn draw_surface(pen: &Pen, surface: &Surface, frame: &Frame, turn: Turn) {
    let em = pen.em;
    let fit = ((frame.rect.width - 5.0 * em) / 2.85).min((frame.rect.height - 3.0 * em) / 2.5).max(em);
    let (scale, middle) = (fit / frame.window[0].length(), frame.to_screen([0.5, 0.5]));
    let flat = |[x, y]: Point| [middle[0] + em + scale * x, middle[1] - em - scale * y];
    let project = turn.projection();
    let place = |point: [f64; 3]| flat([project(point)[0], project(point)[1]]);
    // For each axis of the plane, the side of the box that is farther from the viewer.
    let far = [project([1.0, 0.0, 0.0])[2].signum(), project([0.0, 1.0, 0.0])[2].signum()];
    let rule = Stroke::solid(Ink::Rule, 1.0);
    let ticks = |axis: usize| {
        let axis = &surface.axes[axis];
        let ticks = axis.ticks(axis.span, (scale / em / 2.0).clamp(4.5, 7.0)).into_iter();
        ticks.map(|(value, text)| (2.0 * axis.span.share(value) - 1.0, text))
    };

    pen.within(frame.rect, &mut || {
        let mut labels = Vec::new();
        for axis in 0..2 {
            let at = |along: f64, aside: f64, z: f64| {
                let aside = aside * far[1 - axis];
                place(if axis == 0 { [along, aside, z] } else { [aside, along, z] })
            };
            let outside = |along: f64, ems: f64| {
                let (edge, inner) = (at(along, -1.0, -HEIGHT), at(along, 0.0, -HEIGHT));
                let length = libm::hypot(edge[0] - inner[0], edge[1] - inner[1]);
                [0, 1].map(|k| edge[k] + (edge[k] - inner[k]) / length * ems * [1.4, 1.0][k] * em)
            };
            let rib =
                |along: f64| [at(along, -1.0, -HEIGHT), at(along, 1.0, -HEIGHT), at(along, 1.0, HEIGHT)];
            pen.line(&rib(-1.0), rule);
            pen.line(&rib(1.0), rule);
            for (along, text) in ticks(axis) {
                pen.line(&rib(along), rule);
                labels.push((pen.fitted(&text, 7.0 * em, Type::SMALL), outside(along, 1.1), Type::SMALL));
            }
            let name = pen.fitted(&surface.axes[axis].name, 10.0 * em, Type::STRONG);
            labels.push((name, outside(0.0, 3.0), Type::STRONG));
        }

        let walls = |z: f64| [[-far[0], far[1]], far, [far[0], -far[1]]].map(|[x, y]| place([x, y, z]));
        let leftmost = |[a, _, b]: [Point; 3]| if a[0] < b[0] { a } else { b };
        pen.line(&walls(HEIGHT), rule);
        for (share, text) in ticks(2) {
            pen.line(&walls(share * HEIGHT), rule);
            let [x, y] = leftmost(walls(share * HEIGHT));
            pen.text(&text, [x - 0.4 * em, y], Align::Right, Type::SMALL);
        }

        for facet in surface.facets(turn) {
            let color = mix([0; 3], ramp(facet.level), 0.66 + 0.34 * facet.light);
            pen.begin();
            pen.polygon(&facet.corners.map(flat));
            pen.flood(color, mix(color, [255; 3], 0.13));
        }
        let [x, y] = leftmost(walls(HEIGHT));
        let name = pen.fitted(&surface.axes[2].name, 10.0 * em, Type::STRONG);
        pen.text(&name, [x - 1.5 * em, y - 1.4 * em], Align::Left, Type::STRONG);
        labels.iter().for_each(|(text, point, style)| pen.text(text, *point, Align::Center, *style));
    });
}
