//! Draws plots as slides, to download or to put in a report.

use super::canvas::Canvas;
use super::canvases;
use super::figure::{Camera, draw_scene};
use super::legend::draw_legend;
use super::pen::{Align, Pen, Type, new_canvas};
use super::theme::Theme;
use crate::ui::download_blob;
use slopewise::app::picture::{Body, Rect, Scene};
use slopewise::survey::Point;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Element, HtmlCanvasElement};

const SLIDE: Point = [1920.0, 1080.0];
const SLIDE_EM: f64 = 29.0;
const GRID_EM: f64 = 23.0;

/// The title and PNG data URL of each plot on the page.
pub fn snapshots() -> Vec<(String, String)> {
    let snapshot = |canvas: Rc<Canvas>| {
        let (title, slide) = slide(&canvas)?;
        Some((title, slide.to_data_url().ok()?))
    };
    canvases().into_iter().filter(|canvas| canvas.figure.is_connected()).filter_map(snapshot).collect()
}

pub fn download(canvas: &Canvas) -> Option<()> {
    let (title, slide) = slide(canvas)?;
    save(&title, &slide)
}

/// Downloads the plots inside `holder` as one PNG, under the title and the legend of `heading`.
pub fn download_together(heading: &Scene, holder: &Element) -> Option<()> {
    let mut canvases = canvases();
    let figures = std::iter::successors(holder.first_element_child(), Element::next_element_sibling);
    let canvas_of = |figure: Element| {
        Some(canvases.swap_remove(canvases.iter().position(|canvas| *canvas.figure == figure)?))
    };
    let canvases: Vec<_> = figures.filter_map(canvas_of).collect();
    let parts: Vec<_> =
        canvases.iter().map(|canvas| (canvas.scene.borrow().clone(), canvas.camera.get())).collect();
    save(&heading.title, &grid_slide(heading, &parts, &*canvases.first()?.theme()?))
}

fn save(title: &str, slide: &HtmlCanvasElement) -> Option<()> {
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(10).collect();
    let name = format!("{}.png", words.join("-"));
    let save = Closure::once_into_js(move |blob: JsValue| download_blob(&name, blob.unchecked_ref()));
    slide.to_blob(save.unchecked_ref()).ok()
}

/// The title, and the picture under it in type that reads from the back of a hall, unless there is no picture.
fn slide(canvas: &Canvas) -> Option<(String, HtmlCanvasElement)> {
    let (scene, theme) = (canvas.scene.borrow(), canvas.theme()?);
    let draw = |pen: &Pen, room| _ = draw_scene(pen, &scene, canvas.camera.get(), room, 0.0);
    (!matches!(scene.body, Body::Blank)).then(|| (scene.title.clone(), titled(&scene.title, &theme, &draw)))
}

/// Scenes two abreast, under the title and the legend of `heading`.
fn grid_slide(heading: &Scene, parts: &[(Rc<Scene>, Camera)], theme: &Theme) -> HtmlCanvasElement {
    titled(&heading.title, theme, &|pen, room| {
        let room = draw_legend(pen, &heading.legend, room, 0.0);
        let pen = Pen { em: GRID_EM, context: pen.context.clone(), draft: Default::default(), ..*pen };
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
