//! The four slope methods against each other: on this table, and as the rows grow in number.

use super::Show;
use crate::ask::Answer;
use crate::findings::directions::badge;
use crate::plots::{Hooks, slides};
use crate::ui::{self, Icon};
use leptos::{html::Div, prelude::*};
use slopewise::app::picture::{Answers, Plane, SIGN_WORDS, Scene, Stage, learning_scene};
use slopewise::slopes::{Method, Sign};
use slopewise::survey::Truth;

pub fn methods(show: Show) -> AnyView {
    let truth = show.app.ask(move || show.stage.get()?.truth_options());
    let plots: Vec<_> = Method::ALL.into_iter().map(|method| method_plot(show, method, truth)).collect();
    let grid = NodeRef::<Div>::new();
    let download = move || {
        let heading = show.stage.get_untracked()?.comparison_heading()?;
        slides::download_together(&heading, &grid.get_untracked()?.into())
    };
    let by = move || Some(format!("With {}:", show.stage.get()?.signs()?.by));
    let key = |sign| view! { <span>{badge(sign)}{SIGN_WORDS[sign as usize]}</span> }.into_any();
    view! {
        <div class="row comparison-key">
            <strong>{by}</strong>
            {Vec::from(Sign::ALL.map(key))}
            {ui::icon_button("quiet small icon-only", Icon::Download, "Download as PNG", move || _ = download())}
        </div>
        <div class="comparison" node_ref=grid>{plots}</div>
    }
    .into_any()
}

fn method_plot(show: Show, method: Method, truth: Answer<Truth>) -> AnyView {
    let Show { app, stage, .. } = show;
    let found = app.ask_crew(move || Some(stage.get()?.by_method(method, None).signs()?.options.clone()));
    let explanation = app.ask_crew(move || stage.get()?.by_method(method, None).explain_options());
    let scene = move |stage: &Stage, plane: &Plane| {
        if let Some(error) = found.error() {
            return Scene::blank(method.name(), &format!("{}: {error}", method.name()));
        }
        let answers = Answers { truth: truth.get(), explanation: explanation.get(), ..Answers::default() };
        stage.by_method(method, found.get()).scene(plane, &answers)
    };
    show.plot("method", scene, show.picking(|_| false))
}

pub fn learning_curves(show: Show) -> AnyView {
    let curves = show.app.ask(move || show.stage.get()?.learning_options());
    let scene = move |stage: &Stage, _: &Plane| match (curves.error(), stage.signs()) {
        (None, Some(signs)) => {
            learning_scene(&curves.get().map(|curves| (*curves).clone()).unwrap_or_default(), &signs.by)
        }
        (error, _) => Scene::blank("Learning curves", &error.unwrap_or_default()),
    };
    show.plot("main", scene, Hooks::default())
}
