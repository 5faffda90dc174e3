//! Keeps one canvas showing its scene, through changes of size, theme and camera.
//!
//! Invariant: it draws at most once a frame, and only after a change or to finish a cloud.

use super::Hooks;
use super::dots::Draft;
use super::figure::{Camera, Drawn, draw_scene};
use super::gestures::{self, Hand};
use super::pen::Pen;
use super::theme::Theme;
use leptos::prelude::window;
use slopewise::app::picture::{Body, Rect, Scene};
use slopewise::survey::Point;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortController, AddEventListenerOptions, Element, EventTarget, HtmlCanvasElement, HtmlElement,
    ResizeObserver,
};

const REPORT_DELAY_MS: i32 = 120;

/// A drawing that takes longer than this has its frame to itself, as the browser needs more again to paint it.
const SLOW_DRAWING_MS: f64 = 4.0;

thread_local!(static IS_FRAME_FULL: Cell<bool> = const { Cell::new(false) });

pub struct Canvas {
    pub figure: HtmlElement,
    pub element: HtmlCanvasElement,
    pub hooks: Rc<Hooks>,
    pub scene: RefCell<Rc<Scene>>,
    pub camera: Cell<Camera>,
    pub drawn: RefCell<Option<Drawn>>,
    pub hand: RefCell<Hand>,
    theme: RefCell<Option<Rc<Theme>>>,
    draft: Cell<Option<Draft>>,
    is_due: Cell<bool>,
    is_report_due: Cell<bool>,
    /// Removes the listeners.
    leaving: AbortController,
    observer: OnceCell<ResizeObserver>,
}

impl Canvas {
    pub fn new(figure: HtmlElement, hooks: Rc<Hooks>) -> Rc<Self> {
        let canvas = Rc::new(Self {
            element: part_of(&figure, "canvas").unchecked_into(),
            figure,
            hooks,
            scene: RefCell::default(),
            camera: Cell::default(),
            drawn: RefCell::default(),
            hand: RefCell::default(),
            theme: RefCell::default(),
            draft: Cell::default(),
            is_due: Cell::new(false),
            is_report_due: Cell::new(false),
            leaving: AbortController::new().expect("it takes no arguments"),
            observer: OnceCell::new(),
        });
        // Drawn at once, or the old picture would be shown stretched for a frame.
        let resized = canvas.callback(|canvas, _| {
            canvas.theme.take();
            canvas.draft.take();
            canvas.draw();
        });
        canvas
            .observer
            .get_or_init(|| ResizeObserver::new(&resized).expect("the callback is a function"))
            .observe(&canvas.element);
        gestures::listen(&canvas);
        canvas
    }

    pub fn restyle(self: &Rc<Self>) {
        self.theme.take();
        self.redraw();
    }

    /// A JavaScript function that doesn't keep the canvas alive.
    fn callback(self: &Rc<Self>, handle: fn(&Rc<Self>, JsValue)) -> js_sys::Function {
        let weak = Rc::downgrade(self);
        let call = move |event| {
            weak.upgrade().into_iter().for_each(|canvas| handle(&canvas, JsValue::clone(&event)))
        };
        Closure::<dyn Fn(JsValue)>::new(call).into_js_value().unchecked_into()
    }

    pub fn on(self: &Rc<Self>, target: &EventTarget, event: &str, handle: fn(&Rc<Self>, JsValue)) {
        let options = AddEventListenerOptions::new();
        options.set_signal(&self.leaving.signal());
        options.set_passive(false);
        let callback = self.callback(handle);
        _ = target
            .add_event_listener_with_callback_and_add_event_listener_options(event, &callback, &options);
    }

    pub fn part(&self, selector: &str) -> HtmlElement {
        part_of(&self.figure, selector)
    }

    pub fn set_flag(&self, class: &str, on: bool) {
        _ = self.figure.class_list().toggle_with_force(class, on);
    }

    pub fn show(self: &Rc<Self>, scene: Scene) {
        if !scene.shares_plane_with(&self.scene.borrow()) {
            self.camera.set(Camera { window: None, ..self.camera.get() });
            gestures::hide_tip(self);
        }
        _ = self.element.set_attribute("aria-label", &scene.title);
        self.part("figcaption").set_text_content(Some(&scene.text()));
        self.set_flag("blank", matches!(scene.body, Body::Blank));
        self.set_flag("painting", scene.takes_paint);
        self.scene.replace(scene.into());
        self.redraw();
    }

    pub fn look(self: &Rc<Self>, camera: Camera) {
        self.camera.set(camera);
        gestures::hide_tip(self);
        self.redraw();
    }

    fn redraw(self: &Rc<Self>) {
        self.draft.take();
        self.draw_next_frame();
    }

    fn draw_next_frame(self: &Rc<Self>) {
        if !self.is_due.replace(true) {
            _ = window().request_animation_frame(&self.callback(|canvas, _| {
                canvas.is_due.set(false);
                canvas.draw();
            }));
        }
    }

    pub fn theme(&self) -> Option<Rc<Theme>> {
        let mut theme = self.theme.borrow_mut();
        if theme.is_none() {
            *theme = Theme::of(&self.element).map(Rc::new);
        }
        theme.clone()
    }

    pub fn size(&self) -> Point {
        let rect = self.element.get_bounding_client_rect();
        [rect.width(), rect.height()]
    }

    fn draw(self: &Rc<Self>) {
        if IS_FRAME_FULL.get() {
            return self.draw_next_frame();
        }
        let began = js_sys::Date::now();
        self.draw_now();
        if js_sys::Date::now() - began > SLOW_DRAWING_MS {
            IS_FRAME_FULL.set(true);
            leptos::prelude::set_timeout(|| IS_FRAME_FULL.set(false), std::time::Duration::ZERO);
        }
    }

    fn draw_now(self: &Rc<Self>) {
        let (size @ [width, height], camera) = (self.size(), self.camera.get());
        let Some(theme) = self.theme().filter(|_| width >= 1.0 && height >= 1.0) else { return };
        self.set_flag("zoomed", camera.window.is_some());
        let pen = Pen::new(&self.element, size, window().device_pixel_ratio(), &theme);
        // A drawing that has no cloud after all must not keep the draft going.
        let draft = Cell::new(self.draft.take());
        pen.draft.set(Some(&draft));
        let room = Rect { left: 0.0, top: 0.0, width, height }.inset(
            0.3 * pen.em,
            0.7 * pen.em,
            0.2 * pen.em,
            0.5 * pen.em,
        );
        let reserved = f64::from(self.part(".plot-tools").offset_width());
        let drawn = draw_scene(&pen, &self.scene.borrow(), camera, room, reserved);
        self.drawn.replace(Some(drawn));
        self.report_window();
        if let Some(draft) = draft.take().filter(|_| pen.draft.get().is_none()) {
            self.draft.set(Some(draft));
            self.draw_next_frame();
        }
    }

    /// Each report has the workers redraw what lies behind the rows, so a drag doesn't report every frame.
    fn report_window(self: &Rc<Self>) {
        if self.camera.get().window.is_none() {
            (self.hooks.framed)(None);
        } else if !self.is_report_due.replace(true) {
            let report = self.callback(|canvas, _| {
                canvas.is_report_due.set(false);
                (canvas.hooks.framed)(canvas.camera.get().window);
            });
            _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&report, REPORT_DELAY_MS);
        }
    }
}

fn part_of(figure: &Element, selector: &str) -> HtmlElement {
    figure.query_selector(selector).ok().flatten().expect("the plot has this part").unchecked_into()
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.leaving.abort();
        self.observer.get().into_iter().for_each(ResizeObserver::disconnect);
    }
}
