//! The pictures of a formula against the rows: its classes or values behind them, its fit and its residuals.

use super::plane::{FLAGGED, HELD_OUT, VARIANTS};
use super::stage::Sketch;
use super::trees::headline;
use super::{
    Answers, Axis, Body, Chart, Fits, Ink, Layer, Mark, Marks, Plane, Scale, Scene, Shape, Stage, Stroke,
    Swatch, Topic, ViewKind, rounded,
};
use crate::app::Shared;
use crate::survey::{AssessOptions, Assessment, Model, NO_CLASS, Sheet, Span};
use crate::table::wording::{counted, grouped};
use crate::table::{MISSING, Values};

const BOUNDARY: Stroke = Stroke::solid(Ink::Text, 2.2);
const CURVE: Stroke = Stroke::solid(Ink::Class(1), 2.6);
const DOT: Mark = Mark::new(Shape::Circle, Ink::Class(0));
/// After this many classes, marks repeat.
const CLASS_MARKS: usize = 40;
const MOST_CLASS_KEYS: usize = 12;
const SHADES: usize = 64;

impl Stage {
    pub fn assess_options(&self) -> Option<AssessOptions> {
        let Topic::Fits(fits) = &self.topic else { return None };
        let model = fits.model.clone().filter(|_| matches!(self.view.kind, ViewKind::Map | ViewKind::Fit))?;
        Some(AssessOptions { model, target: self.name(self.target).into(), holdout: fits.holdout })
    }

    /// Marks the rows by their class, or if `shaded` by their target's value.
    pub(super) fn target_kinds(&self, sketch: &mut Sketch, shaded: bool) -> (Vec<Mark>, Vec<u16>) {
        match &self.column(self.target).values {
            Values::Category { labels, codes } => {
                let keys = labels.iter().take(MOST_CLASS_KEYS).enumerate();
                sketch
                    .legend
                    .extend(keys.map(|(class, label)| Swatch::Mark(Mark::of_class(class)).key(label)));
                let kind = |&code: &u32| {
                    if code == MISSING {
                        Marks::HIDDEN
                    } else {
                        (code % CLASS_MARKS as u32) as u16 * VARIANTS
                    }
                };
                ((0..CLASS_MARKS).map(Mark::of_class).collect(), codes.iter().map(kind).collect())
            }
            Values::Number(values) if shaded && !self.is_curve() => {
                let range = Span::of_most(values);
                sketch.legend.push(Swatch::Ramp(range).key(self.name(self.target)));
                let shade = |shade| Mark::new(Shape::Circle, Ink::Ramp((shade * 255 / (SHADES - 1)) as u8));
                let kind = |&value: &f64| match range.share(value) * SHADES as f64 {
                    shade if shade.is_nan() => Marks::HIDDEN,
                    shade => (shade as u16).min(SHADES as u16 - 1) * VARIANTS,
                };
                ((0..SHADES).map(shade).collect(), values.iter().map(kind).collect())
            }
            Values::Number(values) => {
                let is_final = self.signs().is_none();
                (vec![if is_final { DOT } else { Mark { ink: Ink::Muted, ..DOT } }], vec![0; values.len()])
            }
        }
    }

    pub(super) fn formula_map(&self, fits: &Fits, plane: &Plane, answers: &Answers) -> Scene {
        let mut sketch = Sketch::default();
        let (plain, mut kinds) = self.target_kinds(&mut sketch, true);
        match &answers.sheet {
            None => {}
            Some(_) if self.is_curve() => sketch.legend.push(Swatch::Line(CURVE).key("formula")),
            Some(sheet) if self.is_numeric() => {
                sketch.legend.clear();
                sketch.add_heat(sheet, self.name(self.target), fits.gap_name());
            }
            Some(sheet) => sketch.add_classes(sheet, fits),
        }
        let mut summary = String::new();
        if let Some(assessment) = &answers.assessment {
            summary += &sketch.mark_held_out(assessment, plain[plain.len() / 2], &mut kinds);
            summary += &self.flag_errors(&mut sketch, fits, assessment, &mut kinds);
        }
        sketch.layers.push(Layer::Marks(plane.marks(&plain, kinds, self.fit_describer(fits, answers))));
        if let Some(sheet) = answers.sheet.as_ref().filter(|_| self.is_curve()) {
            sketch.layers.push(Layer::Line(sheet.lines.clone(), CURVE));
        }
        let title = self.claim(fits);
        self.finish(title.clone(), &format!("{title}.{summary}"), sketch, plane, answers)
    }

