//! The central plot and its companions: asks the workers what a [`Stage`] needs, and shows its scenes.

pub mod brush;
pub mod comparison;
pub mod controls;
pub mod details;
mod inquiries;

use crate::plots::{self, Hooks};
use crate::ui::{live, when};
use crate::{App, Derived, later};
use brush::Easel;
pub use inquiries::Inquiries;
use leptos::prelude::*;
use slopewise::app::picture::{Overlay, Plane, Scene, Stage, ViewKind, pareto_scene};
use slopewise::app::{Job, Panel, Shared, State};
use std::sync::Arc;

/// Where other panels put what they want drawn.
pub type Overlays = RwSignal<Vec<Arc<dyn Fn() -> Option<Overlay> + Send + Sync>>>;

type Composer = dyn Fn(&Stage, &Plane) -> Scene;

/// What the parts of the stage share. Its methods are reactive.
#[derive(Clone, Copy)]
pub struct Show {
    app: App,
    stage: Derived<Option<Shared<Stage>>>,
    plane: Derived<Option<Shared<Plane>>>,
    easel: Easel,
}

/// The plot with its toolbar.
pub fn stage(app: App) -> AnyView {
    let show = Show::new(app);
    let is_kind = move |kind| show.stage.get().map_or(ViewKind::Map, |stage| stage.view.kind) == kind;
    view! {
        {controls::toolbar(show)}
        {later::view_on_arrival(move |later| later.palette(show))}
        {when(move || is_kind(ViewKind::Compare), move || later::view(move |later| later.methods(show)))}
        {when(move || is_kind(ViewKind::Learning), move || later::view(move |later| later.learning_curves(show)))}
        {when(move || !is_kind(ViewKind::Compare) && !is_kind(ViewKind::Learning), move || main_plot(show))}
    }
    .into_any()
}

/// Score against size, for the findings panel.
pub fn pareto_chart(app: App) -> AnyView {
    let shown = Derived::new(move |_| {
        app.with(|state| {
            (state.formulas.output.clone(), state.view.class.clone(), state.view.formula.clone())
        })
    });
    let scene = |state: &State| {
        let findings = state.formulas.output.as_deref();
        let of_class = findings.and_then(|findings| findings.by_class.as_ref()?.get(state.positive()?));
        let baseline = of_class.map(|class| &class.baseline).or(findings.map(|findings| &findings.baseline));
        let metric = findings.map(|findings| findings.metric).unwrap_or_default();
        pareto_scene(
            state.front().0,
            state.formula(),
            metric,
            baseline.map_or(0.0, |baseline| baseline.train_score),
        )
    };
    let pick = move |item: Option<usize>| {
        let text = app.peek(|state| {
            let (front, _) = state.front();
            Some(front[item?.checked_rem(front.len())?].text.clone())
        });
        if text.is_some() {
            app.look(|view| view.formula = text);
        }
    };
    let scene = move || {
        drop(shown.read());
        app.peek(scene)
    };
    plots::plot("pareto", Box::new(scene), Hooks { pick: Box::new(pick), ..Hooks::default() })
}

/// Draws `overlay()` on the central plot for as long as the calling component lives.
pub fn overlay(app: App, overlay: impl Fn() -> Option<Overlay> + Send + Sync + 'static) {
    add_overlay(app.overlays, Arc::new(overlay));
}

fn add_overlay(overlays: Overlays, overlay: Arc<dyn Fn() -> Option<Overlay> + Send + Sync>) {
    overlays.write().push(overlay.clone());
    on_cleanup(move || _ = overlays.try_update(|all| all.retain(|other| !Arc::ptr_eq(other, &overlay))));
}

/// The old handle if the value is the same, so that what reads it isn't redone.
fn renewed<T: PartialEq>(old: Option<&Shared<T>>, new: T) -> Shared<T> {
    old.filter(|old| *old.0 == new).cloned().unwrap_or_else(|| Shared::new(new))
}

