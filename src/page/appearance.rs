//! Keeps the root element's theme, presenter and embed marks, which the styles key on, in step with the state.

use crate::App;
use leptos::prelude::*;
use slopewise::app::Theme;
use wasm_bindgen::prelude::*;

pub fn follow(app: App) {
    let system_is_dark = RwSignal::new(false);
    if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
        system_is_dark.set(query.matches());
        let changed = Closure::<dyn Fn()>::new({
            let query = query.clone();
            move || system_is_dark.set(query.matches())
        });
        query.set_onchange(Some(changed.into_js_value().unchecked_ref()));
    }
    let marks = app.select(move |state| {
        let dark = state.theme == Theme::Dark || (state.theme == Theme::Auto && system_is_dark.get());
        [("dark", dark), ("presenting", state.presenting), ("embedded", state.embed.is_some())]
    });
    let apply = move || {
        let classes = document().document_element().expect("the page has a root").class_list();
        for (class, on) in marks.get().into_iter().chain([("started", true)]) {
            _ = classes.toggle_with_force(class, on);
        }
        app.appearance.notify();
    };
    // At once as well, so that the first plots are drawn in the right colors.
    untrack(apply);
    Effect::new(apply);
}
