//! The ways to hand work to someone else: a link, a project file or a report.

use super::{address, file};
use crate::findings::formulas::member_on_show;
use crate::ui::{self, Field, Icon, live};
use crate::{App, Derived, plots};
use leptos::{prelude::*, task::spawn_local};
use slopewise::app::project::{self, Contents, link, report, report::Extras};
use slopewise::reason::{BoundaryOptions, StatementOptions};
use slopewise::table::wording::grouped;

/// Mail and chat programs begin to cut links at about this length.
const LONG_LINK: usize = 4000;

pub fn ways(app: App) -> AnyView {
    view! {
        <h3>"Link"</h3>
        {link_part(app)}
        <h3>"Project file"</h3>
        {ui::hint("Holds the table, the settings, the results and the knowledge. Open it as you would a table.")}
        {ui::icon_button("", Icon::Download, "Download project", move || download_project(app))}
        <h3>"Report"</h3>
        {ui::hint("One page with the findings, what you kept, the plots on show, the settings and the seed.")}
        {report_button(app)}
    }
    .into_any()
}

fn link_part(app: App) -> AnyView {
    let is_own = app.peek(|state| !state.settings.source.is_replayable());
    let is_agreed = RwSignal::new(!is_own);
    let consent = is_own.then(|| {
        Field::new("Put my table in the link")
            .hint("Anyone who has the link can then read the whole table, as can the services that you send it through.")
            .checkbox(move || is_agreed.get(), move |agreed| is_agreed.set(agreed))
    });
    // A search that is still running changes the link until it ends.
    let found = app.select(|state| state.formulas.output.clone());
    let link = Derived::new(move |_| {
        found.track();
        is_agreed.get().then(|| app.peek(|state| link::write(state)).map_err(|error| error.to_string()))
    });
    let body = move || match link.get() {
        None => ().into_any(),
        Some(Ok(fragment)) => copyable(format!("{}#{fragment}", address::page())),
        Some(Err(message)) => ui::error(message),
    };
    view! { {ui::hint("Opens this view and replays the run.")} {consent} {live(body)} }.into_any()
}

fn copyable(address: String) -> AnyView {
    let said = RwSignal::new(match address.len() {
        ..LONG_LINK => String::new(),
        length => format!("It has {} characters, and some programs cut links that long.", grouped(length)),
    });
    let text = address.clone();
    let copy = move || ui::copy(&text, said);
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <div class="copyable">
            <input type="text" readonly aria-label="Link" prop:value=address on:focus=select />
            {ui::icon_button("primary", Icon::Link, "Copy link", copy)}
        </div>
        {ui::status(said)}
        {address::warning_if_local()}
    }
    .into_any()
}

fn download_project(app: App) {
    let work = app.peek(|state| state.work.clone());
    spawn_local(async move {
        let project = file::write(&project::head_line(&work, Contents::ALL), work.table.as_deref()).await;
        ui::download_blob(&work.file_name(project::EXTENSION), &project);
    });
}

fn report_button(app: App) -> AnyView {
    // The boundary of a numeric formula is only a level that the user is trying out.
    let subject = app.select(|state| state.subject().filter(|_| !state.has_numeric_target()));
    let in_plane =
        Derived::new(move |_| subject.get().and_then(|_| app.peek(|state| state.subject_in_plane())));
    let rule = app.ask(move || Some(BoundaryOptions { subject: in_plane.get()?.subject, input: None }));
    let statements = app.ask(move || Some(StatementOptions { subject: subject.get()? }));
    let member = member_on_show(app);
    let download = move || {
        let (plots, member) = (plots::slides::snapshots(), member.get_untracked());
        let extras = Extras { plots, member, rule: rule.get(), statements: statements.get() };
        let (name, page) = app.peek(|state| (state.file_name("html"), report::write(state, &extras)));
        ui::download(&name, "text/html", page.as_bytes());
    };
    let button = ui::icon_button("", Icon::Download, "Download report", download);
    ui::enabled(button, move || !rule.is_waiting() && !statements.is_waiting())
}
