//! Applies the formula on show, or the combination on show, to a table from another file.

use super::Tools;
use crate::pool::{self, Order, Report};
use crate::ui::{self, Icon, live, paragraph};
use crate::{App, Derived, data};
use leptos::prelude::*;
use slopewise::app::{Shared, wording::quantity};
use slopewise::reason::{CombineOptions, Model};
use slopewise::table::{Column, Outcome, Question, ReadOptions, Table, Values, wording::counted};
use web_sys::File;

const PREVIEW_ROWS: usize = 8;

#[derive(Clone)]
enum Progress {
    Working,
    /// The file can be read in more than one way.
    Asking(Question, ReadOptions),
    Failed(String),
    /// The new table with its predictions.
    Done(Shared<Table>),
}

#[derive(Clone, Copy)]
struct Predictor {
    app: App,
    file: StoredValue<Option<File>, LocalStorage>,
    table: RwSignal<Option<Shared<Table>>>,
    progress: RwSignal<Option<Progress>>,
}

pub(super) fn predict(tools: Tools, combination: RwSignal<Option<Model>>) -> AnyView {
    let app = tools.app;
    let search = app.select(|state| state.scoring_options());
    let single = app.ask(move || {
        Some(CombineOptions { formulas: vec![tools.formula()?], search: search.get(), ..Default::default() })
    });
    let all_classes = app.select(|state| {
        state.formulas.output.as_deref().filter(|_| state.view.formula.is_none()).and_then(Model::of_classes)
    });
    let model = Derived::new(move |_| match (combination.get(), all_classes.get()) {
        (Some(model), _) => Some((model, "the combination on the plot")),
        (None, Some(model)) => Some((model, "the suggested formulas of all the classes")),
        (None, None) => Some((single.get()?.combinations[0].model.clone(), "the formula above")),
    });
    let (file, table, progress) = (StoredValue::new_local(None), RwSignal::new(None), RwSignal::new(None));
    let predictor = Predictor { app, file, table, progress };
    Effect::new(move |running: Option<Option<pool::Job>>| {
        running.flatten().inspect(pool::Job::stop);
        let table = table.get()?;
        progress.set(Some(Progress::Working));
        Some(predictor.apply(&model.get()?.0, table))
    });
    let chosen = move |chosen| {
        file.set_value(Some(chosen));
        predictor.read(ReadOptions::default());
    };
    let using = move || {
        let source = model.get().map_or("the formula above", |(_, source)| source);
        ui::hint(format!("Uses {source}. The file needs the same input columns, and stays on this device."))
    };
    let button = ui::file_button("small", "Choose a table", "", Box::new(chosen));
    let result = move || single.error().map_or_else(|| predictor.result(), ui::error);
    vec![live(using), ui::row(vec![button]), live(result)].into_any()
}

impl Predictor {
    fn read(self, options: ReadOptions) {
        let Some(file) = self.file.get_value() else { return };
        self.table.set(None);
        self.progress.set(Some(Progress::Working));
        data::read(file.clone().into(), options.clone(), drop, move |outcome| match outcome {
            // Another file was chosen meanwhile, or the fold was closed.
            _ if self.file.try_get_value().flatten().as_ref() != Some(&file) => {}
            Ok(Outcome::Read(reading)) => self.table.set(Some(Shared::new(reading.table))),
            Ok(Outcome::Ask(question)) => {
                self.progress.set(Some(Progress::Asking(question, options.clone())))
            }
            Err(message) => self.progress.set(Some(Progress::Failed(message))),
        });
    }

    fn apply(self, model: &Model, table: Shared<Table>) -> pool::Job {
        let (target, new) = (self.app.peek(|state| state.settings.target.clone()), table.clone());
        pool::start(model, Order { table: Some(&table.0), ..Order::default() }, move |report| {
            let outcome = match report {
                Report::Done(predictions) => {
                    predictions.added_to(&new, &target).map_err(|error| error.to_string())
                }
                Report::Failed(message) => Err(message),
                Report::Progress(_) | Report::Partial(_) => return,
            };
            self.progress
                .try_set(Some(outcome.map(Shared::new).map_or_else(Progress::Failed, Progress::Done)));
        })
    }

    fn result(self) -> AnyView {
        match self.progress.get() {
            None => ().into_any(),
            Some(Progress::Working) => ui::hint("Working…"),
            Some(Progress::Failed(message)) => ui::error(message),
            Some(Progress::Asking(question, options)) => {
                let buttons = question.choices.into_iter().map(|choice| {
                    let mut options = options.clone();
                    options.accept(choice.answer);
                    ui::button("small", choice.label, move || self.read(options.clone()))
                });
                vec![paragraph(question.text), ui::row(buttons.collect())].into_any()
            }
            Some(Progress::Done(table)) => {
                let preview = preview(&table);
                let download = move || data::download(self.app, &table, "predictions.csv");
                vec![preview, ui::icon_button("small", Icon::Download, "Download the predictions", download)]
                    .into_any()
            }
        }
    }
}

/// The table's last two columns are the predictions and the reasons for "unknown".
fn preview(table: &Table) -> AnyView {
    let [.., predicted, unknown] = table.columns() else { return ().into_any() };
    let cell = |column: &Column, row: usize| match &column.values {
        _ if column.is_missing(row) => "–".into(),
        Values::Number(values) => quantity(values[row]),
        Values::Category { labels, codes } => labels[codes[row] as usize].clone(),
    };
    let mut rows = vec![vec!["Row".into(), predicted.name.clone(), "Unknown because".into()]];
    let line = |row: usize| vec![(row + 1).to_string(), cell(predicted, row), cell(unknown, row)];
    rows.extend((0..table.rows().min(PREVIEW_ROWS)).map(line));
    let doubted: usize = unknown.label_counts().into_iter().sum();
    let summary = format!(
        "Predicted {}, with {} marked unknown.",
        counted(table.rows(), "row"),
        counted(doubted, "row")
    );
    vec![paragraph(summary), ui::table("The first predictions", rows)].into_any()
}
