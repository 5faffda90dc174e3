//! Turns pointers, the wheel and keys into moves of the camera, picks and paint.
//!
//! Invariant: the wheel, and a finger on a plot that isn't zoomed, scroll the page as usual.

use super::Touch;
use super::canvas::Canvas;
use super::figure::Camera;
use leptos::prelude::window;
use slopewise::app::picture::{Body, Frame, Rect, rounded};
use slopewise::survey::Point;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

/// A press that moves fewer pixels than this is a click.
const SLOP: f64 = 5.0;
const ZOOM_STEP: f64 = 1.5;
const RADIANS_PER_PIXEL: f64 = 0.008;

#[derive(Default)]
pub struct Hand {
    /// The pointers that are down, and where each was last acted on.
    pointers: Vec<(i32, Point)>,
    is_dragging: bool,
    /// The item that the keyboard is on.
    item: Option<usize>,
    /// Where the keyboard paints.
    brush: Option<Point>,
}

pub fn listen(canvas: &Rc<Canvas>) {
    let on = |event, handle| canvas.on(&canvas.element, event, handle);
    on("pointerdown", |canvas, event| _ = press(canvas, event.unchecked_ref()));
    on("pointermove", |canvas, event| _ = drag(canvas, event.unchecked_ref()));
    on("pointerup", |canvas, event| _ = release(canvas, event.unchecked_ref()));
    on("pointercancel", |canvas, _| {
        canvas.hand.borrow_mut().pointers.clear();
        (canvas.hooks.paint)(Touch::Lift);
    });
    on("pointerleave", |canvas, _| hide_tip(canvas));
    on("blur", |canvas, _| hide_tip(canvas));
    on("wheel", |canvas, event| wheel(canvas, event.unchecked_ref()));
    on("keydown", |canvas, event| _ = key(canvas, event.unchecked_ref()));
}

/// The frame as it will next be drawn, so that moves within one frame add up.
fn frame(canvas: &Canvas) -> Option<Frame> {
    let window = canvas.camera.get().window.unwrap_or(canvas.scene.borrow().home());
    Some(Frame { window, ..canvas.drawn.borrow().as_ref()?.frame })
}

/// The lens, where that covers the frame.
fn frame_under(canvas: &Canvas, pixel: Point) -> Option<Frame> {
    canvas.drawn.borrow().as_ref()?.lens.filter(|lens| lens.rect.contains(pixel)).or(frame(canvas))
}

