//! The dialog that lists the site's lessons, and opens or starts a teacher's own.

use super::{fetch, fetch_text, go};
use crate::ui::{self, Icon, live};
use crate::{App, site};
use leptos::{prelude::*, task::spawn_local};
use slopewise::app::{Shared, lesson::Lesson};
use web_sys::{File, MouseEvent};

const LARGEST_FILE_BYTES: f64 = 1e6;

pub fn body(app: App, open: RwSignal<bool>) -> AnyView {
    vec![about(), list(app, open), own(app, open)].into_any()
}

fn about() -> AnyView {
    view! {
        <p class="hint">
            "Each lesson computes live and has its own link. "
            <a href="docs/teaching.html" target="_blank" rel="noopener">"Teaching guide"</a>
        </p>
    }
    .into_any()
}

fn list(app: App, open: RwSignal<bool>) -> AnyView {
    let lessons = RwSignal::new(None);
    spawn_local(async move { _ = lessons.try_set(Some(fetch_all().await)) });
    let card = move |lesson: Shared<Lesson>| {
        let (title, summary) = (lesson.title.clone(), lesson.summary.clone());
        let link = format!("#lesson={}", lesson.id.as_deref().unwrap_or_default());
        let follow = move |click: MouseEvent| {
            // With a modifier, the link opens in another tab.
            if !(click.ctrl_key() || click.meta_key() || click.shift_key()) {
                click.prevent_default();
                go(app, lesson.clone(), 0);
                open.set(false);
            }
        };
        view! { <li><a href=link on:click=follow><strong>{title}</strong>" "<span class="hint">{summary}</span></a></li> }.into_any()
    };
    live(move || match lessons.get() {
        None => ui::hint("Loading…"),
        Some(Err(message)) => ui::error(message),
        Some(Ok(lessons)) => {
            view! { <ol class="lessons">{lessons.into_iter().map(card).collect::<Vec<_>>()}</ol> }.into_any()
        }
    })
}

/// The lessons that `lessons/index.txt` names, one a line.
async fn fetch_all() -> Result<Vec<Shared<Lesson>>, String> {
    let index =
        fetch_text("index", "txt").await.ok_or("The lessons could not be loaded. Check the connection.")?;
    let lessons = futures::future::join_all(index.split_whitespace().map(|id| fetch(id.into()))).await;
    lessons.into_iter().map(|lesson| lesson.map(Shared::new)).collect()
}

fn own(app: App, open: RwSignal<bool>) -> AnyView {
    let failure = RwSignal::new(None::<String>);
    let chosen = move |file| {
        spawn_local(async move {
            match read(file).await {
                Ok(lesson) => {
                    go(app, Shared::new(lesson), 0);
                    open.set(false);
                }
                Err(message) => _ = failure.try_set(Some(message)),
            }
        });
    };
    let template = move || {
        if app.peek(|state| state.settings.source.is_replayable()) {
            let json = app.peek(|state| Lesson::template(&state.settings, &state.view));
            ui::download("my-lesson.json", "application/json", json.as_bytes());
        } else {
            let why = "A lesson holds no rows. Start from an example or a function, or put your table on your copy of the site, as the teaching guide explains.";
            failure.set(Some(why.into()));
        }
    };
    view! {
        <h3>"For teachers"</h3>
        <div class="row">
            {ui::file_button("", "Open a lesson file", ".json", Box::new(chosen))}
            {ui::icon_button("", Icon::Download, "Start a lesson from this view", template)}
        </div>
        {live(move || failure.get().map(ui::error).into_any())}
    }
    .into_any()
}

async fn read(file: File) -> Result<Lesson, String> {
    if file.size() > LARGEST_FILE_BYTES {
        return Err(
            "This file is over 1 MB, which is too large for a lesson. Choose a lesson's .json file.".into()
        );
    }
    let json = site::text_of(&file).await;
    Lesson::read(None, &json.ok_or("The file could not be read. Choose it again.")?)
        .map_err(|error| error.to_string())
}
