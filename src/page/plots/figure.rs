//! Draws a whole scene.

use super::chart::draw_chart;
use super::diagram::draw_diagram;
use super::legend::draw_legend;
use super::pen::{Align, Pen, Type};
use crate::later;
use leptos::prelude::untrack;
use slopewise::app::picture::{Body, Frame, Rect, Scene, Turn};
use slopewise::survey::Window;

/// How the viewer has moved a scene.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Camera {
    /// `None` shows the whole scene.
    pub window: Option<Window>,
    pub turn: Turn,
}

/// Where things were drawn, so that a pointer can find them.
pub struct Drawn {
    pub frame: Frame,
    pub lens: Option<Frame>,
    pub boxes: Vec<(Rect, usize)>,
}

/// `reserved` is the width, at the top right, that the plot's buttons cover.
pub fn draw_scene(pen: &Pen, scene: &Scene, camera: Camera, room: Rect, reserved: f64) -> Drawn {
    let room = draw_legend(pen, &scene.legend, room, reserved).inset(0.2 * pen.em, 0.0, 0.0, 0.0);
    let room = pen.paragraph(&scene.note, room, 2, Align::Left, Type::SMALL);
    let frame = Frame { rect: room, window: camera.window.unwrap_or(scene.home()) };
    let mut drawn = Drawn { frame, lens: None, boxes: Vec::new() };
    match &scene.body {
        Body::Blank => {
            let middle = room.inset(room.height / 2.0 - 2.0 * pen.em, pen.em, 0.0, pen.em);
            pen.paragraph(&scene.description, middle, 6, Align::Center, Type { size: 1.0, ..Type::SMALL });
        }
        Body::Chart(chart) => (drawn.frame, drawn.lens) = draw_chart(pen, chart, frame.window, room),
        Body::Diagram(diagram) => drawn.boxes = draw_diagram(pen, diagram, &frame),
        // Only the later part makes surfaces, so it is here.
        Body::Surface(surface) => untrack(later::arrived)
            .into_iter()
            .for_each(|later| later.draw_surface(pen, surface, &frame, camera.turn)),
    }
    drawn
}
