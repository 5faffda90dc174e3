//! Painting rows on the plot. A stroke becomes one edit of the table when the brush is lifted.

use super::Show;
use crate::plots::Touch;
use crate::ui::{self, Field, choices, live, when};
use crate::{App, Derived};
use leptos::prelude::*;
use slopewise::app::picture::{Brush, CLASS_NAMES, Stage, ViewKind, blank_painting, dab};
use slopewise::app::{Event, Shared, Source, View, Work};
use slopewise::table::Table;

const ERASE: &str = "Erase";
const SELECT: &str = "Select";

#[derive(Clone, Copy)]
pub struct Easel {
    /// One of [`CLASS_NAMES`], [`ERASE`] or [`SELECT`].
    tool: RwSignal<String>,
    /// The table with the stroke so far.
    draft: RwSignal<Option<Shared<Table>>>,
}

impl Easel {
    pub fn new() -> Self {
        Self { tool: RwSignal::new(CLASS_NAMES[0].into()), draft: RwSignal::new(None) }
    }

    /// What to show in place of `work` during a stroke.
    pub fn work(self, work: &Work) -> Option<Work> {
        let draft = self.draft.get()?;
        // The workers have the table from before the stroke, so nothing may be asked of them.
        let view = View { row: None, formula: None, ..work.view.clone() };
        Some(Work::new(work.settings.clone(), view, Some(draft)))
    }

    pub fn is_ready(self, stage: &Stage) -> bool {
        has_canvas(stage) && *self.tool.read() != SELECT
    }

    pub fn paint(self, app: App, touch: Touch) {
        let draft = self.draft.get_untracked();
        match touch {
            Touch::Dab(point) => {
                let class = CLASS_NAMES.iter().position(|name| *self.tool.read_untracked() == *name);
                let table = draft.or_else(|| app.peek(|state| state.table.clone()));
                self.draft.set(
                    table.map(|table| {
                        Shared::new(dab(&table, point, class.map_or(Brush::Eraser, Brush::Class)))
                    }),
                );
            }
            Touch::Lift => {
                self.draft.set(None);
                draft.into_iter().for_each(|table| app.emit(Event::TableEdited(Source::Painted, table)));
            }
        }
    }
}

fn has_canvas(stage: &Stage) -> bool {
    stage.is_painted && stage.axes == [0, 1] && stage.view.kind == ViewKind::Map
}

pub fn palette(show: Show) -> AnyView {
    when(
        move || show.is(has_canvas),
        move || {
            let is_curve = Derived::new(move |_| show.is(|stage| stage.table.column("class").is_err()));
            live(move || tools(show, is_curve.get()))
        },
    )
}

fn tools(Show { app, easel, .. }: Show, is_curve: bool) -> AnyView {
    let mut tools = match is_curve {
        true => choices(&[(CLASS_NAMES[0], "Points")]),
        false => CLASS_NAMES.map(|name| (name.into(), format!("Class {name}"))).into(),
    };
    tools.extend(choices(&[(ERASE, ERASE), (SELECT, SELECT)]));
    let start_over = move |is_curve| {
        easel.tool.set(CLASS_NAMES[0].into());
        app.emit(Event::Opened(blank_painting(is_curve).into()));
    };
    view! {
        <div class="stage-bar">
            {Field::new("Brush").class("unlabeled").segments(tools, move || easel.tool.get(), move |tool| easel.tool.set(tool))}
            {ui::button("small", "Clear", move || start_over(is_curve))}
            {ui::button("small", if is_curve { "Paint classes" } else { "Paint a curve" }, move || start_over(!is_curve))}
        </div>
    }
    .into_any()
}
