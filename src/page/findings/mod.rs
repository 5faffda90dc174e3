//! The right column: the run's controls, then the findings and the tools that work on them.

mod controls;
pub mod directions;
pub mod formulas;
mod scores;

use crate::layout::shown;
use crate::ui::{self, live};
use crate::{App, later};
pub use formulas::scores_on_show;
use leptos::prelude::*;
use slopewise::app::{Job, Panel, State, Status, Tab};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

pub fn panel(app: App) -> AnyView {
    view! {
        <section class="results" aria-label="Results">
            {shown(app, &[Panel::Run], controls::bar)}
            {failure(app)}
            {shown(app, &[Panel::Findings, Panel::Tools], tabbed)}
        </section>
    }
    .into_any()
}

fn failure(app: App) -> AnyView {
    let message = app.select(|state| match state.status() {
        Status::Failed(message) => Some(message.clone()),
        _ => state.load_failure.clone(),
    });
    live(move || message.get().map(ui::error).into_any())
}

fn tabs(state: &State) -> Vec<Tab> {
    let tools = state.shows(Panel::Tools);
    let offered = [
        (Tab::Findings, state.shows(Panel::Findings)),
        (Tab::Reasoning, tools && state.settings.job == Job::Formulas),
        (Tab::Knowledge, tools),
    ];
    offered.into_iter().filter_map(|(tab, offered)| offered.then_some(tab)).collect()
}

fn name(tab: Tab) -> &'static str {
    match tab {
        Tab::Findings => "Findings",
        Tab::Reasoning => "Reasoning",
        Tab::Knowledge => "Knowledge",
    }
}

fn tabbed(app: App) -> AnyView {
    let tabs = app.select(tabs);
    let open = app.select(move |state| {
        let tabs = tabs.read();
        tabs.iter().find(|&&tab| tab == state.view.tab).or(tabs.first()).copied().unwrap_or_default()
    });
    let job = app.select(|state| state.settings.job);
    let button = move |tab: Tab| {
        view! {
            <button
                type="button" role="tab" aria-selected=move || (open.get() == tab).to_string()
                tabindex=move || if open.get() == tab { "0" } else { "-1" }
                on:click=move |_| app.look(|view| view.tab = tab) on:keydown=arrow_to_neighbor
            >
                {name(tab)}
            </button>
        }
        .into_any()
    };
    let body = move || {
        let tab = open.get();
        let content = match tab {
            Tab::Findings => live(move || match job.get() {
                Job::Directions => directions::findings(app),
                Job::Formulas => later::view(move |later| later.formulas(app)),
            }),
            Tab::Reasoning => later::view(move |later| later.reasoning(app)),
            Tab::Knowledge => later::view(move |later| later.knowledge(app)),
        };
        view! {
            <div class="panel stack" role="tabpanel" tabindex="0" aria-label=name(tab)>
                <h2 class="unseen">{name(tab)}</h2>
                {content}
            </div>
        }
        .into_any()
    };
    view! {
        <div class="tabs" role="tablist" aria-label="Results" hidden=move || tabs.read().len().eq(&1)>
            {live(move || tabs.get().into_iter().map(button).collect::<Vec<_>>().into_any())}
        </div>
        {live(body)}
    }
    .into_any()
}

fn arrow_to_neighbor(key: KeyboardEvent) {
    let tab: HtmlElement = event_target(&key);
    let neighbor = match key.key().as_str() {
        "ArrowLeft" => tab.previous_element_sibling(),
        "ArrowRight" => tab.next_element_sibling(),
        _ => None,
    };
    if let Some(neighbor) = neighbor.map(JsCast::unchecked_into::<HtmlElement>) {
        _ = neighbor.focus();
        neighbor.click();
    }
}
