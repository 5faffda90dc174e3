//! What stands under the map of directions: the tree, and why the chosen row has its sign.

use super::Show;
use crate::ask::Answer;
use crate::plots::Hooks;
use crate::ui::{self, Icon, live, when};
use leptos::prelude::*;
use slopewise::app::picture::{Plane, Scene, Stage, slope_scene};
use slopewise::directions::RowExplanation;

pub fn reasons(show: Show, explanation: Answer<RowExplanation>) -> AnyView {
    let row = Memo::new(move |_| show.stage.get()?.row);
    let heading = move || row.get().map_or("Why this sign?".into(), |row| format!("Why, at row {}", row + 1));
    let text = move || match (explanation.get(), explanation.error()) {
        (Some(explanation), _) => explanation.text.clone(),
        (None, Some(error)) => error,
        (None, None) if row.get().is_some() => "Fitting…".into(),
        (None, None) => "Click a row to see the rows that its slope comes from.".into(),
    };
    let slope = move |stage: &Stage, _: &Plane| match (explanation.get(), stage.explain_options()) {
        (Some(explanation), Some(asked)) => {
            slope_scene(&explanation.fit, asked.row, &asked.input, stage.name(stage.target))
        }
        _ => Scene::blank("The slope", ""),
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
            {when(has_row, move || show.plot("slope", slope, Hooks::default()))}
            <div class="why" tabindex="0" role="group" aria-label="Why">
                {live(move || view! { <strong>{heading()}</strong> }.into_any())}
                {when(has_row, close)}
                <div aria-live="polite">{live(move || ui::hint(text()))}</div>
            </div>
        </div>
    }
    .into_any()
}
