//! Several formulas of the front as one model, which the plot shows while this is open.

use super::{Tools, answered};
use crate::Derived;
use crate::stage;
use crate::ui::{self, Field, live, when};
use leptos::prelude::*;
use slopewise::app::{picture::Overlay, wording};
use slopewise::reason::{Combinations, CombineOptions, Model};

/// In the order of [`Combinations::combinations`].
const METHODS: [&str; 4] = ["Best alone", "Voting", "Stacking", "Boosting"];

/// Keeps `chosen` at the combination on show.
pub(super) fn combine(tools: Tools, chosen: RwSignal<Option<Model>>) -> AnyView {
    let app = tools.app;
    let (picked, likely) = (tools.picked, app.select(|state| state.likely_members()));
    let members = Derived::new(move |_| picked.get().unwrap_or_else(|| likely.get()));
    let offered = app.select(move |state| state.combinable(picked.read().as_deref().unwrap_or_default()));
    let search = app.select(|state| (!state.formulas.status.is_live()).then(|| state.scoring_options()));
    let is_ready = move || members.read().len() > 1 && search.read().is_some();
    let answer = app.ask(move || {
        is_ready().then_some(CombineOptions {
            formulas: members.get(),
            search: search.get()?,
            ..Default::default()
        })
    });
    let method = RwSignal::new(METHODS[1].to_string());
    Effect::new(move || {
        let index = METHODS.iter().position(|name| *name == *method.read());
        chosen.set(answer.get().and_then(|found| Some(found.combinations.get(index?)?.model.clone())));
    });
    on_cleanup(move || _ = chosen.try_set(None));
    stage::overlay(app, move || chosen.try_get()?.map(Overlay::Combination));

    let picker = move || {
        Field::new("Formulas, by size").chips(
            offered.get(),
            move || members.get(),
            move |texts| picked.set(Some(texts)),
        )
    };
    let results = move || {
        let names = ui::named(METHODS[1..].iter().copied());
        vec![
            answered(answer, table),
            Field::new("On the plot").segments(names, move || method.get(), move |name| method.set(name)),
        ]
        .into_any()
    };
    vec![
        live(picker),
        when(is_ready, results),
        when(move || !is_ready(), || ui::hint("Choose two or more formulas, once the search has ended.")),
    ]
    .into_any()
}

fn table(found: &Combinations) -> AnyView {
    let score = |score: Option<f64>| score.map_or("–".into(), |score| wording::score(found.metric, score));
    let mut rows = vec![["Method", "Training", "Test", "Unknown", "The rest"].map(String::from).to_vec()];
    for (name, of) in METHODS.into_iter().zip(&found.combinations) {
        let unknown = wording::percent(of.unknown);
        rows.push(vec![
            name.into(),
            score(Some(of.train_score)),
            score(of.test_score),
            unknown,
            score(of.known_score),
        ]);
    }
    let meaning = "A row is unknown where the formulas disagree or no training row is near. The last column scores the other rows.";
    vec![ui::table("Combinations", rows), ui::hint(meaning)].into_any()
}