    /// What the model says, in a line.
    fn claim(&self, fits: &Fits) -> String {
        let target = self.name(self.target);
        match &fits.model {
            None => format!("The rows, by {target}"),
            Some(Model::Formula(text)) if self.is_numeric() => format!("{target} ≈ {}", headline(text)),
            Some(Model::Formula(text)) => {
                format!("{target} is {} where {} > 0", self.class_name(fits, 1), headline(text))
            }
            Some(_) => format!("The {target} that the formulas give together"),
        }
    }

    fn class_name(&self, fits: &Fits, class: u8) -> String {
        let Values::Category { labels, .. } = &self.column(self.target).values else { return String::new() };
        match fits.classes.get(usize::from(class)) {
            None => "undefined".into(),
            Some(Some(code)) => labels.get(*code).cloned().unwrap_or_default(),
            Some(None) => format!("not {}", self.class_name(fits, 1)),
        }
    }

    fn flag_errors(
        &self,
        sketch: &mut Sketch,
        fits: &Fits,
        assessment: &Assessment,
        kinds: &mut [u16],
    ) -> String {
        let Values::Category { codes, .. } = &self.column(self.target).values else { return String::new() };
        let mut wrong = 0;
        for (row, (&code, &class)) in codes.iter().zip(&assessment.classes).enumerate() {
            let code = Some(code as usize);
            let is_right = match fits.classes.get(usize::from(class)) {
                // A row with a gap is left out of the scores, so it isn't an error.
                _ if class == NO_CLASS => {
                    self.drawn_on.iter().any(|&index| self.column(index).is_missing(row))
                }
                Some(None) => !fits.classes.contains(&code),
                given => given == Some(&code),
            };
            if !is_right && kinds[row] != Marks::HIDDEN {
                wrong += 1;
                kinds[row] |= if self.view.errors { FLAGGED } else { 0 };
            }
        }
        let mark = Mark { flagged: true, ..Mark::new(Shape::Circle, Ink::Muted) };
        sketch
            .legend
            .extend(self.view.errors.then(|| Swatch::Mark(mark).key(format!("{} wrong", grouped(wrong)))));
        format!(" Misclassified: {}.", counted(wrong, "row"))
    }

