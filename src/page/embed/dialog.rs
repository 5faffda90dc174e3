//! The Embed dialog: the author's choices, the snippet that they make, and a live preview of it.

use super::site;
use crate::saving::address;
use crate::ui::{self, Field, Icon, choices, when};
use crate::{App, data};
use leptos::{html::Div, prelude::*};
use slopewise::app::figure::{Figure, JOBS, PANELS, THEMES, name_of, named};
use slopewise::app::{Panel, Work};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#www/embed/preview.js")]
extern "C" {
    #[wasm_bindgen(js_name = showPreview)]
    fn show_preview(place: &web_sys::Element, attributes: Vec<String>, table: Option<web_sys::Blob>);
}

/// Suits the plot with the findings beside it. A plain frame can't fit itself to its content.
const FRAME_HEIGHT: u32 = 640;

pub fn body(app: App) -> AnyView {
    let work = app.peek(|state| state.work.clone());
    let lesson = app.peek(|state| state.lesson.as_ref().and_then(|place| place.lesson.id.clone()));
    let view = Figure::view_of(&work);
    let first = Figure {
        view: view.clone().filter(|_| lesson.is_none()),
        lesson: lesson.clone(),
        ..Figure::default()
    };
    let figure = RwSignal::new(first);
    let is_own = !work.settings.source.is_replayable();
    let src = RwSignal::new(is_own.then(|| work.file_name("csv")));
    let is_frame = RwSignal::new(false);

    let content = lesson.map(|id| {
        Field::new("Content").segments(
            choices(&[("lesson", "The whole lesson"), ("view", "This view")]),
            move || if figure.read().lesson.is_some() { "lesson" } else { "view" }.into(),
            move |choice| {
                let whole = choice == "lesson";
                figure.update(|figure| {
                    (figure.job, figure.target) = (None, None);
                    (figure.lesson, figure.view) =
                        (whole.then(|| id.clone()), view.clone().filter(|_| !whole));
                });
            },
        )
    });
    let form = (!is_own).then(|| {
        Field::new("Form")
            .hint("The element fits its own height. Use the frame where scripts aren't allowed.")
            .segments(
                choices(&[("element", "Element"), ("frame", "Plain frame")]),
                move || if is_frame.get() { "frame" } else { "element" }.into(),
                move |choice| is_frame.set(choice == "frame"),
            )
    });
    let snippet = move || match is_frame.get() {
        true => figure.read().frame_snippet(&site(), FRAME_HEIGHT),
        false => figure.read().element_snippet(&site(), src.read().as_deref()),
    };
    let said = RwSignal::new(String::new());
    let asked = work.clone();
    view! {
        <div class="embed-dialog">
            <div class="stack">
                {content}
                {is_own.then(|| own_table(app, src))}
                {when(move || figure.read().lesson.is_none(), move || question(&asked, figure))}
                {looks(figure)}
                {form}
                <textarea readonly rows="5" aria-label="Snippet" prop:value=snippet></textarea>
                {ui::icon_button("primary", Icon::Code, "Copy snippet", move || ui::copy(&untrack(snippet), said))}
                {ui::status(said)}
                {address::warning_if_local()}
            </div>
            {preview(&work, figure)}
        </div>
    }
    .into_any()
}

fn own_table(app: App, src: RwSignal<Option<String>>) -> AnyView {
    let field = Field::new("Address of your table")
        .hint("The snippet holds no rows. Put the table on your site, and your page passes it to the figure.")
        .text(move || src.get().unwrap_or_default(), move |text| src.set(Some(text)));
    let download = ui::icon_button("small", Icon::Download, "Download the table", move || {
        app.peek(|state| state.table.clone()).inspect(|table| data::download(app, table, "csv"));
    });
    view! { {field} {download} }.into_any()
}

fn question(work: &Work, figure: RwSignal<Figure>) -> AnyView {
    let (job, target) = (work.settings.job, work.settings.target.clone());
    let columns = work.table.iter().flat_map(|table| table.columns());
    let job = Field::new("Job").segments(
        choices(&[("directions", "Directions"), ("formulas", "Formulas")]),
        move || name_of(&JOBS, figure.read().job.unwrap_or(job)).into(),
        move |name| figure.write().job = named("job", &JOBS, &name).ok(),
    );
    let target = Field::new("Target").select(
        ui::named(columns.map(|column| &column.name)),
        move || figure.read().target.clone().unwrap_or(target.clone()),
        move |name| figure.write().target = Some(name),
    );
    view! { {job} {target} }.into_any()
}

fn looks(figure: RwSignal<Figure>) -> AnyView {
    let theme = Field::new("Theme").segments(
        choices(&[("auto", "Visitor's"), ("light", "Light"), ("dark", "Dark")]),
        move || name_of(&THEMES, figure.read().theme).into(),
        move |name| figure.write().theme = named("theme", &THEMES, &name).unwrap_or_default(),
    );
    let panels = Field::new("Show").chips(
        PANELS.iter().map(|&(name, panel)| (name.into(), label(panel).into())).collect(),
        move || figure.read().panels.iter().map(|&panel| name_of(&PANELS, panel).into()).collect(),
        move |names: Vec<String>| {
            let chosen = PANELS.iter().filter(|(name, _)| names.iter().any(|each| each == name));
            figure.write().panels = chosen.map(|&(_, panel)| panel).collect();
        },
    );
    view! { {theme} {panels} }.into_any()
}

fn label(panel: Panel) -> &'static str {
    match panel {
        Panel::Plot => "Plot",
        Panel::Findings => "Findings",
        Panel::Lesson => "Lesson text",
        Panel::Run => "Run buttons",
        Panel::Details => "Plot controls",
        Panel::Question => "Job and target",
        Panel::Settings => "Settings",
        Panel::Data => "Choice of data",
        Panel::Tools => "Reasoning and knowledge",
    }
}

fn preview(work: &Work, figure: RwSignal<Figure>) -> AnyView {
    /// A preview of more rows would hold up the page while they are written out.
    const MOST_CELLS: usize = 100_000;
    let own = work.table.as_ref().filter(|_| !work.settings.source.is_replayable());
    let table = own.map(|table| {
        let rows: Vec<_> = (0..table.rows().min(MOST_CELLS / table.columns().len())).collect();
        crate::saving::blob_of(&table.take(&rows).to_csv())
    });
    silence_page();
    let place = NodeRef::<Div>::new();
    Effect::new(move || {
        let figure = figure.read();
        let attributes =
            figure.attributes().into_iter().chain(figure.view.clone().map(|view| ("view", view)));
        if let Some(place) = place.get() {
            show_preview(
                &place,
                attributes.flat_map(|(name, value)| [name.into(), value]).collect(),
                table.clone(),
            );
        }
    });
    view! { <div class="embed-preview" node_ref=place></div> }.into_any()
}

/// The preview repeats the page's landmarks, so until it goes the page's own are expressly out of reach.
fn silence_page() {
    let set_inert = |is_inert| {
        if let Ok(Some(main)) = document().query_selector("main") {
            _ = main.toggle_attribute_with_force("inert", is_inert);
        }
    };
    set_inert(true);
    on_cleanup(move || set_inert(false));
}
