//! Lessons on the page: fetching one, its link, and the banner that walks through it.

pub mod list;

use crate::ui::{self, Icon, live, when};
use crate::{App, later, math, site};
use leptos::{prelude::*, task::spawn_local};
use slopewise::app::lesson::{Lesson, Place, Span, spans};
use slopewise::app::{Event, Shared};
use wasm_bindgen::JsValue;

/// For the header.
pub fn button(app: App) -> AnyView {
    let open = RwSignal::new(false);
    let body = move || later::view(move |later| later.lessons_dialog(app, open));
    vec![
        ui::icon_button("lessons-button", Icon::Book, "Lessons", move || open.set(true)),
        ui::dialog("wide", "Lessons", open, body),
    ]
    .into_any()
}

/// Opens the lesson that a URL fragment leads to. False if it is another kind of link.
pub fn open_link(app: App, fragment: &str) -> bool {
    Place::from_link(fragment).map(|(id, step)| open(app, id, step)).is_some()
}

/// Opens one of the site's lessons at a step, from 0. If there is no such lesson, the page says so.
pub fn open(app: App, id: &str, step: usize) {
    let id = id.to_owned();
    let before = app.peek(|state| state.settings.clone());
    spawn_local(async move {
        match fetch(id).await {
            // The user has moved on while it loaded.
            Ok(_) if app.peek(|state| state.table.is_some() && state.settings.source != before.source) => {}
            Ok(lesson) => go(app, Shared::new(lesson), step),
            Err(message) => {
                app.notify(message);
                if app.peek(|state| state.table.is_none() && !state.is_loading()) {
                    app.emit(Event::Opened(Box::new(slopewise::app::EXAMPLES[0].work())));
                }
            }
        }
    });
}

fn go(app: App, lesson: Shared<Lesson>, step: usize) {
    app.emit(Event::LessonOpened(Place::new(lesson, step)));
}

async fn fetch(id: String) -> Result<Lesson, String> {
    let json = fetch_text(&id, "json").await;
    let json = json.ok_or_else(|| {
        format!("The lesson \"{id}\" could not be loaded. Check the link and the connection.")
    })?;
    Lesson::read(Some(id), &json).map_err(|error| error.to_string())
}

async fn fetch_text(name: &str, extension: &str) -> Option<String> {
    site::text_of(&site::file("lessons", name, extension).await?).await
}

/// Keeps the address at the link of the step on show, so that Back and Forward walk the steps.
pub fn keep_link(app: App) {
    let link = app.select(|state| state.lesson.as_ref().and_then(Place::link));
    Effect::watch(
        move || link.get(),
        |link, _, _| {
            let (Ok(history), Ok(fragment)) = (window().history(), window().location().hash()) else {
                return;
            };
            if link.as_deref().and_then(Place::from_link) != Place::from_link(&fragment) {
                let address = format!("#{}", link.as_deref().unwrap_or_default());
                _ = history.push_state_with_url(&JsValue::NULL, "", Some(&address));
            }
        },
        false,
    );
}

pub fn banner(app: App) -> AnyView {
    let steps = move || later::view(move |later| later.lesson_steps(app));
    when(move || app.with(|state| state.lesson.is_some()), steps)
}

pub fn steps(app: App) -> AnyView {
    let place = app.select(|state| state.lesson.clone());
    let is_last = move || place.get().is_none_or(|place| place.step + 1 == place.lesson.steps.len());
    let walk = move |by: isize| match place.get_untracked() {
        Some(_) if by > 0 && untrack(is_last) => app.emit(Event::LessonClosed),
        Some(Place { lesson, step }) => go(app, lesson, step.saturating_add_signed(by)),
        None => {}
    };
    let words = move || {
        let Some(place) = place.get() else { return ().into_any() };
        let step = place.step();
        view! {
            <div>
                <p class="hint">{format!("Step {} of {} · {}", place.step + 1, place.lesson.steps.len(), place.lesson.title)}</p>
                <h2>{step.title.clone()}</h2>
            </div>
            <p>{marked_up(&step.text)}</p>
            {step.task.as_ref().map(|task| view! { <p class="task"><b>"Try "</b>{marked_up(task)}</p> })}
        }
        .into_any()
    };
    let back = ui::icon_button("icon-only", Icon::Back, "Previous step", move || walk(-1));
    let close = move || {
        ui::icon_button("quiet icon-only", Icon::Close, "Leave the lesson", move || {
            app.emit(Event::LessonClosed)
        })
    };
    view! {
        <section class="lesson" aria-label="Lesson">
            <div class="words" aria-live="polite">{live(words)}</div>
            <div class="row">
                {ui::enabled(back, move || place.get().is_some_and(|place| place.step > 0))}
                <button type="button" class="primary" on:click=move |_| walk(1)>
                    {move || if is_last() { "Finish" } else { "Next step" }}
                </button>
                {when(move || app.with(|state| state.embed.is_none()), close)}
            </div>
        </section>
    }
    .into_any()
}

fn marked_up(text: &str) -> Vec<AnyView> {
    let span = |span| match span {
        Span::Plain(text) => String::from(text).into_any(),
        Span::Strong(text) => view! { <strong>{String::from(text)}</strong> }.into_any(),
        Span::Formula(text) => math::typeset(text),
    };
    spans(text).into_iter().map(span).collect()
}
