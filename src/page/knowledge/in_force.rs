//! Shows and edits the knowledge that binds the search, and says where it is contradicted.

use super::domains::Promoting;
use super::{adder, bridge, entries, entry, errand, remove_button};
use crate::ui::{self, Field, fold, live, paragraph, row, when};
use crate::{App, Derived, stage};
use leptos::prelude::*;
use slopewise::app::picture::Overlay;
use slopewise::app::wording::counted;
use slopewise::formula::Expr;
use slopewise::knowledge::{Conflict, ConflictOptions};
use slopewise::search::{Direction, Knowledge};

/// With more inputs than this, the rest are folded away.
const MOST_LISTED: usize = 10;
const DIRECTIONS: [(Option<Direction>, &str); 4] = [
    (None, "Any"),
    (Some(Direction::Rises), "Rises"),
    (Some(Direction::Falls), "Falls"),
    (Some(Direction::Steady), "Dropped"),
];

pub fn editor(app: App, promoting: Promoting) -> AnyView {
    let inputs = app.select(|state| (state.inputs(), state.numeric_inputs()));
    let target = app.select(|state| {
        let column = state.table.as_ref()?.column(&state.settings.target).ok()?;
        column.numbers().map(|_| column.name.clone())
    });
    let save = move || promoting.set(app.peek(|state| Some(state.settings.as_domain(state.table.as_ref()?))));
    let clear = move || app.set(|settings| (settings.search.knowledge, settings.fixed) = Default::default());
    let is_known = move || {
        app.with(|state| {
            state.settings.search.knowledge != Knowledge::default() || !state.settings.fixed.is_empty()
        })
    };
    vec![
        live(move || {
            let (mut names, numeric) = inputs.get();
            let rest = names.split_off(names.len().min(MOST_LISTED));
            let first = input_table(app, &names, &numeric, target.get());
            let title = counted(rest.len(), "more input");
            let more = (!rest.is_empty()).then(|| fold(title, false, move || input_table(app, &rest, &numeric, None)));
            vec![first, more.into_any()].into_any()
        }),
        ui::hint("Every formula is proved to follow these directions over the ranges, or else over the training rows. A way out leaves fixed inputs alone."),
        bridge::report(app),
        formulas(app, "Terms", |known| &mut known.terms),
        adder("Add term", "A building block, such as x*y", move |text| add(app, text, |known| &mut known.terms)),
        formulas(app, "Starting formulas", |known| &mut known.formulas),
        adder("Add formula", "A formula to start from", move |text| add(app, text, |known| &mut known.formulas)),
        row(vec![
            errand::button(app, "Learn directions", move || bridge::learn(app, || {})),
            ui::button("small", "Save as a domain", save),
            ui::enabled(ui::button("small quiet", "Clear", clear), is_known),
        ]),
    ]
    .into_any()
}

fn input_table(app: App, names: &[String], numeric: &[String], target: Option<String>) -> AnyView {
    let inputs = names.iter().map(|name| input_line(app, name, numeric.contains(name)));
    let lines: Vec<_> = inputs.chain(target.map(|target| target_line(app, &target))).collect();
    view! {
        <table class="in-force" aria-label="What is known of each column">
            <thead><tr><th>"Column"</th><th>"Direction"</th><th>"From"</th><th>"To"</th><th>"Fixed"</th></tr></thead>
            <tbody>{lines}</tbody>
        </table>
    }
    .into_any()
}

fn input_line(app: App, column: &str, is_numeric: bool) -> AnyView {
    let name = StoredValue::new(column.to_owned());
    let offered =
        DIRECTIONS.iter().filter(|(it, _)| is_numeric || matches!(it, None | Some(Direction::Steady)));
    let direction = Field::new(format!("Direction of {column}")).class("unlabeled").select(
        ui::named(offered.map(|&(_, word)| word)),
        move || {
            let known = app
                .with(|state| state.settings.search.knowledge.directions.get(&*name.read_value()).copied());
            DIRECTIONS.iter().find(|(it, _)| *it == known).map_or("", |(_, word)| word).into()
        },
        move |word| {
            let direction = DIRECTIONS.iter().find(|(_, it)| *it == word).and_then(|(it, _)| *it);
            app.set(|settings| settings.state_direction(&name.read_value(), direction));
        },
    );
    let fixed = Field::new(format!("{column} is fixed")).checkbox(
        move || app.with(|state| state.settings.fixed.contains(&name.read_value())),
        move |is_fixed| {
            app.set(|settings| {
                settings.fixed.retain(|other| *other != *name.read_value());
                settings.fixed.extend(is_fixed.then(|| name.get_value()));
            });
        },
    );
    let is_learned =
        move || app.with(|state| state.settings.search.knowledge.observed.contains(&name.read_value()));
    let heading = vec![paragraph(column), when(is_learned, || ui::hint("learned"))].into_any();
    let [low, high] = if is_numeric { range_fields(app, column) } else { [().into_any(), ().into_any()] };
    line(heading, [direction, low, high, fixed])
}

