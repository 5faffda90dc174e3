//! Keeps the root element's theme, presenter and embed marks, which the styles key on, in step with the state.

use crate::{App, plots};
use leptos::prelude::*;
use slopewise::app::{Event, Theme};
use wasm_bindgen::prelude::*;

pub fn follow(app: App) {
    let system_is_dark = RwSignal::new(false);
    if let Some(query) = dark_query() {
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
        plots::restyle();
    };
    // At once as well, so that the first plots are drawn in the right colors.
    untrack(apply);
    Effect::new(apply);
    follow_density();
}

/// A window that moves to another screen keeps its size, but not its pixels.
fn follow_density() {
    if let Ok(Some(query)) =
        window().match_media(&format!("(resolution: {}dppx)", window().device_pixel_ratio()))
    {
        let changed = Closure::once_into_js({
            let query = query.clone();
            move || {
                query.set_onchange(None);
                plots::restyle();
                follow_density();
            }
        });
        query.set_onchange(Some(changed.unchecked_ref()));
    }
}

/// Restores the theme of the last visit, and stores each change. Where storage is blocked, the theme
/// lasts for this visit only.
pub fn remember(app: App) {
    const KEY: &str = "slopewise-theme";
    const NAMES: [(Theme, &str); 2] = [(Theme::Light, "light"), (Theme::Dark, "dark")];
    let Ok(Some(storage)) = window().local_storage() else { return };
    let stored = storage.get_item(KEY).ok().flatten();
    if let Some((theme, _)) = NAMES.into_iter().find(|(_, name)| stored.as_deref() == Some(name)) {
        app.emit(Event::ThemeChosen(theme));
    }
    let theme = app.select(|state| state.theme);
    Effect::new(move || {
        _ = match NAMES.into_iter().find(|(named, _)| *named == theme.get()) {
            Some((_, name)) => storage.set_item(KEY, name),
            None => storage.remove_item(KEY),
        };
    });
}

/// Swaps light and dark. Landing on the system's own choice goes back to following the system.
pub fn swap_theme(app: App) {
    let system_is_dark = dark_query().is_some_and(|query| query.matches());
    app.emit(Event::ThemeChosen(match (app.peek(|state| state.theme), system_is_dark) {
        (Theme::Auto | Theme::Light, false) => Theme::Dark,
        (Theme::Auto | Theme::Dark, true) => Theme::Light,
        (Theme::Dark, false) | (Theme::Light, true) => Theme::Auto,
    }));
}

fn dark_query() -> Option<web_sys::MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok().flatten()
}
