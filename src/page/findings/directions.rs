//! The directions found: an overview of the inputs, and the rules of the one on show.

use crate::ui::{self, Field, fold, live, when};
use crate::{App, Derived, later};
use leptos::prelude::*;
use slopewise::app::overview::{has_direction, signs};
use slopewise::app::wording::{count, counted, percent};
use slopewise::app::{Model, Panel, Shared};
use slopewise::directions::{Directions, Rule};
use slopewise::slopes::{Doubt, Sign};

/// With more inputs than this, those with a direction come first and the rest are folded away.
const MOST_LISTED: usize = 10;
const MODELS: [(Model, &str); 3] =
    [(Model::Trees, "Each input"), (Model::Joint, "All together"), (Model::RuleLists, "Rule lists")];

pub fn findings(app: App) -> AnyView {
    let found = app.select(|state| state.directions.output.clone());
    let model = app.select(|state| state.view.model);
    let by = app.select(|state| state.by());
    live(move || {
        let Some(found) = found.get() else { return placeholder(app) };
        let left_out = found
            .left_out
            .iter()
            .map(|out| format!("{} left out because {}.", counted(out.rows, "row"), out.reason));
        let (notes, heading) = (found.notes.clone(), format!("How {} changes", found.subject));
        view! {
            <h3 class="headline">{heading}</h3>
            {found.joint.is_some().then(|| model_picker(app, model))}
            {live({
                let found = found.clone();
                move || match (&found.joint, model.get()) {
                    (Some(joint), Model::Joint) => rules(app, &joint.rules, false),
                    (_, model) => overview(app, &found, model, by),
                }
            })}
            {ui::notes(left_out)}
            {when(move || app.with(|state| state.shows(Panel::Tools)), move || next_steps(app))}
            {fold("How to read this", false, move || vec![key(), ui::notes(notes.clone())].into_any())}
        }
        .into_any()
    })
}

/// What can be done with the directions.
fn next_steps(app: App) -> AnyView {
    let follow = move || later::call(move |later| later.follow_directions(app));
    let flips = move || {
        app.with(|state| {
            Some(state.directions.output.as_ref()?.input(&state.by()?)?.model.as_ref()?.rules.len() > 1)
        })
    };
    let flip = move || later::view(move |later| later.flip(app));
    vec![
        ui::button("", "Find a formula that follows these", follow),
        ui::hint("Directions that hold everywhere will bind the search, and steady inputs are dropped."),
        later::view_on_arrival(move |later| later.errand(app)),
        when(move || flips() == Some(true), move || fold("Where it flips, as a formula", false, flip)),
    ]
    .into_any()
}

fn placeholder(app: App) -> AnyView {
    let empty = move || app.with(|state| state.table.as_ref().is_some_and(|table| table.rows() == 0));
    when(empty, || ui::hint("Paint some points on the plot, and the findings will appear here."))
}

fn model_picker(app: App, model: Derived<Model>) -> AnyView {
    Field::new("Sum up").class("unlabeled").segments(
        ui::named(MODELS.map(|(_, name)| name)),
        move || MODELS[model.get() as usize].1.into(),
        move |chosen| {
            let found = MODELS.into_iter().find(|(_, name)| *name == chosen);
            app.look(|view| view.model = found.map_or(Model::Trees, |(model, _)| model));
        },
    )
}

fn overview(app: App, found: &Shared<Directions>, model: Model, by: Derived<Option<String>>) -> AnyView {
    let mut order: Vec<_> = (0..found.inputs.len()).collect();
    if order.len() > MOST_LISTED {
        let (moving, still): (Vec<_>, Vec<_>) =
            order.into_iter().partition(|&index| has_direction(&found.inputs[index]));
        order = [moving, still].concat();
    }
    let rest = order.split_off(order.len().min(MOST_LISTED));
    let found = found.clone();
    let list = move |indices: &[usize]| {
        let items: Vec<_> =
            indices.iter().map(|&index| input(app, found.clone(), index, model, by)).collect();
        view! { <ul class="overview">{items}</ul> }.into_any()
    };
    let first = list(&order);
    let more =
        (!rest.is_empty()).then(|| fold(counted(rest.len(), "more input"), false, move || list(&rest)));
    view! { {first} {more} }.into_any()
}

