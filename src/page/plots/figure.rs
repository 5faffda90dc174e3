//! Draws a whole scene, on the screen or as a slide.

use super::chart::draw_chart;
use super::diagram::draw_diagram;
use super::legend::draw_legend;
use super::pen::{Align, Pen, Type, new_canvas};
use super::surface::draw_surface;
use super::theme::Theme;
use slopewise::app::picture::{Body, Frame, Rect, Scene, Turn};
use slopewise::survey::{Point, Window};
use std::rc::Rc;
use web_sys::HtmlCanvasElement;

const SLIDE: Point = [1920.0, 1080.0];
const SLIDE_EM: f64 = 29.0;
const GRID_EM: f64 = 23.0;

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
        Body::Surface(surface) => draw_surface(pen, surface, &frame, camera.turn),
    }
    drawn
}

/// The scene under its title, with type that reads from the back of a hall.
pub fn slide(scene: &Scene, camera: Camera, theme: &Theme) -> HtmlCanvasElement {
    titled(&scene.title, theme, &|pen, room| _ = draw_scene(pen, scene, camera, room, 0.0))
}

/// Scenes two abreast, under the title and the legend of `heading`.
pub fn grid_slide(heading: &Scene, parts: &[(Rc<Scene>, Camera)], theme: &Theme) -> HtmlCanvasElement {
    titled(&heading.title, theme, &|pen, room| {
        let room = draw_legend(pen, &heading.legend, room, 0.0);
        let pen = Pen { em: GRID_EM, context: pen.context.clone(), ..*pen };
        let (width, height) = (room.width / 2.0, room.height / parts.len().div_ceil(2) as f64);
        for (index, (scene, camera)) in parts.iter().enumerate() {
            let (left, top) =
                (room.left + (index % 2) as f64 * width, room.top + (index / 2) as f64 * height);
            let cell = Rect { left, top, width, height }.inset(0.4 * pen.em, pen.em, 0.0, 0.0);
            draw_scene(&pen, scene, *camera, cell, 0.0);
        }
    })
}

fn titled(title: &str, theme: &Theme, draw: &dyn Fn(&Pen, Rect)) -> HtmlCanvasElement {
    let canvas = new_canvas();
    let pen = Pen { em: SLIDE_EM, ..Pen::new(&canvas, SLIDE, 1.0, theme) };
    let page = Rect { left: 0.0, top: 0.0, width: SLIDE[0], height: SLIDE[1] };
    let room = page.inset(1.2 * pen.em, 2.0 * pen.em, pen.em, 1.8 * pen.em);
    let room = pen.paragraph(title, room, 2, Align::Left, Type { size: 1.5, ..Type::STRONG });
    draw(&pen, room.inset(0.3 * pen.em, 0.0, 0.0, 0.0));
    canvas
}
