//! What stands under the central plot: the tree and why the chosen row has its sign, or the residuals.

use super::{Inquiries, Show, asking};
use crate::Derived;
use crate::plots::Hooks;
use crate::ui::{self, Icon, live, when};
use leptos::prelude::*;
use slopewise::app::picture::{Plane, Scene, Stage, slope_scene};

pub fn reasons(show: Show, inquiries: RwSignal<Option<Inquiries>>) -> AnyView {
    let row = Derived::new(move |_| show.stage.get()?.row);
    let heading = move || row.get().map_or("Why this sign?".into(), |row| format!("Why, at row {}", row + 1));
    let text = move || {
        let explanation = inquiries.get().map(|inquiries| inquiries.explanation);
        let said = explanation.and_then(|asked| asked.get().map(|why| why.text.clone()).or(asked.error()));
        match (said, row.get()) {
            (Some(said), _) => said,
            (None, Some(_)) => "Fitting…".into(),
            (None, None) => "Click a row to see the rows that its slope comes from.".into(),
        }
    };
    let has_row = move || row.get().is_some();
    let close = move || {
        ui::icon_button("quiet small icon-only", Icon::Close, "Deselect the row", move || {
            show.app.look(|view| view.choose_row(None))
        })
    };
    view! {
        <div class="stage-details">
            {show.plot("tree", |stage, _| stage.small_tree_scene(), show.picking(|_| true))}
            {when(has_row, move || asking(inquiries, move |later, inquiries| later.slope(show, inquiries)))}
            <div class="why" tabindex="0" role="group" aria-label="Why">
                {live(move || view! { <strong>{heading()}</strong> }.into_any())}
                {when(has_row, close)}
                <div aria-live="polite">{live(move || ui::hint(text()))}</div>
            </div>
        </div>
    }
    .into_any()
}

pub fn slope(show: Show, Inquiries { explanation, .. }: Inquiries) -> AnyView {
    let scene = move |stage: &Stage, _: &Plane| match (explanation.get(), stage.explain_options()) {
        (Some(explanation), Some(asked)) => {
            slope_scene(&explanation.fit, asked.row, &asked.input, stage.name(stage.target))
        }
        _ => Scene::blank("The slope", ""),
    };
    show.plot("slope", scene, Hooks::default())
}

pub fn residuals(show: Show, inquiries: Inquiries) -> AnyView {
    show.plot(
        "residuals",
        move |stage, _| stage.residual_scene(&inquiries.answers()),
        show.picking(|_| false),
    )
}