fn line(heading: AnyView, cells: [AnyView; 4]) -> AnyView {
    let cells = cells.map(|cell| view! { <td>{cell}</td> }.into_any());
    view! { <tr><th scope="row">{heading}</th>{Vec::from(cells)}</tr> }.into_any()
}

/// The range of a numeric target, which bounds the formulas' values.
fn target_line(app: App, target: &str) -> AnyView {
    let [low, high] = range_fields(app, target);
    line(paragraph(target), [ui::hint("the target"), low, high, ().into_any()])
}

fn range_fields(app: App, column: &str) -> [AnyView; 2] {
    let name = StoredValue::new(column.to_owned());
    let range = move |known: &Knowledge| -> [Option<f64>; 2] {
        known.ranges.get(&*name.read_value()).copied().unwrap_or_default().into()
    };
    [("Lowest", 0), ("Highest", 1)].map(|(label, side)| {
        let get = move || app.with(|state| range(&state.settings.search.knowledge)[side]);
        let set = move |value| {
            app.set(|settings| {
                let mut ends = range(&settings.search.knowledge);
                ends[side] = value;
                settings.state_range(&name.read_value(), ends.into());
            });
        };
        let field = Field::new(format!("{label} {column}")).class("unlabeled");
        field.optional(f64::NEG_INFINITY..=f64::INFINITY, false, get, set)
    })
}

type List = fn(&mut Knowledge) -> &mut Vec<String>;

fn formulas(app: App, title: &'static str, list: List) -> AnyView {
    let texts = app.select(move |state| std::mem::take(list(&mut state.settings.search.knowledge.clone())));
    let line = move |text: String| {
        let shown = super::formula(&text);
        let remove =
            move || app.set(|settings| list(&mut settings.search.knowledge).retain(|other| *other != text));
        entry(shown, vec![remove_button(remove)])
    };
    live(move || match texts.get() {
        texts if texts.is_empty() => ().into_any(),
        texts => view! { <h3>{title}</h3>{entries(title, texts.into_iter().map(line).collect())} }.into_any(),
    })
}

fn add(app: App, text: &str, list: List) -> Result<(), String> {
    let table = app.peek(|state| state.table.clone()).ok_or("Open a table first.")?;
    let formula = Expr::parse_for(text, &table).map_err(|cause| cause.to_string())?.to_string();
    app.set(|settings| slopewise::knowledge::add_new(list(&mut settings.search.knowledge), [formula]));
    Ok(())
}

/// One line beside a search's findings, so that no constraint acts unseen.
pub fn summary(app: App) -> AnyView {
    let text = app.select(|state| {
        let known = &state.settings.search.knowledge;
        let having = |direction, words: &str| {
            let names = known.directions.iter().filter(|&(_, &other)| other == direction);
            let names = slopewise::table::wording::quoted(names.map(|(name, _)| name.as_str()), 4);
            (!names.is_empty()).then(|| format!("{words} {names}"))
        };
        let count = |count, noun| (count > 0).then(|| counted(count, noun));
        let parts = [
            having(Direction::Rises, "rises with"),
            having(Direction::Falls, "falls with"),
            having(Direction::Steady, "leaves out"),
            count(known.ranges.len(), "range"),
            count(known.terms.len(), "term"),
            count(known.formulas.len(), "starting formula"),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    });
    let line = move || {
        view! { <p class="hint in-use">{move || format!("Knowledge in use: {}.", text.get())}</p> }.into_any()
    };
    vec![when(move || !text.read().is_empty(), line), leak_warning(app)].into_any()
}

fn leak_warning(app: App) -> AnyView {
    let warning = "The share of test rows has changed since some of the knowledge was learned, so the test scores may be too high. Clear the knowledge, and learn it again.";
    when(move || app.with(|state| state.settings.has_seen_test_rows()), move || ui::error(warning))
}

pub fn conflicts(app: App) -> AnyView {
    let answer = app.ask(move || {
        let search = app.with(|state| state.settings.search_options());
        (search.knowledge != Knowledge::default()).then_some(ConflictOptions { search })
    });
    let shown = RwSignal::new(None::<String>);
    let rows = Derived::new(move |_| {
        Some(
            answer.get()?.iter().find(|conflict| Some(&conflict.text) == shown.read().as_ref())?.rows.clone(),
        )
    });
    stage::overlay(app, move || {
        Some(Overlay::Rows { label: "Against the knowledge".into(), rows: rows.try_get()?? })
    });
    let line = move |conflict: &Conflict| {
        let text = StoredValue::new(Some(conflict.text.clone()));
        let is_shown = move || *shown.read() == *text.read_value();
        let toggle = move || shown.set(text.get_value().filter(|_| !untrack(is_shown)));
        let button = (!conflict.rows.is_empty())
            .then(|| ui::pressed(ui::button("small", "Show rows", toggle), is_shown));
        entry(ui::error(&conflict.text), button.into_iter().collect())
    };
    let list = live(move || {
        answer.get().map(|found| entries("Conflicts", found.iter().map(line).collect())).into_any()
    });
    let listed = live(move || super::listed_rows(rows.get().unwrap_or_default().into_iter()));
    vec![leak_warning(app), list, listed].into_any()
}