fn pixel_of(canvas: &Canvas, event: &MouseEvent) -> Point {
    let rect = canvas.element.get_bounding_client_rect();
    [f64::from(event.client_x()) - rect.left(), f64::from(event.client_y()) - rect.top()]
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

fn takes_paint(canvas: &Canvas) -> bool {
    canvas.scene.borrow().takes_paint
}

fn paint(canvas: &Canvas, pixel: Point) -> Option<()> {
    let frame = frame(canvas).filter(|frame| frame.rect.contains(pixel))?;
    (canvas.hooks.paint)(Touch::Dab(frame.to_data(pixel)));
    Some(())
}

fn press(canvas: &Rc<Canvas>, event: &PointerEvent) -> Option<()> {
    (event.button() == 0).then_some(())?;
    let pixel = pixel_of(canvas, event);
    _ = canvas.element.set_pointer_capture(event.pointer_id());
    let mut hand = canvas.hand.borrow_mut();
    hand.pointers.retain(|_| !event.is_primary());
    hand.pointers.push((event.pointer_id(), pixel));
    hand.is_dragging = hand.pointers.len() > 1;
    drop(hand);
    takes_paint(canvas).then(|| paint(canvas, pixel))?
}

fn drag(canvas: &Rc<Canvas>, event: &PointerEvent) -> Option<()> {
    let to = pixel_of(canvas, event);
    let mut hand = canvas.hand.borrow_mut();
    let Some(index) = hand.pointers.iter().position(|&(id, _)| id == event.pointer_id()) else {
        drop(hand);
        return hover(canvas, to);
    };
    let (from, is_painting) = (hand.pointers[index].1, takes_paint(canvas));
    if (is_painting || !hand.is_dragging) && distance(from, to) < if is_painting { 2.0 * SLOP } else { SLOP }
    {
        return None;
    }
    (hand.pointers[index].1, hand.is_dragging) = (to, true);
    let other = hand.pointers.iter().find(|&&(id, _)| id != event.pointer_id()).map(|&(_, pixel)| pixel);
    drop(hand);
    match other {
        _ if is_painting => paint(canvas, to),
        Some(other) => {
            let middle = |pixel: Point| [0, 1].map(|axis| (pixel[axis] + other[axis]) / 2.0);
            move_window(canvas, middle(from), middle(to), distance(to, other) / distance(from, other))
        }
        None => pull(canvas, from, to),
    }
}

fn release(canvas: &Rc<Canvas>, event: &PointerEvent) -> Option<()> {
    let mut hand = canvas.hand.borrow_mut();
    let index = hand.pointers.iter().position(|&(id, _)| id == event.pointer_id())?;
    let (_, pixel) = hand.pointers.remove(index);
    let is_click = !hand.is_dragging;
    drop(hand);
    if takes_paint(canvas) {
        (canvas.hooks.paint)(Touch::Lift);
    } else if is_click {
        let item = item_at(canvas, pixel, if event.pointer_type() == "mouse" { 1.0 } else { 1.8 });
        pick(canvas, item);
    }
    Some(())
}

fn pick(canvas: &Canvas, item: Option<usize>) {
    hide_tip(canvas);
    canvas.hand.borrow_mut().item = item;
    (canvas.hooks.pick)(item);
}

/// Drags the picture: a surface turns, and anything else slides.
fn pull(canvas: &Rc<Canvas>, from: Point, to: Point) -> Option<()> {
    if !matches!(canvas.scene.borrow().body, Body::Surface(_)) {
        return move_window(canvas, from, to, 1.0);
    }
    let camera = canvas.camera.get();
    let turn = camera.turn.by([0, 1].map(|axis| (to[axis] - from[axis]) * RADIANS_PER_PIXEL));
    canvas.look(Camera { turn, ..camera });
    Some(())
}

fn move_window(canvas: &Rc<Canvas>, from: Point, to: Point, zoom: f64) -> Option<()> {
    canvas.look(Camera { window: Some(frame(canvas)?.moved(from, to, zoom)), ..canvas.camera.get() });
    Some(())
}

pub fn zoom(canvas: &Rc<Canvas>, steps: i32) -> Option<()> {
    let middle = frame(canvas)?.rect.center();
    move_window(canvas, middle, middle, ZOOM_STEP.powi(steps))
}

fn wheel(canvas: &Rc<Canvas>, event: &WheelEvent) {
    // A pinch on a trackpad arrives as a wheel with Ctrl.
    if event.ctrl_key() || event.meta_key() || !could_scroll(&canvas.figure) {
        event.prevent_default();
        let pixel = pixel_of(canvas, event);
        let pixels =
            event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 16.0 };
        move_window(canvas, pixel, pixel, libm::exp(-pixels.clamp(-25.0, 25.0) / 120.0));
    }
}

/// Whether a wheel over the element has anything to scroll. In a frame, the host's page may.
fn could_scroll(element: &Element) -> bool {
    let mut boxes = std::iter::successors(element.parent_element(), |inner| inner.parent_element());
    window().top().ok().flatten() != Some(window())
        || boxes.any(|outer| outer.scroll_height() > outer.client_height() + 1)
}

fn key(canvas: &Rc<Canvas>, event: &KeyboardEvent) -> Option<()> {
    (!event.ctrl_key() && !event.meta_key() && !event.alt_key()).then_some(())?;
    let rect = frame(canvas)?.rect;
    let brush = canvas.hand.borrow().brush.unwrap_or(rect.center());
    match event.key().as_str() {
        "ArrowLeft" => nudge(canvas, rect, brush, [-1.0, 0.0]),
        "ArrowRight" => nudge(canvas, rect, brush, [1.0, 0.0]),
        "ArrowUp" => nudge(canvas, rect, brush, [0.0, -1.0]),
        "ArrowDown" => nudge(canvas, rect, brush, [0.0, 1.0]),
        "+" | "=" => _ = zoom(canvas, 1),
        "-" => _ = zoom(canvas, -1),
        "0" => canvas.look(Camera::default()),
        "n" | "N" => _ = step(canvas, true),
        "p" | "P" => _ = step(canvas, false),
        "Enter" | " " if takes_paint(canvas) => {
            paint(canvas, brush);
            (canvas.hooks.paint)(Touch::Lift);
        }
        "Escape" => {
            pick(canvas, None);
        }
        _ => return None,
    }
    event.prevent_default();
    Some(())
}

