//! A modal dialog. The browser keeps the focus inside it, and closes it on Escape.

use super::{Icon, icon_button, when};
use leptos::{html::Dialog, prelude::*};

/// `class` is "" or "wide". The body exists only while the dialog is open.
pub fn dialog(
    class: &'static str,
    title: &'static str,
    open: RwSignal<bool>,
    body: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    any_dialog(class, title, open, Box::new(body))
}

fn any_dialog(
    class: &'static str,
    title: &'static str,
    open: RwSignal<bool>,
    body: Box<dyn Fn() -> AnyView + Send>,
) -> AnyView {
    let element = NodeRef::<Dialog>::new();
    Effect::new(move || match (element.get(), open.get()) {
        (Some(element), true) if !element.open() => drop(element.show_modal()),
        (Some(element), false) => element.close(),
        _ => {}
    });
    view! {
        <dialog node_ref=element class=class aria-label=title on:close=move |_| _ = open.try_set(false)>
            <div class="dialog-head">
                <h2>{title}</h2>
                {icon_button("quiet icon-only", Icon::Close, "Close", move || open.set(false))}
            </div>
            <div class="dialog-body stack">{when(move || open.get(), body)}</div>
        </dialog>
    }
    .into_any()
}