    fn fit_describer(
        &self,
        fits: &Fits,
        answers: &Answers,
    ) -> impl Fn(usize) -> String + Send + Sync + 'static {
        let (stage, fits, assessment) = (self.clone(), fits.clone(), answers.assessment.clone());
        move |row| {
            let mut text = stage.describe_row(row);
            if let Some(assessment) = &assessment {
                let class = assessment.classes.get(row).map(|&class| stage.class_name(&fits, class));
                let answer = class.or(assessment.values.get(row).map(|&value| rounded(value)));
                text.extend(answer.map(|answer| format!("\nFormula: {answer}")));
                text += if assessment.held_out[row] == 1 { "\nHeld out for testing" } else { "" };
            }
            text
        }
    }

    /// The residuals against the formula's values.
    pub fn residual_scene(&self, answers: &Answers) -> Scene {
        match &self.topic {
            Topic::Fits(fits) => self.fit_scene(fits, answers, true),
            Topic::Signs(_) => Scene::default(),
        }
    }

    /// The target, or with `residuals` what the formula leaves of it, against the formula's values.
    pub(super) fn fit_scene(&self, fits: &Fits, answers: &Answers, residuals: bool) -> Scene {
        let (name, claim) = (self.name(self.target), self.claim(fits));
        let title = format!("{} of {claim}", if residuals { "Residuals" } else { "Fit" });
        let Some((assessment, target)) = answers.assessment.as_ref().zip(self.column(self.target).numbers())
        else {
            return Scene::blank(
                &title,
                answers.failure.as_deref().unwrap_or("This appears once there is a formula."),
            );
        };
        let share = f64::from(u8::from(residuals));
        let heights: Vec<_> =
            target.iter().zip(&assessment.values).map(|(actual, value)| actual - share * value).collect();
        let ends = [Span::of(target), Span::of_most(&assessment.values)].map(|span| [span.low, span.high]);
        let across =
            Axis::around(&format!("{name} by the formula"), Span::of(ends.as_flattened()), Scale::Number);
        let spread = Span::of(&heights);
        let largest = spread.high.max(-spread.low);
        let up = if residuals {
            Axis::around("residual", Span::of(&[-largest, largest]).padded(0.04), Scale::Number)
        } else {
            Axis { name: name.into(), ..across.clone() }
        };
        let ideal = [-50.0, 50.0].map(|far| [across.span.at(far), (1.0 - share) * across.span.at(far)]);
        let points: Vec<_> =
            assessment.values.iter().zip(heights).map(|(&value, height)| [value, height]).collect();
        let plane = Plane { axes: [across, up], points: points.into(), unplaced: 0 };

        let (mut sketch, mut kinds) = (Sketch::default(), vec![0; target.len()]);
        let stroke = Stroke::solid(Ink::Class(1), 2.0);
        sketch.legend.extend([Swatch::Line(stroke).key("perfect fit"), Swatch::Mark(DOT).key("training")]);
        let held_out = sketch.mark_held_out(assessment, DOT, &mut kinds);
        sketch.layers.push(Layer::Marks(plane.marks(&[DOT], kinds, self.fit_describer(fits, answers))));
        sketch.layers.insert(0, Layer::Line(ideal.into(), stroke));
        sketch.layers.extend(self.row.map(|row| Layer::Halo(plane.points[row])));
        let description = format!("{title}, with {}.{held_out}", plane.extent());
        let body = Body::Chart(Chart { axes: plane.axes, layers: sketch.layers, lens: None });
        Scene { title, description, legend: sketch.legend, body, ..Scene::default() }
    }
}

impl Sketch {
    fn add_classes(&mut self, sheet: &Shared<Sheet>, fits: &Fits) {
        let inks = fits.classes.iter().map(|code| code.map_or(Ink::Paper, Ink::Class)).collect();
        self.layers.extend([
            Layer::Classes(sheet.0.clone(), inks),
            Layer::Line(sheet.poles.clone(), Stroke::solid(Ink::Muted, 1.4)),
            Layer::Line(sheet.lines.clone(), BOUNDARY),
        ]);
        self.legend.push(Swatch::Line(BOUNDARY).key("boundary"));
        self.legend.extend(
            (!sheet.poles.is_empty()).then(|| Swatch::Line(Stroke::dashed(Ink::Muted, 1.4)).key("pole")),
        );
        self.legend.extend(sheet.has_undefined.then(|| Swatch::Tint(Ink::Muted).key(fits.gap_name())));
    }

    /// Returns a sentence on how many there are.
    fn mark_held_out(&mut self, assessment: &Assessment, like: Mark, kinds: &mut [u16]) -> String {
        let held_out = kinds.iter_mut().zip(&assessment.held_out).filter(|(_, held)| **held == 1);
        match held_out.map(|(kind, _)| *kind |= HELD_OUT).count() {
            0 => String::new(),
            count => {
                self.legend.push(Swatch::Mark(Mark { ink: Ink::Muted, ..like.held_out() }).key("held out"));
                format!(" Held out: {}.", counted(count, "row"))
            }
        }
    }
}