/// An arrow key moves the brush while painting, and otherwise the view.
fn nudge(canvas: &Rc<Canvas>, rect: Rect, brush: Point, [right, down]: Point) {
    let along = |[x, y]: Point, share: f64| [x + right * share * rect.width, y + down * share * rect.height];
    if !takes_paint(canvas) {
        pull(canvas, along(rect.center(), 0.1), rect.center());
    } else if rect.contains(along(brush, 0.04)) {
        canvas.hand.borrow_mut().brush = Some(along(brush, 0.04));
        show_tip(canvas, along(brush, 0.04), "Enter paints here", true);
    }
}

/// Picks the next or the previous item.
fn step(canvas: &Rc<Canvas>, forward: bool) -> Option<()> {
    let (scene, current) = (canvas.scene.borrow().clone(), canvas.hand.borrow().item);
    let item = if let Body::Chart(chart) = &scene.body {
        let (frame, marks) = (frame(canvas)?, chart.items()?);
        let item = frame.next(marks, current, forward).or_else(|| frame.next(marks, None, forward))?;
        canvas.part(".plot-speech").set_text_content(Some(&marks.describe.as_ref()?(item)));
        item
    } else {
        let items: Vec<_> = canvas.drawn.borrow().as_ref()?.boxes.iter().map(|&(_, item)| item).collect();
        let place = items.iter().position(|&item| Some(item) == current);
        let next = place.map_or(0, |place| (place + if forward { 1 } else { items.len() - 1 }) % items.len());
        *items.get(next)?
    };
    pick(canvas, Some(item));
    Some(())
}

fn item_at(canvas: &Canvas, pixel: Point, reach_in_ems: f64) -> Option<usize> {
    if let Body::Chart(chart) = &canvas.scene.borrow().body {
        return frame_under(canvas, pixel)?.nearest(chart.items()?, pixel, reach_in_ems * canvas.theme()?.em);
    }
    canvas.drawn.borrow().as_ref()?.boxes.iter().find(|(rect, _)| rect.contains(pixel)).map(|&(_, item)| item)
}

fn hover(canvas: &Canvas, pixel: Point) -> Option<()> {
    hide_tip(canvas);
    let frame =
        frame_under(canvas, pixel).filter(|frame| frame.rect.contains(pixel) && !takes_paint(canvas))?;
    let item = item_at(canvas, pixel, 1.0);
    canvas.set_flag("pointing", item.is_some());
    let scene = canvas.scene.borrow();
    let Body::Chart(chart) = &scene.body else { return None };
    if let Some((item, marks)) = item.zip(chart.items()) {
        show_tip(canvas, frame.to_screen(marks.points[item]), &marks.describe.as_ref()?(item), true);
    } else {
        let point = frame.to_data(pixel);
        let [x, y] =
            [0, 1].map(|axis| format!("{}: {}", chart.axes[axis].name, chart.axes[axis].read(point[axis])));
        show_tip(canvas, pixel, &format!("Value: {}\n{x}\n{y}", rounded(chart.value_at(point)?)), false);
    }
    Some(())
}

fn show_tip(canvas: &Canvas, pixel: Point, text: &str, ringed: bool) {
    let (tip, size) = (canvas.part(".plot-tip"), canvas.size());
    canvas.part(".plot-tip span").set_text_content(Some(text));
    for (axis, (edge, flip)) in [("left", "leftward"), ("top", "upward")].into_iter().enumerate() {
        _ = tip.style().set_property(edge, &format!("{:.1}px", pixel[axis]));
        _ = tip.class_list().toggle_with_force(flip, pixel[axis] > size[axis] / 2.0);
    }
    _ = tip.class_list().toggle_with_force("ringed", ringed);
    tip.set_hidden(false);
}

pub fn hide_tip(canvas: &Canvas) {
    canvas.part(".plot-tip").set_hidden(true);
}