fn input(
    app: App,
    found: Shared<Directions>,
    index: usize,
    model: Model,
    by: Derived<Option<String>>,
) -> AnyView {
    let input = &found.inputs[index];
    let name = input.input.clone();
    let is_shown = Derived::new({
        let name = name.clone();
        move |_| by.read().as_ref() == Some(&name)
    });
    let show = move |_| app.look(|view| view.show_input(name.clone()));
    let head = view! {
        <button type="button" aria-expanded=move || is_shown.get().to_string() on:click=show>
            <span class="signs">{signs(input).into_iter().map(badge).collect::<Vec<_>>()}</span>
            <strong>{input.input.clone()}</strong>
            {shares(input.counts)}
            {sentence(&input.summary)}
        </button>
    };
    let details = move || {
        let input = &found.inputs[index];
        let rules = match (&input.model, model) {
            (Some(_), Model::RuleLists) => rules(app, &input.rule_list, true),
            // The sentence above says all that a lone rule would.
            (Some(tree), _) if tree.rules.len() == 1 => ui::hint(support(&tree.rules[0])),
            (Some(tree), _) => rules(app, &tree.rules, false),
            (None, _) => ().into_any(),
        };
        let tally = Sign::ALL.into_iter().zip(input.counts).filter(|&(_, rows)| rows > 0);
        let tally: Vec<_> = tally.map(|(sign, rows)| format!("{} {}", count(rows), verb(sign))).collect();
        // Rows without a target are counted once, for all inputs.
        let doubts = input
            .doubts
            .iter()
            .filter(|doubt| doubt.doubt != Doubt::MissingTarget)
            .map(|doubt| format!("Unknown in {} because {}.", counted(doubt.rows, "row"), doubt.reason));
        view! { <div class="details">{rules}{ui::hint(format!("Rows: {}.", tally.join(", ")))}{ui::notes(doubts)}</div> }.into_any()
    };
    view! { <li>{head}{when(move || is_shown.get(), details)}</li> }.into_any()
}

fn rules(app: App, rules: &[Rule], ordered: bool) -> AnyView {
    let leaf = app.select(|state| state.view.leaf);
    let item = |(index, rule): (usize, &Rule)| {
        let is_chosen = move || leaf.get() == Some(index);
        let choose = move |_| {
            app.look(|view| (view.row, view.leaf) = (None, (view.leaf != Some(index)).then_some(index)))
        };
        view! {
            <li>
                <button type="button" aria-pressed=move || is_chosen().to_string() on:click=choose>
                    {(rule.signs.len() == 1).then(|| badge(rule.sign()))}
                    <span>
                        {sentence(&rule.text)}
                        " "
                        <span class="hint">
                            {support(rule)}
                        </span>
                    </span>
                </button>
            </li>
        }
        .into_any()
    };
    view! {
        {ordered.then(|| ui::hint("The first rule that a row meets applies."))}
        <ol class="rules" aria-label="Rules">{rules.iter().enumerate().map(item).collect::<Vec<_>>()}</ol>
    }
    .into_any()
}

/// Keeps each comparison on one line with its number.
fn sentence(text: &str) -> AnyView {
    let mut words = text.split_inclusive(' ');
    let mut parts = Vec::new();
    while let Some(word) = words.next() {
        parts.push(if matches!(word, "≤ " | "> ") {
            let number = words.next().unwrap_or_default();
            let (kept, space) = number.split_at(number.trim_end().len());
            view! { <span class="unbroken">{format!("{word}{kept}")}</span>{space.to_owned()} }.into_any()
        } else {
            word.to_owned().into_any()
        });
    }
    view! { <span class="sentence">{parts}</span> }.into_any()
}

fn support(rule: &Rule) -> String {
    let rows = format!("{} · {}", rule.notation, counted(rule.rows, "row"));
    if rule.signs.contains(&Sign::Unknown) { rows } else { format!("{rows}, {} agree", percent(rule.purity)) }
}

fn verb(sign: Sign) -> &'static str {
    ["rising", "falling", "steady", "unknown"][sign as usize]
}

pub fn badge(sign: Sign) -> AnyView {
    view! { <span class=format!("sign {}", verb(sign)) aria-hidden="true">{sign.symbol().to_string()}</span> }
        .into_any()
}

/// A bar that shows how the rows divide between the signs. The input's details give the counts.
fn shares(counts: [usize; 4]) -> AnyView {
    let parts = Sign::ALL.into_iter().zip(counts).filter(|&(_, rows)| rows > 0);
    let parts: Vec<_> = parts
        .map(|(sign, rows)| view! { <span class=verb(sign) style:flex-grow=rows.to_string()></span> })
        .collect();
    view! { <span class="shares">{parts}</span> }.into_any()
}

fn key() -> AnyView {
    let meanings = [
        "The target rises as this input grows and the others stay fixed.",
        "The target falls as this input grows.",
        "Steady: any effect is negligible.",
        "Unknown: the data can't tell.",
    ];
    let lines =
        Sign::ALL.into_iter().zip(meanings).map(|(sign, meaning)| view! { <li>{badge(sign)}{meaning}</li> });
    view! {
        <ul class="key">{lines.collect::<Vec<_>>()}</ul>
        {ui::hint("Q(+x, −y) is short for “rises with x and falls with y”. Directions say what the data shows, not what causes what.")}
    }
    .into_any()
}
