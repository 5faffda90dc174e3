//! Joins directions and formulas: constraints from directions, a formula's check, and a flip's formula.

use super::errand::{self, Scope};
use super::{entries, entry, kept, listed_rows};
use crate::ask::Answer;
use crate::ui::{self, fold, live, paragraph};
use crate::{App, Derived, stage};
use leptos::prelude::*;
use slopewise::app::Job;
use slopewise::app::picture::Overlay;
use slopewise::app::wording::{counted, percent};
use slopewise::directions::DirectionOptions;
use slopewise::knowledge::{Agreement, AgreementOptions, FlipOptions, Item, ItemKind, LearnOptions, Learned};
use slopewise::search::SearchOptions;

thread_local!(static LEARNED: ArcRwSignal<Option<(Scope, Learned)>> = ArcRwSignal::default());

/// Searches for a formula that follows the directions.
pub fn follow_directions(app: App) {
    learn(app, move || super::show_search(app));
}

/// Makes constraints of the directions in the training rows.
pub fn learn(app: App, then: impl Fn() + 'static) {
    let options = app.peek(|state| {
        let (mut search, directions) = (state.settings.search_options(), state.settings.direction_options());
        if state.settings.job == Job::Directions || search.positive.is_none() {
            search.positive = directions.positive.clone().or(search.positive);
        }
        LearnOptions { search, directions }
    });
    let positive = options.search.positive.clone();
    errand::start(app, &options, move |learned| {
        app.set(|settings| {
            settings.learn(|known| *known = learned.knowledge.clone());
            (settings.search.positive, settings.job) = (positive.clone(), Job::Formulas);
        });
        LEARNED.with(|last| last.set(Some((app.peek(Scope::of), learned))));
        then();
    });
}

/// What became of each input, for as long as the learned directions are in force.
pub fn report(app: App) -> AnyView {
    let now = app.select(|state| (Scope::of(state), state.settings.search.knowledge.directions.clone()));
    live(move || {
        let Some((scope, learned)) = LEARNED.with(|last| last.get()) else { return ().into_any() };
        if (scope, learned.knowledge.directions) != *now.read() {
            return ().into_any();
        }
        let source =
            format!("Learned from {}, without the test rows.", counted(learned.rows, "training row"));
        ui::notes([source].into_iter().chain(learned.notes))
    })
}

/// Shows an answer, or how far it is, or why there is none.
fn answered<T: Send + Sync + 'static>(
    answer: Answer<T>,
    show: impl Fn(&T) -> AnyView + Send + 'static,
) -> AnyView {
    live(move || match (answer.get(), answer.error()) {
        (Some(found), _) => show(&found),
        (_, Some(message)) => ui::error(message),
        _ => ui::hint(answer.progress().map_or("Waiting…".into(), |progress| format!("{}…", progress.stage))),
    })
}

pub fn slope_check(app: App) -> AnyView {
    fold("The formula against the data's directions", false, move || {
        let answer = app.ask_crew(move || {
            app.with(|state| {
                // Until the search ends, the suggested formula changes too often to be worth checking.
                let formula =
                    state.formula().filter(|_| state.view.formula.is_some() || !state.status().is_live())?;
                let positive = state.scoring_options().positive;
                let directions =
                    DirectionOptions { positive, by: None, ..state.settings.direction_options() };
                Some(AgreementOptions { formula: formula.into(), directions })
            })
        });
        let chosen = RwSignal::new(None::<String>);
        let shown = Derived::new(move |_| {
            let found = answer.get()?;
            let worst = || found.iter().max_by_key(|it| it.disagree.len());
            found.iter().find(|it| Some(&it.input) == chosen.read().as_ref()).or_else(worst).cloned()
        });
        stage::overlay(app, move || {
            let Agreement { input, disagree, .. } = shown.get().filter(|it| !it.disagree.is_empty())?;
            let rows = disagree.into_iter().map(|row| row as usize).collect();
            Some(Overlay::Rows { label: format!("Disagrees along {input}"), rows })
        });
        let line = move |agreement: &Agreement| {
            let input = StoredValue::new(agreement.input.clone());
            let is_shown =
                move || shown.with(|it| it.as_ref().is_some_and(|it| it.input == *input.read_value()));
            let button = ui::pressed(
                ui::button("small", "Show rows", move || chosen.set(Some(input.get_value()))),
                is_shown,
            );
            entry(
                paragraph(&agreement.text),
                (!agreement.disagree.is_empty()).then_some(button).into_iter().collect(),
            )
        };
        vec![
            ui::hint("The sign of the formula's derivative at each row, against the sign that the rows nearby show."),
            answered(answer, move |found| entries("Agreement", found.iter().map(line).collect())),
            live(move || shown.get().map(|shown| listed_rows(shown.disagree.iter().map(|&row| row as usize))).into_any()),
        ]
        .into_any()
    })
}

/// Where the direction on show flips, as a formula.
pub fn flip(app: App) -> AnyView {
    let answer = app.ask_crew(move || {
        app.with(|state| {
            let SearchOptions { operators, costs, .. } = state.settings.search.clone();
            let search = SearchOptions { operators, costs, ..SearchOptions::default() };
            Some(FlipOptions { input: state.by()?, directions: state.settings.direction_options(), search })
        })
    });
    stage::overlay(app, move || {
        let flip = answer.get()?;
        Some(Overlay::Boundary { label: flip.condition.clone()?, formula: flip.formula.clone()? })
    });
    answered(answer, move |flip| {
        let Some(accuracy) = flip.accuracy else { return paragraph(&flip.text) };
        let (share, rows, rules) =
            (percent(accuracy), counted(flip.rows, "row"), counted(flip.leaves, "rule"));
        let target = Some(app.peek(|state| state.settings.target.clone()));
        let item = Item { target, ..Item::new(ItemKind::Statement, &flip.text) };
        vec![
            entries(
                "The flip",
                vec![entry(paragraph(&flip.text), vec![kept::button(app, move || Some(item.clone()))])],
            ),
            ui::hint(format!(
                "Right for {share} of the {rows} that it was fitted to. The tree takes {rules}."
            )),
        ]
        .into_any()
    })
}
