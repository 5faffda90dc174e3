//! Decides what the central plot is about, from the work and the user's choices.
//!
//! Invariant: a [`Stage`] holds all that its scenes depend on and no more, so the plot is redrawn
//! exactly when two stages differ or a worker answers.

use super::choice::{Credit, weigh_formulas};
use super::plane::has_few_levels;
use super::{Body, Chart, Held, Key, Layer, Overlay, Plane, Scale, Scene, View, ViewKind, painting};
use crate::app::{self, Job, Shared, Source, Work};
use crate::directions::{DirectionOptions, Directions, RowExplanation};
use crate::formula::parse;
use crate::reason;
use crate::sample::Sampling;
use crate::survey::{Assessment, Model, Sheet, Truth, Window};
use crate::table::wording::counted;
use crate::table::{Column, Table, Values};

/// With no more inputs than this off the axes, a formula's plot has a slider for each, used or not, so
/// that sliders don't come and go during a search.
const STEADY_SLIDERS: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Stage {
    pub table: Shared<Table>,
    /// Columns are given by their index.
    pub target: usize,
    pub inputs: Vec<usize>,
    pub dates: Vec<String>,
    /// Across is an input. Up is another, or the target.
    pub axes: [usize; 2],
    pub kinds: Vec<ViewKind>,
    /// With a kind that is one of `kinds`.
    pub view: View,
    pub row: Option<usize>,
    pub is_painted: bool,
    /// How the target was made, if it is the value of a typed function.
    pub sampling: Option<Sampling>,
    pub topic: Topic,
    pub overlays: Shared<Vec<Overlay>>,
    /// The columns that the formulas in the picture draw on.
    pub drawn_on: Vec<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Topic {
    Signs(Signs),
    Fits(Fits),
}

#[derive(Clone, PartialEq)]
pub struct Signs {
    pub options: DirectionOptions,
    pub found: Option<Shared<Directions>>,
    pub by: String,
    pub model: app::Model,
    pub leaf: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Fits {
    /// The one formula on show, even if the map is of several.
    pub formula: Option<String>,
    pub model: Option<Model>,
    /// The target's code for each of the model's classes. `None` stands for all the other classes.
    pub classes: Vec<Option<usize>>,
    pub holdout: f64,
}

/// What the workers have to add to a stage.
#[derive(Default)]
pub struct Answers {
    pub sheet: Option<Shared<Sheet>>,
    pub assessment: Option<Shared<Assessment>>,
    pub truth: Option<Shared<Truth>>,
    pub explanation: Option<Shared<RowExplanation>>,
    /// The sheet of an [`Overlay::Boundary`].
    pub second_sheet: Option<Shared<Sheet>>,
    /// Why there is no sheet.
    pub failure: Option<String>,
}

/// A chart while it is put together.
#[derive(Default)]
pub(super) struct Sketch {
    pub layers: Vec<Layer>,
    pub legend: Vec<Key>,
    pub lens: Option<Window>,
}

impl Stage {
    /// `None` unless there is a table with a target and an input.
    pub fn of(work: &Work, overlays: Shared<Vec<Overlay>>) -> Option<Self> {
        let mut stage = match work.settings.job {
            Job::Directions => Self::of_signs(work)?,
            Job::Formulas => {
                let fits =
                    Fits::of(work, work.table.as_ref()?.column(&work.settings.target).ok()?, &overlays);
                Self::about(work, Topic::Fits(fits), &|credit| weigh_formulas(work, credit))?
            }
        };
        stage.overlays = overlays;
        stage.drawn_on = stage.columns_of_formulas();
        Some(stage)
    }

    /// What [`Stage::of`] gives for directions without overlays or a function's sheet. It reaches far less code.
    pub fn of_signs(work: &Work) -> Option<Self> {
        let signs = Signs {
            options: work.settings.direction_options(),
            found: work.directions.output.clone(),
            by: work.by().unwrap_or_default(),
            model: work.view.model,
            leaf: work.view.leaf,
        };
        Self::about(work, Topic::Signs(signs.clone()), &|credit| signs.weigh_inputs(credit))
    }

    fn about(work: &Work, topic: Topic, weigh: &dyn Fn(Credit)) -> Option<Self> {
        let (table, settings) = (work.table.clone()?, &work.settings);
        let target = table.index_of(&settings.target).ok()?;
        let is_painted = settings.source == Source::Painted;
        let mut inputs = work.input_indices.clone();
        if is_painted && (inputs.is_empty() || table.rows() < painting::FEW_ROWS) {
            inputs = (0..table.columns().len()).filter(|&index| index != target).collect();
        }
        let is_numeric = table.columns()[target].numbers().is_some();
        let sampling = match &settings.source {
            Source::Function(sampling) if is_numeric && sampling.target == settings.target => {
                Some(Sampling::clone(sampling))
            }
            _ => None,
        };
        let (view, row) = (work.view.stage.clone(), work.view.row.filter(|&row| row < table.rows()));
        let axes = [*inputs.first()?, target];
        let mut stage = Self {
            table,
            target,
            inputs,
            dates: settings.dates.clone(),
            axes,
            kinds: vec![],
            view,
            row,
            is_painted,
            sampling,
            topic,
            overlays: Shared::default(),
            drawn_on: Vec::new(),
        };
        stage.kinds = stage.offered_kinds();
        if !stage.kinds.contains(&stage.view.kind) {
            stage.view.kind = ViewKind::Map;
        }
        stage.axes = stage.choose_axes(weigh);
        Some(stage)
    }

    fn offered_kinds(&self) -> Vec<ViewKind> {
        use ViewKind::*;
        let (is_signs, is_known) = (matches!(self.topic, Topic::Signs(_)), self.sampling.is_some());
        let offers = [
            (Map, true),
            (Fit, !is_signs && self.is_numeric()),
            (Heat, if is_signs { is_known } else { !self.is_numeric() } && self.inputs.len() > 1),
            (Surface, (!is_signs || is_known) && self.inputs.len() > 1),
            (Tree, true),
            (Compare, is_signs),
            (Learning, is_signs && is_known),
        ];
        offers.into_iter().filter_map(|(kind, offered)| offered.then_some(kind)).collect()
    }

    /// Whether the target may be the upward axis.
    pub fn allows_curve(&self) -> bool {
        !matches!(self.view.kind, ViewKind::Heat | ViewKind::Surface)
    }

    /// Whether there is a truth or a class to be wrong about.
    pub fn can_mark_errors(&self) -> bool {
        let has_classes = self.signs().is_none() && !self.is_numeric() && self.view.kind == ViewKind::Map;
        has_classes || self.truth_options().is_some()
    }

    pub fn has_axes(&self) -> bool {
        matches!(self.view.kind, ViewKind::Map | ViewKind::Heat | ViewKind::Surface | ViewKind::Compare)
    }

    pub fn column(&self, index: usize) -> &Column {
        &self.table.columns()[index]
    }

    pub fn name(&self, index: usize) -> &str {
        &self.column(index).name
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.column(self.target).numbers().is_some()
    }

    pub(super) fn is_curve(&self) -> bool {
        self.axes[1] == self.target && self.is_numeric()
    }

    pub fn plane(&self) -> Plane {
        let is_canvas = self.is_painted && self.axes.iter().all(|&axis| axis < 2);
        // On a curve, a row that is moved aside would seem to miss the line.
        let may_spread = !is_canvas && !self.is_curve();
        let scales = self.axes.map(|axis| match self.scale(axis) {
            Scale::Number if may_spread && self.column(axis).numbers().is_some_and(has_few_levels) => {
                Scale::Count
            }
            scale => scale,
        });
        Plane::new(self.axes.map(|axis| self.column(axis)), scales, is_canvas.then_some(painting::SPAN))
    }

    /// How a numeric column's values are written.
    pub(super) fn scale(&self, index: usize) -> Scale {
        if self.dates.contains(&self.column(index).name) { Scale::Date } else { Scale::Number }
    }

    fn columns_of_formulas(&self) -> Vec<usize> {
        let models = [self.model(), Overlay::boundary(&self.overlays)];
        let formulas: Vec<_> =
            models.iter().flatten().flat_map(Model::formulas).filter_map(|text| parse(text).ok()).collect();
        let is_used = |&index: &usize| formulas.iter().any(|formula| formula.uses(self.name(index)));
        (0..self.table.columns().len()).filter(is_used).collect()
    }

    /// The columns off the axes that the picture depends on.
    pub fn held(&self) -> Vec<Held> {
        let is_shown = |index: &usize| match &self.topic {
            _ if self.axes.contains(index) || !self.has_axes() || self.view.kind == ViewKind::Compare => {
                false
            }
            _ if self.drawn_on.contains(index) => true,
            Topic::Fits(_) => self.inputs.contains(index) && self.inputs.len() <= STEADY_SLIDERS + 2,
            Topic::Signs(signs) => {
                self.view.kind == ViewKind::Map && self.view.regions && signs.tests(self.name(*index))
            }
        };
        let hold = |index| {
            Held::new(
                self.column(index),
                self.scale(index),
                self.view.held.get(self.name(index)).copied(),
                self.row,
            )
        };
        (0..self.table.columns().len()).filter(is_shown).map(hold).collect()
    }

    /// The main picture of every kind but those made of several, `Compare` and `Learning`.
    pub fn scene(&self, plane: &Plane, answers: &Answers) -> Scene {
        match (self.view.kind, &self.topic) {
            (ViewKind::Tree, _) => self.tree_scene(),
            (ViewKind::Heat, _) => self.heat_scene(plane, answers),
            (ViewKind::Surface, _) => self.surface_scene(plane, answers),
            (ViewKind::Fit, Topic::Fits(fits)) => self.fit_scene(fits, answers, false),
            (_, Topic::Fits(fits)) => self.formula_map(fits, plane, answers),
            (_, Topic::Signs(signs)) => self.sign_map(signs, plane, answers),
        }
    }

    /// What [`Stage::scene`] gives for a map of signs without answers. It reaches far less code.
    pub fn plain_sign_map(&self, plane: &Plane) -> Option<Scene> {
        let signs = self.signs().filter(|_| self.view.kind == ViewKind::Map)?;
        Some(self.sign_map(signs, plane, &Answers::default()))
    }

    /// Adds to a sketch what every picture on the plane has. `summary` says what it shows.
    pub(super) fn finish(
        &self,
        title: String,
        summary: &str,
        mut sketch: Sketch,
        plane: &Plane,
        answers: &Answers,
    ) -> Scene {
        let mut note = self.note(answers);
        if self.is_painted && plane.points.is_empty() {
            note += "Drag on the plot to paint rows.";
        }
        if plane.axes.iter().any(|axis| axis.scale == Scale::Count) && self.allows_curve() {
            note += " Tied rows are spread apart.";
        }
        if plane.unplaced > 0 {
            note += &format!(" Not shown: {} with a missing value.", counted(plane.unplaced, "row"));
        }
        note += &self.add_overlays(&mut sketch, plane, answers);
        sketch.layers.extend(self.row.map(|row| Layer::Halo(plane.points[row])));
        let description = format!(
            "{} with {}. {summary}",
            counted(self.table.rows() - plane.unplaced, "row"),
            plane.extent()
        );
        let body = Body::Chart(Chart { axes: plane.axes.clone(), layers: sketch.layers, lens: sketch.lens });
        Scene { title, note, description, legend: sketch.legend, body, takes_paint: false }
    }

    /// Says where the other inputs are held.
    pub(super) fn note(&self, answers: &Answers) -> String {
        let mut held = self.held();
        let has_sliders = !held.is_empty();
        held.retain(|held| {
            self.signs().is_some() || self.drawn_on.iter().any(|&index| self.name(index) == held.axis.name)
        });
        let held: Vec<_> =
            held.iter().map(|held| format!("{} = {}", held.axis.name, held.reading())).collect();
        let shown = match self.topic {
            _ if !self.allows_curve() => "Shown",
            Topic::Signs(_) => "Regions are shown",
            Topic::Fits(_) => "The formula is shown",
        };
        match &answers.failure {
            Some(failure) => failure.clone(),
            None if !has_sliders => String::new(),
            None if held.is_empty() => "The other inputs make no difference here.".into(),
            None => format!("{shown} at {}.", held.join(", ")),
        }
    }
}

impl Fits {
    fn of(work: &Work, target: &Column, overlays: &[Overlay]) -> Self {
        let findings = work.formulas.output.as_deref();
        let shows_all_classes = work.view.class.is_none() && work.view.formula.is_none();
        let combined = Overlay::combination(overlays)
            .or_else(|| reason::Model::of_classes(findings.filter(|_| shows_all_classes)?));
        let code = |class: &str| match &target.values {
            Values::Category { labels, .. } => labels.iter().position(|label| label == class),
            Values::Number(_) => None,
        };
        let classes = match &combined {
            Some(model) => model.classes.iter().map(|class| code(class)).collect(),
            None => {
                let negative = findings
                    .filter(|findings| findings.by_class.is_none())
                    .and_then(|findings| code(findings.negative.as_ref()?));
                vec![negative, work.positive().and_then(code).or(Some(1))]
            }
        };
        let formula = work.formula().map(String::from);
        let model = combined.map(Model::Combined).or(formula.clone().map(Model::Formula));
        Self { formula, model, classes, holdout: work.settings.search.holdout }
    }

    /// What the places without an answer are called.
    pub(super) fn gap_name(&self) -> &'static str {
        if self.model.as_ref().is_some_and(Model::has_doubts) { "unknown" } else { "undefined" }
    }
}
