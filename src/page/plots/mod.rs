//! A canvas that draws any [`Scene`], with zooming, hovering, picking and a PNG to download.
//! It knows nothing of the app's state.

mod canvas;
mod chart;
mod diagram;
mod figure;
mod gestures;
mod legend;
mod marks;
mod pen;
mod surface;
mod theme;

use crate::ui::{Icon, download_blob, icon_button};
use canvas::Canvas;
use leptos::prelude::*;
use slopewise::app::picture::Scene;
use slopewise::survey::{Point, Window};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Element, HtmlCanvasElement};

const KEYS: &str =
    "Arrow keys move the view, + and − zoom, 0 resets, and N and P pick the next and previous item.";

thread_local!(static CANVASES: RefCell<Vec<Weak<Canvas>>> = RefCell::default());

/// What a plot tells its owner.
pub struct Hooks {
    /// An item was picked, or none.
    pub pick: Box<dyn Fn(Option<usize>)>,
    /// The plot was drawn with this window in view, or with the whole scene.
    pub framed: Box<dyn Fn(Option<Window>)>,
    pub paint: Box<dyn Fn(Touch)>,
}

#[derive(Clone, Copy)]
pub enum Touch {
    Dab(Point),
    Lift,
}

impl Default for Hooks {
    fn default() -> Self {
        Self { pick: Box::new(|_| ()), framed: Box::new(|_| ()), paint: Box::new(|_| ()) }
    }
}

/// Shows `scene`, again whenever a signal that it reads changes. `restyled` fires for a new theme.
pub fn plot(class: &str, restyled: Trigger, scene: Box<dyn Fn() -> Scene>, hooks: Hooks) -> AnyView {
    let figure = NodeRef::<leptos::html::Figure>::new();
    let slot = Rc::new(OnceCell::new());
    let tool = |icon, label, act: fn(&Rc<Canvas>)| {
        let slot = slot.clone();
        icon_button("quiet icon-only", icon, label, move || slot.get().into_iter().for_each(act))
    };
    let view = view! {
        <figure class=format!("plot {class}") node_ref=figure>
            <canvas role="img" tabindex="0" aria-description=KEYS></canvas>
            <div class="plot-tools">
                {tool(Icon::Restart, "Reset the view", |canvas| canvas.look(Default::default()))}
                {tool(Icon::Minus, "Zoom out", |canvas| _ = gestures::zoom(canvas, -1))}
                {tool(Icon::Plus, "Zoom in", |canvas| _ = gestures::zoom(canvas, 1))}
                {tool(Icon::Download, "Download as PNG", |canvas| _ = download(canvas))}
            </div>
            <div class="plot-tip" aria-hidden="true" hidden><span></span></div>
            <div class="plot-speech unseen" aria-live="polite"></div>
            <figcaption class="unseen"></figcaption>
        </figure>
    };
    let (hooks, styled) = (Rc::new(hooks), slot.clone());
    Effect::new(move || {
        restyled.track();
        styled.get().into_iter().for_each(Canvas::restyle);
    });
    // A change only books a turn, in which the scene is then made. With a million rows, making it in the
    // same task as the change would block the page for too long.
    let (turn, is_turn) = (Trigger::new(), Rc::new(Cell::new(false)));
    Effect::new(move || {
        turn.track();
        let Some(figure) = figure.get() else { return };
        if is_turn.take() {
            return slot.get_or_init(|| enroll(Canvas::new(figure, hooks.clone()))).show(scene());
        }
        let is_turn = is_turn.clone();
        let take_turn = move || {
            is_turn.set(true);
            turn.notify();
        };
        set_timeout(take_turn, Duration::ZERO);
    });
    view.into_any()
}

fn enroll(canvas: Rc<Canvas>) -> Rc<Canvas> {
    CANVASES.with_borrow_mut(|all| {
        all.retain(|canvas| canvas.strong_count() > 0);
        all.push(Rc::downgrade(&canvas));
    });
    canvas
}

/// The title and PNG data URL of each plot on the page.
pub fn snapshots() -> Vec<(String, String)> {
    let snapshot = |canvas: &Weak<Canvas>| {
        let (title, slide) = canvas.upgrade().filter(|canvas| canvas.figure.is_connected())?.slide()?;
        Some((title, slide.to_data_url().ok()?))
    };
    CANVASES.with_borrow(|all| all.iter().filter_map(snapshot).collect())
}

fn download(canvas: &Canvas) -> Option<()> {
    let (title, slide) = canvas.slide()?;
    save(&title, &slide)
}

/// Downloads the plots inside `holder` as one PNG, under the title and the legend of `heading`.
pub fn download_together(heading: &Scene, holder: &Element) -> Option<()> {
    let mut canvases: Vec<_> = CANVASES.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect());
    let figures = std::iter::successors(holder.first_element_child(), Element::next_element_sibling);
    let canvas_of = |figure: Element| {
        Some(canvases.swap_remove(canvases.iter().position(|canvas| *canvas.figure == figure)?))
    };
    let canvases: Vec<_> = figures.filter_map(canvas_of).collect();
    let parts: Vec<_> =
        canvases.iter().map(|canvas| (canvas.scene.borrow().clone(), canvas.camera.get())).collect();
    save(&heading.title, &figure::grid_slide(heading, &parts, &*canvases.first()?.theme()?))
}

fn save(title: &str, slide: &HtmlCanvasElement) -> Option<()> {
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(10).collect();
    let name = format!("{}.png", words.join("-"));
    let save = Closure::once_into_js(move |blob: JsValue| download_blob(&name, blob.unchecked_ref()));
    slide.to_blob(save.unchecked_ref()).ok()
}
