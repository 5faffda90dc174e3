//! Where everything goes: the setup, the plot and the findings, from left to right.

use crate::ui::{self, Icon, live, when};
use crate::{App, findings, later, lesson, masthead, setup, stage};
use leptos::prelude::*;
use slopewise::app::{Event, Panel};

pub fn page(app: App) -> AnyView {
    let plot =
        |app| view! { <section class="stage" aria-label="Plot">{stage::stage(app)}</section> }.into_any();
    view! {
        {when(move || app.with(|state| state.embed.is_none()), move || masthead::masthead(app))}
        <main>
            {later::failure()}
            {notice(app)}
            {shown(app, &[Panel::Lesson], lesson::banner)}
            <div class="workbench">
                <div class="setup">
                    {shown(app, &[Panel::Data], setup::data_section)}
                    {shown(app, &[Panel::Settings], setup::source_section)}
                    {shown(app, &[Panel::Question], setup::job_section)}
                    {shown(app, &[Panel::Question], setup::columns_section)}
                    {shown(app, &[Panel::Settings], setup::settings_section)}
                </div>
                {ui::next_turn(move || shown(app, &[Panel::Plot], plot))}
                {ui::next_turn(move || shown(app, &[Panel::Run, Panel::Findings, Panel::Tools], findings::panel))}
            </div>
        </main>
    }
    .into_any()
}

/// Builds `part` unless an embed leaves out all of `panels`.
pub fn shown(app: App, panels: &'static [Panel], part: fn(App) -> AnyView) -> AnyView {
    when(move || app.with(|state| panels.iter().any(|&panel| state.shows(panel))), move || part(app))
}

fn notice(app: App) -> AnyView {
    let notice = app.select(|state| state.notice.clone());
    live(move || {
        let Some(text) = notice.get() else { return ().into_any() };
        view! {
            <div class="notice" role="alert">
                <p>{text}</p>
                {ui::icon_button("quiet icon-only", Icon::Close, "Dismiss", move || app.emit(Event::Noticed(None)))}
            </div>
        }
        .into_any()
    })
}
