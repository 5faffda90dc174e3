//! Decides what the central plot is about, from the work and the user's choices.
//!
//! Invariant: a [`Stage`] holds all that its scenes depend on and no more, so the plot is redrawn
//! exactly when two stages differ or a worker answers.

use super::plane::has_few_levels;
use super::{Body, Chart, Held, Key, Layer, Overlay, Plane, Scale, Scene, View, ViewKind, painting};
use crate::app::{self, Job, Shared, Source, Work};
use crate::directions::{DirectionOptions, Directions, RowExplanation};
use crate::formula::{Expr, parse};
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
        let (table, settings) = (work.table.clone()?, &work.settings);
        let target = table.index_of(&settings.target).ok()?;
        let is_painted = settings.source == Source::Painted;
        let mut inputs: Vec<_> = work.inputs().iter().filter_map(|name| table.index_of(name).ok()).collect();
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
        let topic = match settings.job {
            Job::Directions => Topic::Signs(Signs {
                options: settings.direction_options(),
                found: work.directions.output.clone(),
                by: work.by().unwrap_or_default(),
                model: work.view.model,
                leaf: work.view.leaf,
            }),
            Job::Formulas => Topic::Fits(Fits::of(work, &table.columns()[target], &overlays)),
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
            overlays,
        };
        stage.kinds = stage.offered_kinds();
        if !stage.kinds.contains(&stage.view.kind) {
            stage.view.kind = ViewKind::Map;
        }
        stage.axes = stage.choose_axes(work);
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

    /// The user's choices, or else the two inputs that the findings say most about.
    fn choose_axes(&self, work: &Work) -> [usize; 2] {
        let is_number = |input: usize| self.column(input).numbers().is_some();
        let mut interest: Vec<_> =
            self.inputs.iter().map(|&input| (input, if is_number(input) { 1e-3 } else { 0.0 })).collect();
        let mut credit = |name: &str, amount: f64| {
            if let Some((_, sum)) = interest.iter_mut().find(|(input, _)| self.name(*input) == name) {
                *sum += amount;
            }
        };
        match &self.topic {
            Topic::Signs(signs) => signs.weigh_inputs(&mut credit),
            // Short formulas count most, since they change least while a search runs.
            Topic::Fits(_) => {
                let found = work.front().0.iter().map(|member| (&member.text, 1.0 / member.size as f64));
                for (text, weight) in found.chain(work.view.formula.iter().map(|text| (text, 10.0))) {
                    parse(text)
                        .iter()
                        .flat_map(|formula| formula.inputs())
                        .for_each(|input| credit(&input.column, weight));
                }
            }
        }
        let best_but = |taken: Option<usize>| {
            let others = interest.iter().filter(|(input, _)| Some(*input) != taken);
            others.min_by(|a, b| b.1.total_cmp(&a.1)).map(|&(input, _)| input)
        };
        let chosen = |name: &Option<String>| self.table.index_of(name.as_ref()?).ok();
        let x = chosen(&self.view.x).filter(|x| self.inputs.contains(x));
        let y = chosen(&self.view.y).filter(|&y| {
            Some(y) != x && (self.inputs.contains(&y) || (y == self.target && self.allows_curve()))
        });
        let across = x.or(best_but(y)).unwrap_or(self.inputs[0]);
        // Bands of a category say less than the target does, unless the findings are about that category.
        let is_telling = |&input: &usize| {
            is_number(input)
                || !self.allows_curve()
                || !self.is_numeric()
                || self.signs().is_some_and(|signs| signs.tests(self.name(input)))
        };
        let up =
            y.filter(|&y| y != across).or(best_but(Some(across)).filter(is_telling)).unwrap_or(self.target);
        let is_free = x.is_none() && y.is_none() && up != self.target;
        let keeps_order = self.is_painted || matches!(self.topic, Topic::Fits(_));
        if is_free && keeps_order { [across.min(up), across.max(up)] } else { [across, up] }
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

    /// All the formulas that are drawn.
    pub(super) fn formulas(&self) -> Vec<Expr> {
        let models = [self.model(), Overlay::boundary(&self.overlays)];
        models.iter().flatten().flat_map(Model::formulas).filter_map(|text| parse(text).ok()).collect()
    }

    /// The columns off the axes that the picture depends on.
    pub fn held(&self) -> Vec<Held> {
        let formulas = self.formulas();
        let is_shown = |index: &usize| match &self.topic {
            _ if self.axes.contains(index) || !self.has_axes() || self.view.kind == ViewKind::Compare => {
                false
            }
            _ if formulas.iter().any(|formula| formula.uses(self.name(*index))) => true,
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
        let (mut held, formulas) = (self.held(), self.formulas());
        let has_sliders = !held.is_empty();
        held.retain(|held| {
            self.signs().is_some() || formulas.iter().any(|formula| formula.uses(&held.axis.name))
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
