//! The reasoning tab: the formula's editor, then one fold for each question about it.

mod combine;
mod editor;
pub mod export;
mod meaning;
mod predict;
mod slopes;
mod way_out;

use crate::ask::Answer;
use crate::ui::{self, Field, fold, live, when};
use crate::{App, Derived, findings, knowledge};
use leptos::prelude::*;
use slopewise::formula::parse;
use slopewise::reason::Subject;

/// What the tools share.
#[derive(Clone, Copy)]
struct Tools {
    app: App,
    subject: Derived<Option<Subject>>,
    /// The columns that the formula uses, each with whether it does so as a number.
    columns: Derived<Vec<(String, bool)>>,
    /// The formulas picked for a combination. They outlast the folds, which go while a search runs.
    picked: RwSignal<Option<Vec<String>>>,
}

impl Tools {
    fn formula(self) -> Option<String> {
        self.subject.get().map(|subject| subject.formula)
    }

    fn numeric_columns(self) -> Vec<String> {
        self.columns.get().into_iter().filter(|(_, is_numeric)| *is_numeric).map(|(name, _)| name).collect()
    }

    /// A choice among the formula's numeric columns. It is the first of them until the user picks another.
    fn column_picker(self, label: &'static str) -> (AnyView, Derived<Option<String>>) {
        let picked = RwSignal::new(String::new());
        let chosen = Derived::new(move |_| {
            let names = self.numeric_columns();
            Some(picked.get()).filter(|name| names.contains(name)).or(names.into_iter().next())
        });
        let picker = live(move || match self.numeric_columns() {
            names if names.len() < 2 => ().into_any(),
            names => Field::new(label).class("inline").select(
                ui::named(names),
                move || chosen.get().unwrap_or_default(),
                move |name| picked.set(name),
            ),
        });
        (picker, chosen)
    }
}

/// Answers questions about the formula on show.
pub fn panel(app: App) -> AnyView {
    let subject = app.select(|state| state.subject());
    let columns = Derived::new(move |_| {
        let mut columns = Vec::new();
        let expr = subject.get().and_then(|subject| parse(&subject.formula).ok());
        for input in expr.iter().flat_map(|expr| expr.inputs()) {
            let column = (input.column.to_string(), input.label.is_none());
            columns.extend((!columns.contains(&column)).then_some(column));
        }
        columns
    });
    let picked = RwSignal::new(None);
    let aim = app.select(|state| {
        (state.table.clone(), state.settings.target.clone(), state.positive().map(String::from))
    });
    // Until a new search reports, there is no class to compare.
    Effect::new(move |last: Option<Option<_>>| match subject.get() {
        None => last.flatten(),
        Some(_) => {
            let aim = Some(aim.get());
            if last.flatten() != aim {
                picked.set(None);
            }
            aim
        }
    });
    let tools = Tools { app, subject, columns, picked };
    let is_numeric = app.select(|state| state.has_numeric_target());
    let waiting = move || match app.with(|state| state.formulas.status.is_live()) {
        true => ui::hint("The tools start when the search ends, or when you choose or type a formula."),
        false => ui::hint("Type a formula, or search for one under Formulas."),
    };
    vec![
        editor::editor(tools),
        when(move || subject.read().is_none(), move || live(waiting)),
        when(move || subject.read().is_some(), move || live(move || folds(tools, is_numeric.get()))),
    ]
    .into_any()
}

fn folds(tools: Tools, is_numeric: bool) -> AnyView {
    let app = tools.app;
    let combination = RwSignal::new(None);
    let level = Field::new("Level").placeholder("the median");
    let level = level
        .hint("The tools below divide the formula's values into those above this and the rest.")
        .optional(
            f64::NEG_INFINITY..=f64::INFINITY,
            false,
            move || app.with(|state| state.view.level),
            move |level| app.look(|view| view.level = level),
        );
    let slopes = || fold("Sensitivity and derivatives", is_numeric, move || slopes::slopes(tools));
    let mut parts = vec![untrack(|| findings::scores_on_show(app)), untrack(|| meaning::hazards(tools))];
    if is_numeric {
        parts.extend([slopes(), level]);
    }
    parts.extend([
        fold("What it implies", !is_numeric, move || meaning::statements(tools)),
        fold("The boundary as a rule", !is_numeric, move || meaning::boundary(tools)),
        fold("The decision region", !is_numeric, move || meaning::region(tools)),
        fold("The way out", app.peek(|state| state.view.row.is_some()), move || way_out::way_out(tools)),
    ]);
    parts.extend((!is_numeric).then(slopes));
    parts.extend([
        untrack(|| knowledge::slope_check(app)),
        fold("Combine formulas", false, move || combine::combine(tools, combination)),
        fold("Predict for a new table", false, move || predict::predict(tools, combination)),
        fold("Export", false, move || export::export(app)),
    ]);
    parts.into_any()
}

/// Shows an answer or its refusal. While the next answer is on its way, the last one is dimmed.
fn answered<T: Send + Sync + 'static>(
    answer: Answer<T>,
    show: impl Fn(&T) -> AnyView + Send + 'static,
) -> AnyView {
    let body = move || match (answer.error(), answer.latest()) {
        (Some(message), _) => ui::error(message),
        (None, Some(output)) => show(&output),
        (None, None) => answer.is_waiting().then(|| ui::hint("Working…")).into_any(),
    };
    busy(Box::new(move || answer.is_waiting()), live(body))
}

fn busy(is_busy: Box<dyn Fn() -> bool + Send>, body: AnyView) -> AnyView {
    view! { <div class="answer stack" aria-busy=move || is_busy().to_string()>{body}</div> }.into_any()
}

fn list(label: &'static str, items: Vec<AnyView>) -> AnyView {
    let items: Vec<_> = items.into_iter().map(|item| view! { <li>{item}</li> }.into_any()).collect();
    (!items.is_empty()).then(|| view! { <ul class="facts" aria-label=label>{items}</ul> }).into_any()
}

/// Mathematics that scrolls sideways if it is too wide.
fn display(label: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <div class="display scrolls" tabindex="0" role="group" aria-label=label>{parts}</div> }.into_any()
}

/// A formula with its long constants rounded.
fn typeset(formula: &str) -> AnyView {
    crate::math::typeset(
        &parse(formula).map_or(formula.into(), |expr| slopewise::reason::readable(&expr).to_string()),
    )
}

fn word(text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <span>{text}</span> }.into_any()
}