impl Show {
    fn new(app: App) -> Self {
        let easel = Easel::new();
        let overlays = Derived::new(move |old: Option<&Shared<_>>| {
            renewed(old, app.overlays.get().iter().filter_map(|overlay| overlay()).collect())
        });
        let stage = Derived::new(move |old: Option<&Option<_>>| {
            let new = app.with(|state| match later::arrived() {
                Some(later) => later.stage(easel.work(state).as_ref().unwrap_or(state), overlays.get()),
                None => Stage::of_signs(state).filter(|_| state.settings.job == Job::Directions),
            })?;
            Some(renewed(old.and_then(Option::as_ref), new))
        });
        // Placing a million rows takes a while, so it is redone only for another table or other axes.
        let placing =
            Derived::new(move |_| stage.get().map(|stage| (stage.table.clone(), stage.axes, stage.target)));
        let plane = Derived::new(move |_| {
            placing.get()?;
            Some(Shared::new(stage.get_untracked()?.plane()))
        });
        Self { app, stage, plane, easel }
    }

    /// Whether there is a stage of which `test` is true.
    fn is(self, test: fn(&Stage) -> bool) -> bool {
        self.stage.get().is_some_and(|stage| test(&stage))
    }

    fn plot(
        self,
        class: &'static str,
        scene: impl Fn(&Stage, &Plane) -> Scene + 'static,
        hooks: Hooks,
    ) -> AnyView {
        self.any_plot(class, Box::new(scene), hooks)
    }

    fn any_plot(self, class: &'static str, scene: Box<Composer>, hooks: Hooks) -> AnyView {
        let scene = move || match self.stage.get().zip(self.plane.get()) {
            Some((stage, plane)) => scene(&stage, &plane),
            None if self.app.with(State::is_loading) || later::arrived().is_none() => {
                Scene::blank("Plot", "Loading…")
            }
            None => {
                Scene::blank("Plot", "The plot appears once there is a table with a target and an input.")
            }
        };
        plots::plot(class, Box::new(scene), hooks)
    }

    /// For a plot whose items are rows, or in a tree leaves.
    fn picking(self, is_tree: fn(&Stage) -> bool) -> Hooks {
        let pick = move |item| {
            let is_tree = untrack(|| self.is(is_tree));
            self.app.look(|view| if is_tree { view.choose_leaf(item) } else { view.choose_row(item) });
        };
        Hooks { pick: Box::new(pick), ..Hooks::default() }
    }
}

fn main_plot(show: Show) -> AnyView {
    let app = show.app;
    let window = RwSignal::new(None);
    // The first view has nothing to ask. Its plot stays as it is when the later part arrives, as it may be in use.
    let inquiries = RwSignal::new(None);
    Effect::new(move || inquiries.set(later::arrived().map(|later| untrack(|| later.inquire(show, window)))));
    let hooks = Hooks {
        framed: Box::new(move |framed| {
            _ = window.try_maybe_update(|window| (std::mem::replace(window, framed) != framed, ()))
        }),
        paint: Box::new(move |touch| later::call(move |later| later.paint(show.easel, app, touch))),
        ..show.picking(|stage| stage.view.kind == ViewKind::Tree)
    };
    let scene = move |stage: &Stage, plane: &Plane| match later::arrived().zip(inquiries.get()) {
        Some((later, inquiries)) => {
            Scene { takes_paint: show.easel.is_ready(stage), ..later.scene(inquiries, stage, plane) }
        }
        None => stage.plain_sign_map(plane).unwrap_or_else(|| Scene::blank("Plot", "Loading…")),
    };
    let shows_details = move || app.with(|state| state.shows(Panel::Details));
    let residuals = move || asking(inquiries, move |later, inquiries| later.residuals(show, inquiries));
    view! {
        {show.plot("main", scene, hooks)}
        {later::view_on_arrival(move |later| later.sliders(show))}
        {when(
            move || shows_details() && show.is(|stage| stage.signs().is_some() && stage.view.kind == ViewKind::Map),
            move || details::reasons(show, inquiries),
        )}
        {when(move || show.is(|stage| stage.view.kind == ViewKind::Fit), residuals)}
    }
    .into_any()
}

/// A view that needs the workers' answers, once they are being asked.
fn asking(
    inquiries: RwSignal<Option<Inquiries>>,
    build: impl Fn(&later::Later, Inquiries) -> AnyView + Send + 'static,
) -> AnyView {
    live(move || {
        let ready = later::arrived().zip(inquiries.get());
        ready.map(|(later, inquiries)| untrack(|| build(later, inquiries))).into_any()
    })
}
