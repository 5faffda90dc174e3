//! The knowledge tab, and the buttons elsewhere that lead to it.

pub mod bridge;
mod domains;
pub mod errand;
mod in_force;
mod kept;
mod library;
mod terms;

use crate::App;
use crate::ui::{self, fold, live, row, when};
pub use bridge::slope_check;
pub use kept::keep_statement;
use leptos::prelude::*;
use slopewise::app::{Command, Event, Job, Tab};
use wasm_bindgen::JsCast;

/// The loop, what binds the search, and the two stores.
pub fn panel(app: App) -> AnyView {
    let promoting = RwSignal::new(None);
    vec![
        steps(app),
        errand::status(app),
        in_force::conflicts(app),
        fold("What the search knows", true, move || in_force::editor(app, promoting)),
        fold("Kept from this table", true, move || kept::list(app, promoting)),
        fold("Recurring terms", terms::has_harvest(app), move || terms::section(app)),
        when(move || has_formula(app), move || slope_check(app)),
        fold("Domains, for other tables", false, move || domains::section(app)),
        domains::promotion(app, promoting),
    ]
    .into_any()
}

/// What can be done with the formula on show, at the foot of the findings.
pub fn next_steps(app: App) -> AnyView {
    let again = ui::button("small", "Search again", move || search_again(app));
    vec![kept::formula_button(app), again, in_force::summary(app)].into_any()
}

fn has_formula(app: App) -> bool {
    app.with(|state| state.settings.job == Job::Formulas && state.formula().is_some())
}

fn steps(app: App) -> AnyView {
    let step = |button: AnyView| view! { <li>{button}</li> }.into_any();
    let with_formula = move |button| ui::enabled(button, move || has_formula(app));
    let steps = [
        ui::button("small", "Choose operators", move || choose_operators(app)),
        ui::button("small", "Search", move || show_search(app)),
        with_formula(ui::button("small", "Interpret", move || app.look(|view| view.tab = Tab::Reasoning))),
        with_formula(kept::formula_button(app)),
        with_formula(ui::button("small", "Search again", move || search_again(app))),
    ];
    view! {
        <ol class="loop" aria-label="The loop">{steps.map(step).into_iter().collect::<Vec<_>>()}</ol>
        {live(move || ui::hint(match has_formula(app) {
            true => "Keep the formulas and terms that make sense to you. Searching again starts from them.",
            false => "Say what you know, then search. What you keep from one search seeds the next.",
        }))}
    }
    .into_any()
}

fn choose_operators(app: App) {
    app.set(|settings| settings.job = Job::Formulas);
    // The picker exists only once the page has caught up with the job.
    request_animation_frame(|| {
        if let Ok(Some(picker)) = document().query_selector(".operators input") {
            _ = picker.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    });
}

fn show_search(app: App) {
    app.set(|settings| settings.job = Job::Formulas);
    app.look(|view| view.tab = Tab::Findings);
}

/// Searches from what was kept or, if that is already in use, on from the present front.
fn search_again(app: App) {
    let items = app.peek(|state| state.settings.kept.items.clone());
    if app.peek(|state| items.iter().any(|item| state.settings.can_use(item))) {
        app.set(|settings| items.iter().for_each(|item| settings.use_item(item)));
    } else {
        app.emit(Event::Commanded(Command::Continue));
    }
    show_search(app);
}

/// One line of a list: something known, then what can be done with it.
fn entry(content: AnyView, buttons: Vec<AnyView>) -> AnyView {
    view! { <li><div class="known">{content}</div>{row(buttons)}</li> }.into_any()
}

fn entries(label: impl Into<String>, lines: Vec<AnyView>) -> AnyView {
    let label: String = label.into();
    (!lines.is_empty()).then(|| view! { <ul class="entries" aria-label=label>{lines}</ul> }).into_any()
}

fn formula(text: &str) -> AnyView {
    view! { <div class="scrolls" tabindex="0">{crate::math::typeset(text)}</div> }.into_any()
}

/// The plot rings the rows. This names them, for the table and for those who don't see the plot.
fn listed_rows(rows: impl ExactSizeIterator<Item = usize>) -> AnyView {
    const MOST: usize = 30;
    let more = if rows.len() > MOST { format!(" and {} more", rows.len() - MOST) } else { String::new() };
    let numbers: Vec<_> = rows.take(MOST).map(|row| (row + 1).to_string()).collect();
    let text = format!("Ringed on the plot: rows {}{more}.", numbers.join(", "));
    (!numbers.is_empty()).then(|| ui::hint(text)).into_any()
}

fn remove_button(press: impl Fn() + 'static) -> AnyView {
    ui::icon_button("quiet small icon-only", ui::Icon::Close, "Remove", press)
}

/// A field that hands what is typed to `add` and then empties itself, unless `add` refuses.
fn adder(
    label: &'static str,
    example: &'static str,
    add: impl Fn(&str) -> Result<(), String> + 'static,
) -> AnyView {
    any_adder(label, example, Box::new(add))
}

type Add = Box<dyn Fn(&str) -> Result<(), String>>;

fn any_adder(label: &'static str, example: &'static str, add: Add) -> AnyView {
    let (text, refusal) = (RwSignal::new(String::new()), RwSignal::new(None));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let typed = text.get_untracked();
        if !typed.trim().is_empty() {
            let outcome = add(typed.trim());
            text.try_set(if outcome.is_ok() { String::new() } else { typed });
            refusal.try_set(outcome.err());
        }
    };
    view! {
        <form class="adder" on:submit=submit>
            <input
                type="text" aria-label=label placeholder=example autocomplete="off" autocapitalize="off"
                prop:value=move || text.get() on:input=move |event| text.set(event_target_value(&event))
            />
            <button type="submit" class="small">{label}</button>
        </form>
        {live(move || refusal.get().map(ui::error).into_any())}
    }
    .into_any()
}
