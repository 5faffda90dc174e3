//! The central plot and its companions: asks the workers what a [`Stage`] needs, and shows its scenes.

mod brush;
mod comparison;
mod controls;
mod details;

use crate::App;
use crate::ask::Answer;
use crate::plots::{self, Hooks};
use crate::ui::when;
use brush::Easel;
use leptos::prelude::*;
use slopewise::app::picture::{Answers, Overlay, Plane, Scene, Stage, ViewKind, pareto_scene};
use slopewise::app::{Panel, Shared, State};
use slopewise::survey::Truth;
use std::sync::Arc;

/// Where other panels put what they want drawn.
pub type Overlays = RwSignal<Vec<Arc<dyn Fn() -> Option<Overlay> + Send + Sync>>>;

type Composer = dyn Fn(&Stage, &Plane) -> Scene;

/// What the parts of the stage share. Its methods are reactive.
#[derive(Clone, Copy)]
struct Show {
    app: App,
    stage: Memo<Option<Shared<Stage>>>,
    plane: Memo<Option<Shared<Plane>>>,

    truth: Answer<Truth>,
    easel: Easel,
}

/// The plot with its toolbar.
pub fn stage(app: App) -> AnyView {
    let show = Show::new(app);
    let is_kind = move |kind| show.stage.get().map_or(ViewKind::Map, |stage| stage.view.kind) == kind;
    view! {
        {controls::toolbar(show)}
        {brush::palette(show)}
        {when(move || is_kind(ViewKind::Compare), move || comparison::methods(show))}
        {when(move || is_kind(ViewKind::Learning), move || comparison::learning_curves(show))}
        {when(move || !is_kind(ViewKind::Compare) && !is_kind(ViewKind::Learning), move || main_plot(show))}
    }
    .into_any()
}

/// Score against size, for the findings panel.
pub fn pareto_chart(app: App) -> AnyView {
    let shown = Memo::new(move |_| {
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
    plots::plot("pareto", app.appearance, Box::new(scene), Hooks { pick: Box::new(pick), ..Hooks::default() })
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
        let overlays = Memo::new(move |old: Option<&Shared<_>>| {
            renewed(old, app.overlays.get().iter().filter_map(|overlay| overlay()).collect())
        });
        let stage = Memo::new(move |old: Option<&Option<_>>| {
            let new =
                app.with(|state| Stage::of(easel.work(state).as_ref().unwrap_or(state), overlays.get()))?;
            Some(renewed(old.and_then(Option::as_ref), new))
        });
        // Placing a million rows takes a while, so it is redone only for another table or other axes.
        let placing = Memo::new(move |_| stage.get().map(|stage| (stage.table.clone(), stage.axes)));
        let plane = Memo::new(move |_| {
            placing.get()?;
            Some(Shared::new(stage.get_untracked()?.plane()))
        });

        let truth = app.ask(move || stage.get()?.truth_options());
        Self { app, stage, plane, truth, easel }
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
            None if self.app.with(State::is_loading) => Scene::blank("Plot", "Loading…"),
            None => {
                Scene::blank("Plot", "The plot appears once there is a table with a target and an input.")
            }
        };
        plots::plot(class, self.app.appearance, Box::new(scene), hooks)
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
    let Show { app, stage, plane, .. } = show;
    let window = RwSignal::new(None);
    let sheet = app.ask_in_series(move || {
        let stage = stage.get().filter(|stage| stage.model().is_some())?;
        Some((stage.series(), stage.sheet_options(&*plane.get()?, window.get())?))
    });
    let second_sheet = app.ask_in_series(move || {
        let stage = stage.get().filter(|stage| !stage.overlays.is_empty())?;
        Some((stage.series(), stage.second_sheet_options(&*plane.get()?, window.get())?))
    });
    let assessment = app
        .ask_in_series(move || stage.get().and_then(|stage| Some((stage.series(), stage.assess_options()?))));
    let explanation = app.ask_crew(move || stage.get()?.explain_options());
    let answers = move || Answers {
        sheet: sheet.latest(),
        assessment: assessment.latest(),
        truth: show.truth.get(),
        explanation: explanation.get(),

        second_sheet: second_sheet.latest(),
        failure: sheet.error().or(assessment.error()),
    };
    let hooks = Hooks {
        framed: Box::new(move |framed| {
            _ = window.try_maybe_update(|window| (std::mem::replace(window, framed) != framed, ()))
        }),
        paint: Box::new(move |touch| show.easel.paint(app, touch)),
        ..show.picking(|stage| stage.view.kind == ViewKind::Tree)
    };
    let scene = move |stage: &Stage, plane: &Plane| Scene {
        takes_paint: show.easel.is_ready(stage),
        ..stage.scene(plane, &answers())
    };
    let shows_details = move || app.with(|state| state.shows(Panel::Details));
    view! {
        {show.plot("main", scene, hooks)}
        {controls::sliders(show)}
        {when(
            move || shows_details() && show.is(|stage| stage.signs().is_some() && stage.view.kind == ViewKind::Map),
            move || details::reasons(show, explanation),
        )}
        {when(
            move || show.is(|stage| stage.view.kind == ViewKind::Fit),
            move || show.plot("residuals", move |stage, _| stage.residual_scene(&answers()), show.picking(|_| false)),
        )}
    }
    .into_any()
}
