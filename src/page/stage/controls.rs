//! The stage's toolbar, and the sliders that hold the other inputs.

use super::Show;
use crate::Derived;
use crate::ui::{Choice, Field, live, named, when};
use leptos::prelude::*;
use slopewise::app::Panel;
use slopewise::app::picture::{Held, Scale, Stage, View, ViewKind};

type Choices = fn(&Stage) -> Vec<Choice>;

pub fn toolbar(show: Show) -> AnyView {
    let kinds = |stage: &Stage| named(stage.kinds.iter().map(|&kind| label(kind)));
    let kind_field = move |choices| {
        Field::new("View").class("unlabeled").segments(
            choices,
            move || show.stage.get().map(|stage| label(stage.view.kind).into()).unwrap_or_default(),
            move |chosen| {
                let stage = show.stage.get_untracked();
                let kind =
                    stage.and_then(|stage| stage.kinds.iter().copied().find(|&kind| label(kind) == chosen));
                show.app.look(|view| view.stage.kind = kind.unwrap_or(ViewKind::Map));
            },
        )
    };
    let bar = move || {
        view! {
            <div class="stage-bar">
                {offering(show, kinds, Box::new(kind_field))}
                <div class="row stage-axes">
                    {offering(show, |stage| axis_choices(stage, 0), Box::new(move |choices| axis_field(show, 0, choices)))}
                    {offering(show, |stage| axis_choices(stage, 1), Box::new(move |choices| axis_field(show, 1, choices)))}
                </div>
                <div class="row stage-layers">
                    {layer(show, "Regions", |stage| stage.signs().is_some() && stage.view.kind == ViewKind::Map, |view| &mut view.regions)}
                    {layer(show, "Arrows", |stage| stage.signs().is_some() && stage.view.kind == ViewKind::Map, |view| &mut view.arrows)}
                    {layer(show, "Errors", Stage::can_mark_errors, |view| &mut view.errors)}
                </div>
            </div>
        }
        .into_any()
    };
    when(move || show.is(|_| true) && show.app.with(|state| state.shows(Panel::Details)), bar)
}

fn label(kind: ViewKind) -> &'static str {
    match kind {
        ViewKind::Map => "Rows",
        ViewKind::Heat => "Heat map",
        ViewKind::Surface => "Surface",
        ViewKind::Tree => "Tree",
        ViewKind::Compare => "Methods",
        ViewKind::Learning => "Learning curves",
        ViewKind::Fit => "Fit",
    }
}

/// A field that is there while there is a choice, and is rebuilt only when the choices change.
fn offering(show: Show, choices: Choices, field: Box<dyn Fn(Vec<Choice>) -> AnyView + Send>) -> AnyView {
    let choices = Derived::new(move |_| show.stage.get().map(|stage| choices(&stage)).unwrap_or_default());
    live(move || {
        Some(choices.get())
            .filter(|choices| choices.len() > 1)
            .map(|choices| untrack(|| field(choices)))
            .into_any()
    })
}

fn axis_choices(stage: &Stage, axis: usize) -> Vec<Choice> {
    let target = (axis == 1 && stage.allows_curve()).then_some(stage.target);
    let columns =
        stage.inputs.iter().copied().chain(target).filter(|_| stage.has_axes() && stage.inputs.len() > 1);
    named(columns.map(|column| stage.name(column)))
}

fn axis_field(show: Show, axis: usize, choices: Vec<Choice>) -> AnyView {
    let names = move || {
        show.stage.get().map(|stage| stage.axes.map(|axis| stage.name(axis).to_owned())).unwrap_or_default()
    };
    let choose = move |name: String| {
        let mut names = untrack(names);
        if names[1 - axis] == name {
            names.swap(0, 1);
        }
        names[axis] = name;
        show.app.look(|view| [view.stage.x, view.stage.y] = names.map(Some));
    };
    Field::new(["Across", "Up"][axis]).class("inline").select(choices, move || names()[axis].clone(), choose)
}

fn layer(
    show: Show,
    name: &'static str,
    applies: fn(&Stage) -> bool,
    flag: fn(&mut View) -> &mut bool,
) -> AnyView {
    let get = move || show.stage.get().is_some_and(|stage| *flag(&mut stage.view.clone()));
    let set = move |on| show.app.look(|view| *flag(&mut view.stage) = on);
    when(move || show.is(applies), move || Field::new(name).checkbox(get, set))
}

pub fn sliders(show: Show) -> AnyView {
    let held = Derived::new(move |_| show.stage.get().map(|stage| stage.held()).unwrap_or_default());
    // Apart from their values, so that a slider isn't rebuilt while it is dragged.
    let sliders = Derived::new(move |_| {
        held.get().into_iter().map(|held| Held { value: 0.0, ..held }).collect::<Vec<_>>()
    });
    live(move || {
        let sliders = sliders.get();
        let fields: Vec<_> =
            sliders.into_iter().enumerate().map(|(index, first)| slider(show, held, index, first)).collect();
        (!fields.is_empty()).then(|| view! { <div class="held" role="group" aria-label="Where the other inputs are held">{fields}</div> }).into_any()
    })
}

fn slider(show: Show, held: Derived<Vec<Held>>, index: usize, Held { axis, step, .. }: Held) -> AnyView {
    let (field, name, span) = (Field::new(&axis.name).class("inline"), axis.name, axis.span);
    let value = move || held.read().get(index).map_or(0.0, |held| held.value);
    let hold = move |value: f64| show.app.look(|view| _ = view.stage.held.insert(name.clone(), value));
    if let Scale::Labels(labels) = axis.scale {
        let choices = labels.into_iter().enumerate().map(|(code, label)| (code.to_string(), label)).collect();
        return field.select(
            choices,
            move || (value() as usize).to_string(),
            move |code| hold(code.parse().unwrap_or(0.0)),
        );
    }
    let reach = (span.low / step).ceil() * step..=(span.high / step).floor() * step;
    let reading = move || held.read().get(index).map(Held::reading).into_any();
    view! { <div class="row">{field.slider(reach, step, value, hold)}<span>{live(reading)}</span></div> }
        .into_any()
}
