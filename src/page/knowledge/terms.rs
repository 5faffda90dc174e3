//! Meta-variables: the terms and inputs that recur when the search is repeated.

use super::errand;
use super::{entries, entry, kept};
use crate::App;
use crate::ui::{self, live, row};
use leptos::prelude::*;
use slopewise::app::Harvested;
use slopewise::knowledge::{Harvest, HarvestOptions, Item, ItemKind, Recurrence};
use slopewise::sample::ComputedColumn;
use slopewise::table::wording::quoted;

/// The ranking is part of the work, and so of its links.
const MOST_KEPT: usize = 8;

pub fn has_harvest(app: App) -> bool {
    app.peek(|state| state.settings.harvested().is_some())
}

pub fn section(app: App) -> AnyView {
    let harvested = app.select(|state| state.settings.harvested().cloned());
    let search_again = move |harvest: &Harvest| {
        app.set(|settings| settings.learn(|known| *known = harvest.knowledge.clone()));
        super::show_search(app);
    };
    vec![
        ui::hint("A term that turns up run after run probably stands for something real. Only the training rows are used."),
        row(vec![
            errand::button(app, "Repeat the search", move || harvest(app, |_| {})),
            errand::button(app, "Repeat, then search with what recurs", move || harvest(app, search_again)),
        ]),
        errand::status(app),
        live(move || harvested.get().map(|harvest| results(app, &harvest)).into_any()),
    ]
    .into_any()
}

fn harvest(app: App, then: impl Fn(&Harvest) + 'static) {
    let mut options = HarvestOptions {
        search: app.peek(|state| state.settings.search_options()),
        ..HarvestOptions::default()
    };
    // A budget in the settings is that of one run.
    let (search, runs) = (&mut options.search, options.runs);
    search.seconds = search.seconds.map(|seconds| seconds * runs as f64);
    search.evaluations = search.evaluations.map(|count| count * runs as u64);
    errand::start(app, &options, move |harvest| {
        let (mut ranking, unused) = (harvest.ranking.clone(), harvest.unused.clone());
        ranking.terms.truncate(MOST_KEPT);
        app.set(|settings| {
            settings.kept.harvested = Some(Harvested { ranking, unused, holdout: settings.search.holdout });
        });
        then(&harvest);
    });
}

fn results(app: App, harvest: &Harvested) -> AnyView {
    let ranking = &harvest.ranking;
    let terms: Vec<_> = ranking.terms.iter().map(|term| line(app, ranking.fronts, term)).collect();
    let counts = |it: &Recurrence| {
        vec![it.text.clone(), it.fronts.to_string(), it.suggested.to_string(), it.formulas.to_string()]
    };
    let heading = ["Input", "Fronts", "Suggested", "Formulas"].map(String::from).into();
    let caption = format!(
        "How often each input appears, in {} fronts of {} formulas",
        ranking.fronts, ranking.formulas
    );
    let unused = harvest.unused.clone();
    let label = format!("Drop unused: {}", quoted(unused.iter().map(String::as_str), 3));
    let drop_unused = move || app.set(|settings| settings.learn(|known| known.drop_inputs(&unused)));
    vec![
        if terms.is_empty() { ui::hint("No term recurs.") } else { entries("Recurring terms", terms) },
        ui::table(&caption, [heading].into_iter().chain(ranking.inputs.iter().map(counts)).collect()),
        (!harvest.unused.is_empty()).then(|| ui::button("small", label, drop_unused)).into_any(),
    ]
    .into_any()
}

fn line(app: App, fronts: usize, term: &Recurrence) -> AnyView {
    let item = StoredValue::new(Item::new(ItemKind::Term, &term.text));
    let caption = format!("On {} of {fronts} fronts, and in {} suggested", term.fronts, term.suggested);
    let is_new = move || {
        app.with(|state| {
            state.table.as_ref().is_some_and(|table| table.column(&item.read_value().text).is_err())
        })
    };
    let use_term =
        ui::button("small", "Use", move || app.set(|settings| settings.use_item(&item.get_value())));
    let make_column = ui::button("small", "Make a column", move || add_column(app, item.get_value().text));
    let buttons = vec![
        kept::button(app, move || item.try_get_value()),
        ui::enabled(use_term, move || app.with(|state| state.settings.can_use(&item.read_value()))),
        ui::enabled(make_column, is_new),
    ];
    entry(vec![super::formula(&term.text), ui::hint(caption)].into_any(), buttons)
}

fn add_column(app: App, term: String) {
    let Some(table) = app.peek(|state| state.table.clone()) else { return };
    errand::start(app, &ComputedColumn { name: term.clone(), formula: term.clone() }, move |column| {
        if let Err(message) = crate::data::put(app, &table, column) {
            return errand::fail(app, message);
        }
        app.set(|settings| settings.inputs.iter_mut().for_each(|inputs| inputs.push(term.clone())));
    });
}
