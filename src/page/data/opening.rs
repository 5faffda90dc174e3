//! The controls through which a file arrives: choosing, dropping and pasting it, and the questions about it.

use super::intake::Intake;
use crate::saving::blob_of;
use crate::ui::{self, live, when};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Element, FileList};

const PASTED: &str = "Pasted table";

pub fn file_button(intake: Intake) -> AnyView {
    ui::file_button("small", "Open file", "", Box::new(move |file| intake.open(file.name(), file.into())))
        .attr("title", "CSV, TSV, text, xlsx, ods or a project. You can also drop it on the page.")
        .into_any()
}

fn open_first(intake: Intake, files: Option<FileList>) {
    if let Some(file) = files.and_then(|files| files.get(0)) {
        intake.open(file.name(), file.into());
    }
}

/// Takes what is dropped or pasted anywhere on the page.
pub fn listen(intake: Intake) -> AnyView {
    let is_dragging = RwSignal::new(false);
    let files_of =
        |event: &DragEvent| event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0));
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            if files_of(&event).is_some() {
                event.prevent_default();
                is_dragging.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |event| {
            is_dragging.set(is_dragging.get() && event.related_target().is_some())
        }),
        window_event_listener(ev::drop, move |event| {
            is_dragging.set(false);
            if let Some(data) = files_of(&event) {
                event.prevent_default();
                open_first(intake, data.files());
            }
        }),
        window_event_listener_untyped("paste", move |event| {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            if target.and_then(|target| target.closest("input[type=text], textarea, dialog").ok()?).is_none()
            {
                take_paste(intake, event.unchecked_ref());
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    when(
        move || is_dragging.get(),
        || view! { <p class="drop-here">"Drop a table or a project"</p> }.into_any(),
    )
}

fn take_paste(intake: Intake, event: &ClipboardEvent) {
    let Some(data): Option<DataTransfer> = event.clipboard_data() else { return };
    event.prevent_default();
    // A spreadsheet also puts a picture of the cells on the clipboard, so text comes first.
    match data.get_data("text/plain").ok().filter(|text| !text.trim().is_empty()) {
        Some(text) => intake.open(PASTED.into(), blob_of(&text)),
        None => open_first(intake, data.files()),
    }
}

pub fn paste_box(intake: Intake, is_open: RwSignal<bool>) -> AnyView {
    let area = NodeRef::<leptos::html::Textarea>::new();
    area.on_load(|area| request_animation_frame(move || _ = area.focus()));
    let pasted = move |event: web_sys::Event| {
        if area.get_untracked().is_some_and(|area| area.value().is_empty()) {
            take_paste(intake, event.unchecked_ref());
            is_open.set(false);
        }
    };
    let typed = move || {
        intake
            .open(PASTED.into(), blob_of(&area.get_untracked().map(|area| area.value()).unwrap_or_default()));
        is_open.set(false);
    };
    view! {
        {ui::hint("Copy cells from a spreadsheet or a web page, with their header, and paste them here. Pasting anywhere on the page works too.")}
        <textarea node_ref=area class="paste-box" rows="8" aria-label="Table" spellcheck="false" on:paste=move |event| pasted(event.into())></textarea>
        {ui::button("primary", "Read the table", typed)}
    }
    .into_any()
}

pub fn progress(intake: Intake) -> AnyView {
    let stage = move || intake.progress.get().map(|progress| progress.stage + "…");
    let fraction = move || intake.progress.get().map_or(0.0, |progress| progress.fraction);
    when(
        move || intake.progress.read().is_some(),
        move || {
            view! {
                <div class="offer">
                    <p role="status">{stage}</p>
                    <progress aria-label="Reading" prop:value=fraction></progress>
                    {ui::button("small", "Cancel", move || intake.cancel())}
                </div>
            }
            .into_any()
        },
    )
}

pub fn question(intake: Intake) -> AnyView {
    let is_open = RwSignal::new(false);
    Effect::new(move || is_open.set(intake.question.read().is_some()));
    let body = move || {
        let Some(question) = intake.question.get() else { return ().into_any() };
        let choices = question
            .choices
            .into_iter()
            .map(|choice| ui::button("", choice.label, move || intake.answer(choice.answer.clone())));
        view! { <p>{question.text}</p> <div class="choices">{choices.collect::<Vec<_>>()}</div> }.into_any()
    };
    ui::dialog("", "Which is meant?", is_open, move || live(body))
}
