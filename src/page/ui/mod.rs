//! The small parts that every panel is built from. Their styles are in `www/styles/controls.css`.

mod dialog;
mod download;
mod field;
mod file;
mod icon;

use crate::Derived;
pub use dialog::dialog;
pub use download::{copy, download, download_blob};
pub use field::{Choice, Field, choices, named};
pub use file::file_button;
pub use icon::Icon;
use leptos::prelude::*;

/// `class` is "", or any of "primary", "quiet" and "small".
pub fn button(class: &'static str, label: impl Into<String>, press: impl Fn() + 'static) -> AnyView {
    any_button(class, None, label.into(), Box::new(press))
}

/// A button with an icon before its label. With the class "icon-only", the label is a tooltip; with
/// "shrinks", that is so on narrow screens.
pub fn icon_button(class: &'static str, icon: Icon, label: &str, press: impl Fn() + 'static) -> AnyView {
    any_button(class, Some(icon), label.into(), Box::new(press))
}

fn any_button(class: &'static str, icon: Option<Icon>, label: String, press: Box<dyn Fn()>) -> AnyView {
    let title = (class.contains("icon-only") || class.contains("shrinks")).then(|| label.clone());
    view! {
        <button type="button" class=class title=title on:click=move |_| press()>
            {icon.map(Icon::view)}
            <span>{label}</span>
        </button>
    }
    .into_any()
}

/// A part that is folded away until asked for. Its body exists, and computes, only while it is open.
pub fn fold(title: impl Into<String>, open: bool, body: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    any_fold(title.into(), RwSignal::new(open), Box::new(body))
}

fn any_fold(title: String, open: RwSignal<bool>, body: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let toggled = move |event| open.set(event_target::<web_sys::HtmlDetailsElement>(&event).open());
    view! {
        <details class="fold" prop:open=open.get_untracked() on:toggle=toggled>
            <summary>{title}</summary>
            <div class="stack">{when(move || open.get(), body)}</div>
        </details>
    }
    .into_any()
}

/// Builds `body` when `condition` becomes true, and removes it when that becomes false.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    body: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    any_when(Box::new(condition), Box::new(body))
}

fn any_when(
    condition: Box<dyn Fn() -> bool + Send + Sync>,
    body: Box<dyn Fn() -> AnyView + Send>,
) -> AnyView {
    let condition = Derived::new(move |_| condition());
    live(move || if condition.get() { untrack(&body) } else { ().into_any() })
}

/// A view that is built once the page has had a chance to respond.
pub fn next_turn(body: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let is_due = RwSignal::new(false);
    leptos::task::spawn_local(async move {
        slopewise::worker::give_way().await;
        is_due.set(true);
    });
    when(move || is_due.get(), body)
}

/// A view that is built again when something that it read changes. It is smaller than a bare closure,
/// whose machinery is compiled anew for each use.
pub fn live(body: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    any_live(Box::new(body))
}

fn any_live(body: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    (move || body()).into_any()
}

pub fn paragraph(text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <p>{text}</p> }.into_any()
}

/// Parts side by side, wrapping where they must.
pub fn row(parts: Vec<AnyView>) -> AnyView {
    view! { <div class="row">{parts}</div> }.into_any()
}

/// Small print that is read aloud when it changes.
pub fn status(said: RwSignal<String>) -> AnyView {
    view! { <p class="hint" role="status">{move || said.get()}</p> }.into_any()
}

/// A line of small print.
pub fn hint(text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <p class="hint">{text}</p> }.into_any()
}

/// Says what went wrong, aloud.
pub fn error(message: impl Into<String>) -> AnyView {
    let message: String = message.into();
    view! { <p class="error" role="alert">{message}</p> }.into_any()
}

/// Disables a button while `condition` is false.
pub fn enabled(button: AnyView, condition: impl Fn() -> bool + Send + 'static) -> AnyView {
    marked(button, "disabled", Box::new(move || (!condition()).then_some("")))
}

/// Makes a button a switch that is on while `condition` is true.
pub fn pressed(button: AnyView, condition: impl Fn() -> bool + Send + 'static) -> AnyView {
    marked(button, "aria-pressed", Box::new(move || Some(if condition() { "true" } else { "false" })))
}

fn marked(
    element: AnyView,
    name: &'static str,
    value: Box<dyn Fn() -> Option<&'static str> + Send>,
) -> AnyView {
    // Rebuilt in place, the element would keep following the old `value`. A live view is replaced instead.
    let element = std::cell::Cell::new(Some(element.attr(name, value).into_any()));
    live(move || element.take().into_any())
}

/// A list of small print.
pub fn notes(notes: impl IntoIterator<Item = String>) -> AnyView {
    let items: Vec<_> = notes.into_iter().map(|note| view! { <li>{note}</li> }.into_any()).collect();
    (!items.is_empty()).then(|| view! { <ul class="notes hint">{items}</ul> }).into_any()
}

/// A table whose first row and first column are headings.
pub fn table(caption: &str, rows: Vec<Vec<String>>) -> AnyView {
    let line = |(row, cells): (usize, Vec<String>)| {
        let cell = |(column, text): (usize, String)| match (row, column) {
            _ if text.is_empty() => view! { <td></td> }.into_any(),
            (0, _) => view! { <th scope="col">{text}</th> }.into_any(),
            (_, 0) => view! { <th scope="row">{text}</th> }.into_any(),
            _ => view! { <td>{text}</td> }.into_any(),
        };
        view! { <tr>{cells.into_iter().enumerate().map(cell).collect::<Vec<_>>()}</tr> }.into_any()
    };
    view! {
        <div class="scrolls" tabindex="0" role="group" aria-label=caption.to_owned()>
            <table>
                <caption>{caption.to_owned()}</caption>
                <tbody>{rows.into_iter().enumerate().map(line).collect::<Vec<_>>()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
