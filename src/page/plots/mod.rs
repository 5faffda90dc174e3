//! A canvas that draws any [`Scene`], with zooming, hovering, picking and a PNG to download.
//! It knows nothing of the app's state.

mod canvas;
mod chart;
mod diagram;
mod dots;
mod figure;
mod gestures;
mod legend;
mod marks;
mod pen;
pub mod slides;
mod surface;
mod theme;

use crate::later;
use crate::ui::{Icon, icon_button};
pub use canvas::Canvas;
use leptos::prelude::*;
pub use pen::{Pen, new_canvas};
use slopewise::app::picture::Scene;
use slopewise::survey::{Point, Window};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;
pub use surface::draw_surface;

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

/// Shows `scene`, again whenever a signal that it reads changes.
pub fn plot(class: &str, scene: Box<dyn Fn() -> Scene>, hooks: Hooks) -> AnyView {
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
                {tool(Icon::Download, "Download as PNG", download)}
            </div>
            <div class="plot-tip" aria-hidden="true" hidden><span></span></div>
            <div class="plot-speech unseen" aria-live="polite"></div>
            <figcaption class="unseen"></figcaption>
        </figure>
    };
    let hooks = Rc::new(hooks);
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

/// Draws every plot again, for a new theme, type size or screen.
pub fn restyle() {
    canvases().iter().for_each(Canvas::restyle);
}

fn canvases() -> Vec<Rc<Canvas>> {
    CANVASES.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect())
}

/// Measures a text in each of the plots' types, at the canvas's font size.
pub fn try_types(canvas: &web_sys::HtmlCanvasElement) {
    if let Some(theme) = theme::Theme::of(canvas) {
        let pen = Pen::new(canvas, [1.0; 2], 1.0, &theme);
        _ = [pen::Type::SMALL, pen::Type::PLAIN, pen::Type::STRONG].map(|style| pen.width("1", style));
    }
}

fn download(canvas: &Rc<Canvas>) {
    let canvas = canvas.clone();
    later::call(move |later| _ = later.download_plot(&canvas));
}

fn enroll(canvas: Rc<Canvas>) -> Rc<Canvas> {
    CANVASES.with_borrow_mut(|all| {
        all.retain(|canvas| canvas.strong_count() > 0);
        all.push(Rc::downgrade(&canvas));
    });
    canvas
}
