//! What the central plot asks the workers, and the scene that their answers go into.

use super::Show;
use crate::ask::Answer;
use leptos::prelude::*;
use slopewise::app::picture::{Answers, Plane, Scene, Stage};
use slopewise::directions::RowExplanation;
use slopewise::survey::{Assessment, Sheet, Truth, Window};

#[derive(Clone, Copy)]
pub struct Inquiries {
    sheet: Answer<Sheet>,
    second_sheet: Answer<Sheet>,
    assessment: Answer<Assessment>,
    truth: Answer<Truth>,
    pub explanation: Answer<RowExplanation>,
}

impl Inquiries {
    /// `window` is the part of the plane in view, unless that is all of it.
    pub fn new(Show { app, stage, plane, .. }: Show, window: RwSignal<Option<Window>>) -> Self {
        Self {
            sheet: app.ask_in_series(move || {
                let stage = stage.get().filter(|stage| stage.model().is_some())?;
                Some((stage.series(), stage.sheet_options(&*plane.get()?, window.get())?))
            }),
            second_sheet: app.ask_in_series(move || {
                let stage = stage.get().filter(|stage| !stage.overlays.is_empty())?;
                Some((stage.series(), stage.second_sheet_options(&*plane.get()?, window.get())?))
            }),
            assessment: app.ask_in_series(move || {
                let stage = stage.get()?;
                Some((stage.series(), stage.assess_options()?))
            }),
            truth: app.ask(move || stage.get()?.truth_options()),
            explanation: app.ask_crew(move || stage.get()?.explain_options()),
        }
    }

    pub fn answers(self) -> Answers {
        Answers {
            sheet: self.sheet.latest(),
            second_sheet: self.second_sheet.latest(),
            assessment: self.assessment.latest(),
            truth: self.truth.get(),
            explanation: self.explanation.get(),
            failure: self.sheet.error().or(self.assessment.error()),
        }
    }

    pub fn scene(self, stage: &Stage, plane: &Plane) -> Scene {
        stage.scene(plane, &self.answers())
    }
}
