//! Where everything goes: the setup, the plot and the findings, from left to right.

use crate::ui::{self, Icon, live, when};
use crate::{App, data, embed, knowledge, reasoning, saving, stage};
use leptos::prelude::*;
use slopewise::app::{Event, Panel};

pub fn page(app: App) -> AnyView {
    let notice = app.select(|state| state.notice.clone());
    let dismiss = move || app.emit(Event::Noticed(None));
    view! {
        <header class="masthead"><h1>"Slopewise"</h1><div class="tools">{saving::buttons(app)}{embed::button(app)}</div></header>
        <main>
            {live(move || notice.get().map(|text| view! {
                <div class="notice" role="alert">
                    <p>{text}</p>
                    {ui::icon_button("quiet icon-only", Icon::Close, "Dismiss", dismiss)}
                </div>
            }).into_any())}
            <div class="workbench">
                <div class="setup"><section class="essentials">{data::buttons(app)}{data::source_form(app)}</section></div>
                {when(move || app.with(|state| state.shows(Panel::Plot)), move || view! { <section class="stage" aria-label="Plot">{stage::stage(app)}</section> }.into_any())}
                <section class="results"><div class="panel stack">{stage::pareto_chart(app)}{knowledge::next_steps(app)}{reasoning::panel(app)}{knowledge::panel(app)}</div></section>
            </div>
        </main>
        {embed::footer(app)}
    }
    .into_any()
}
