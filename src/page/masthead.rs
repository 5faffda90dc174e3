//! The page's header: its name, and the tools that act on the whole page.

use crate::ui::{self, Icon};
use crate::{App, appearance, embed, lesson, saving};
use leptos::{ev, prelude::*};
use slopewise::app::Event;
use web_sys::{Element, KeyboardEvent};

pub fn masthead(app: App) -> AnyView {
    window_event_listener(ev::keydown, move |key| shortcut(app, &key));
    let presenting = move || app.with(|state| state.presenting);
    let undo = ui::icon_button("quiet icon-only", Icon::Undo, "Undo", move || app.emit(Event::Undo));
    let redo = ui::icon_button("quiet icon-only", Icon::Redo, "Redo", move || app.emit(Event::Redo));
    let present = ui::icon_button("quiet icon-only", Icon::Present, "Presenter mode", move || {
        app.emit(Event::PresentingChosen(!untrack(presenting)));
    });
    view! {
        <header class="masthead">
            <h1><img src="icon.svg" alt="" />"Slopewise"</h1>
            {lesson::button(app)}
            <p class="tagline">"Turn a table into directions and formulas. Your data stays in this browser."</p>
            <div class="tools">
                {ui::enabled(undo, move || app.with(|state| state.can_undo()))}
                {ui::enabled(redo, move || app.with(|state| state.can_redo()))}
                <hr />
                {saving::buttons(app)}
                {embed::button(app)}
                <hr />
                {ui::pressed(present, presenting)}
                {ui::icon_button("quiet icon-only", Icon::Moon, "Light or dark", move || appearance::swap_theme(app))}
                <a class="button quiet icon-only" href="docs/guide.html" target="_blank" title="Guide">
                    {Icon::Help.view()}
                    <span>"Guide"</span>
                </a>
            </div>
        </header>
    }
    .into_any()
}

fn shortcut(app: App, key: &KeyboardEvent) {
    if !(key.ctrl_key() || key.meta_key()) || key.alt_key() {
        return;
    }
    let event = match (key.key().as_str(), key.shift_key()) {
        ("z" | "Z", false) => Event::Undo,
        ("z" | "Z", true) | ("y" | "Y", false) => Event::Redo,
        _ => return,
    };
    // A text field has an undo of its own, and a dialog hides what undo would change.
    let focus: Option<Element> = document().active_element();
    if focus.and_then(|focus| focus.closest("input[type=text], textarea, dialog").ok()?).is_none() {
        key.prevent_default();
        app.emit(event);
    }
}
