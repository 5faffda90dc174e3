//! Draws a whole scene, on the screen or as a slide.

use super::chart::draw_chart;
use super::diagram::draw_diagram;
use super::legend::draw_legend;
use super::pen::{Align, Pen, Type, new_canvas};
use super::surface::draw_surface;
use super::theme::Theme;
use slopewise::app::picture::{Body, Frame, Rect, Scene, Turn};
use slopewise::survey::{Point, Window};

const SLIDE: Point = [1920.0, 1080.0];
const SLIDE_EM: f64 = 29.0;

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
pub fn slide(scene: &Scene, camera: Camera, theme: &Theme) -> web_sys::HtmlCanvasElement {
    let (canvas, mut theme) = (new_canvas(), theme.clone());
    theme.em = SLIDE_EM;
    let pen = Pen::new(&canvas, SLIDE, 1.0, &theme);
    let page = Rect { left: 0.0, top: 0.0, width: SLIDE[0], height: SLIDE[1] };
    let room = page.inset(1.2 * pen.em, 2.0 * pen.em, pen.em, 1.8 * pen.em);
    let room = pen.paragraph(&scene.title, room, 2, Align::Left, Type { size: 1.5, ..Type::STRONG });
    draw_scene(&pen, scene, camera, room.inset(0.3 * pen.em, 0.0, 0.0, 0.0), 0.0);
    canvas
}
