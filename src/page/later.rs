//! The part of the page that the first view does without, and that is fetched once it is wanted.
//!
//! The site's build moves all that only [`fetch`] reaches into a file of its own. Code therefore stays out of
//! the first download by being called through a row of [`Later`], and from nowhere else in the first part.

use crate::data::{self, Intake};
use crate::plots::{self, Canvas, Pen, Touch};
use crate::stage::{self, Inquiries, Show, brush::Easel};
use crate::ui::{self, live};
use crate::{App, embed, findings, fonts, jobs::Jobs, knowledge, lesson, reasoning, saving, setup};
use leptos::{prelude::*, task::spawn_local};
use slopewise::app::picture::{Frame, Overlay, Plane, Scene, Stage, Surface, Turn};
use slopewise::app::{Shared, Ticket, Work};
use slopewise::sample::Sampling;
use slopewise::search::SearchOptions;
use slopewise::survey::Window;
use slopewise::table::Table;
use slopewise::worker::PART_MISSING;
use std::cell::{Cell, RefCell};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

/// Each row gives [`Later`] a method that calls the function after its `=`.
macro_rules! later {
    ($($name:ident($($argument:ident: $kind:ty),*) $(-> $output:ty)? = $function:path;)*) => {
        pub struct Later { $($name: fn($($kind),*) $(-> $output)?),* }

        impl Later {
            $(pub fn $name(&self, $($argument: $kind),*) $(-> $output)? { (self.$name)($($argument),*) })*
        }

        #[wasm_split(later, fallible)]
        fn fetch() -> Result<&'static Later, SplitLoaderError> {
            Ok(&Later { $($name: $function),* })
        }
    };
}

later! {
    embedded_page(app: App) -> AnyView = embed::page;
    embed_dialog(app: App) -> AnyView = embed::dialog::body;

    lessons_dialog(app: App, open: RwSignal<bool>) -> AnyView = lesson::list::body;
    lesson_steps(app: App) -> AnyView = lesson::steps;

    keep_work(app: App, first: Option<Work>) = saving::keep_work;
    saved_dialog(app: App, open: RwSignal<bool>) -> AnyView = saving::list::saved_work;
    share_dialog(app: App) -> AnyView = saving::share::ways;

    open_file(intake: Intake, name: String, bytes: web_sys::Blob) = Intake::open_now;
    sample(app: App, ticket: Ticket, sampling: &Sampling) = data::load::sample;
    file_offers(intake: Intake, is_viewing: RwSignal<bool>) -> AnyView = data::offers::all;
    paste_dialog(intake: Intake, open: RwSignal<bool>) -> AnyView = data::opening::paste_box;
    table_dialog(intake: Intake) -> AnyView = data::viewer::table;
    function_form(app: App) -> AnyView = data::function::form;

    tube_settings(app: App) -> AnyView = setup::directions::tube;
    tree_settings(app: App) -> AnyView = setup::directions::trees;
    search_settings(app: App) -> AnyView = setup::formulas::settings;

    find_formulas(app: App, ticket: Ticket, options: &SearchOptions, table: &Shared<Table>) = Jobs::find_formulas;
    formulas(app: App) -> AnyView = findings::formulas::findings;
    find_fonts() = fonts::find;
    reasoning(app: App) -> AnyView = reasoning::panel;
    knowledge(app: App) -> AnyView = knowledge::panel;
    follow_directions(app: App) = knowledge::bridge::follow_directions;
    errand(app: App) -> AnyView = knowledge::errand::status;
    flip(app: App) -> AnyView = knowledge::bridge::flip;

    stage(work: &Work, overlays: Shared<Vec<Overlay>>) -> Option<Stage> = Stage::of;
    draw_surface(pen: &Pen, surface: &Surface, frame: &Frame, turn: Turn) = plots::draw_surface;
    download_plot(canvas: &Canvas) -> Option<()> = plots::slides::download;
    paint(easel: Easel, app: App, touch: Touch) = Easel::paint;
    inquire(show: Show, window: RwSignal<Option<Window>>) -> Inquiries = Inquiries::new;
    scene(inquiries: Inquiries, stage: &Stage, plane: &Plane) -> Scene = Inquiries::scene;
    residuals(show: Show, inquiries: Inquiries) -> AnyView = stage::details::residuals;
    slope(show: Show, inquiries: Inquiries) -> AnyView = stage::details::slope;
    sliders(show: Show) -> AnyView = stage::controls::sliders;
    palette(show: Show) -> AnyView = stage::brush::palette;
    methods(show: Show) -> AnyView = stage::comparison::methods;
    learning_curves(show: Show) -> AnyView = stage::comparison::learning_curves;
}

type Waiter = Box<dyn FnOnce(&'static Later)>;

thread_local! {
    static LATER: ArcRwSignal<Option<&'static Later>> = ArcRwSignal::default();
    static HAS_FAILED: ArcRwSignal<bool> = ArcRwSignal::default();
    static IS_FETCHING: Cell<bool> = const { Cell::new(false) };
    static WAITING: RefCell<Vec<Waiter>> = RefCell::default();
}

/// The later part, if it is here. Reactive.
pub fn arrived() -> Option<&'static Later> {
    // Once it is here it never changes, and following it would only list each new view there for good.
    LATER.with(|later| later.get_untracked().or_else(|| later.get()))
}

/// Fetches the later part, unless it is here or on its way.
pub fn want() {
    if IS_FETCHING.replace(true) {
        return;
    }
    spawn_local(async {
        let fetched = fetch().await;
        HAS_FAILED.with(|has_failed| has_failed.set(fetched.is_err()));
        let Ok(later) = fetched else { return IS_FETCHING.set(false) };
        LATER.with(|slot| slot.set(Some(later)));
        WAITING.take().into_iter().for_each(|waiter| waiter(later));
    });
}

/// Fetches the later part at the first sign of use, so that it is there before most clicks end.
pub fn want_on_use() {
    for event in ["pointerdown", "click", "keydown", "change", "dragenter", "popstate"] {
        window_event_listener_untyped(event, |_| want());
    }
}

/// Calls `act` now if the later part is here, and else once something has fetched it. Calls keep their order.
pub fn on_arrival(act: impl FnOnce(&'static Later) + 'static) {
    match untrack(arrived) {
        Some(later) => act(later),
        None => WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(act))),
    }
}

/// Like [`on_arrival`], but fetches the later part.
pub fn call(act: impl FnOnce(&'static Later) + 'static) {
    want();
    on_arrival(act);
}

/// A view from the later part, which is fetched for it.
pub fn view(build: impl Fn(&Later) -> AnyView + Send + 'static) -> AnyView {
    want();
    view_on_arrival(build)
}

/// A view that would be empty in the first view anyway, so that nothing is fetched for it.
pub fn view_on_arrival(build: impl Fn(&Later) -> AnyView + Send + 'static) -> AnyView {
    any_view(Box::new(build))
}

fn any_view(build: Box<dyn Fn(&Later) -> AnyView + Send>) -> AnyView {
    live(move || arrived().map(|later| untrack(|| build(later))).into_any())
}

/// Says so while the later part can't be had.
pub fn failure() -> AnyView {
    let notice = || {
        view! { <div class="notice" role="alert"><p>{PART_MISSING}</p>{ui::button("small", "Try again", want)}</div> }
            .into_any()
    };
    ui::when(|| HAS_FAILED.with(|has_failed| has_failed.get()), notice)
}
