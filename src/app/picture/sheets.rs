//! Asks for a model's sheet, and shows one as a heat map or a surface.

use super::stage::Sketch;
use super::trees::headline;
use super::{
    Answers, Axis, Body, Ink, Layer, Overlay, Plane, Scale, Scene, Stage, Stroke, Surface, Swatch, Topic,
    ViewKind, rounded,
};
use crate::app::Shared;
use crate::survey::{Coloring, Grid, Model, Sheet, SheetOptions, Span, Window};

/// Points across and up. Boundaries are refined between them, so they are sharp at any size.
const MAP_SIZE: [usize; 2] = [220, 200];
const CURVE_SIZE: [usize; 2] = [800, 1];
const SURFACE_SIZE: [usize; 2] = [41, 41];

const CONTOUR: Stroke = Stroke::solid(Ink::Paper, 1.0).faded(0.55);

impl Stage {
    /// What is drawn behind the rows, or in their place.
    pub fn model(&self) -> Option<Model> {
        match (&self.topic, self.view.kind) {
            (Topic::Signs(_), ViewKind::Heat | ViewKind::Surface) => {
                Some(Model::Formula(self.sampling.as_ref()?.function.clone()))
            }
            (Topic::Fits(fits), ViewKind::Heat | ViewKind::Surface) => {
                fits.formula.clone().map(Model::Formula)
            }
            (Topic::Fits(fits), ViewKind::Map) => fits.model.clone(),
            _ => None,
        }
    }

    /// `window` is what the viewer has zoomed to, if anything.
    pub fn sheet_options(&self, plane: &Plane, window: Option<Window>) -> Option<SheetOptions> {
        let mut options = self.class_sheet(self.model()?, plane, window);
        match (self.view.kind, self.column(self.target).numbers()) {
            (ViewKind::Map, None) => {}
            (ViewKind::Map, Some(_)) if self.is_curve() => {
                (options.coloring, options.grid.size) = (Coloring::Values(None), CURVE_SIZE);
            }
            (ViewKind::Map, Some(target)) => options.coloring = Coloring::Values(Some(Span::of_most(target))),
            (ViewKind::Surface, _) => {
                let window = plane.axes.each_ref().map(Axis::unpadded);
                (options.coloring, options.grid) =
                    (Coloring::Values(None), Grid { window, size: SURFACE_SIZE });
            }
            _ => options.coloring = Coloring::Values(None),
        }
        Some(options)
    }

    /// For the line of an [`Overlay::Boundary`].
    pub fn second_sheet_options(&self, plane: &Plane, window: Option<Window>) -> Option<SheetOptions> {
        let model = Overlay::boundary(&self.overlays)
            .filter(|_| matches!(self.view.kind, ViewKind::Map | ViewKind::Heat))?;
        Some(self.class_sheet(model, plane, window))
    }

    fn class_sheet(&self, model: Model, plane: &Plane, window: Option<Window>) -> SheetOptions {
        SheetOptions {
            model,
            axes: self.axes.map(|axis| self.name(axis).into()),
            held: self.held().into_iter().map(|held| (held.axis.name, held.value)).collect(),
            grid: Grid {
                window: window.unwrap_or(plane.axes.each_ref().map(|axis| axis.span)),
                size: MAP_SIZE,
            },
            coloring: Coloring::Classes,
        }
    }

    /// While this stays the same, an old answer can stand in until the new one comes.
    pub fn series(&self) -> String {
        let classes = match &self.topic {
            Topic::Signs(_) => None,
            Topic::Fits(fits) => Some(&fits.classes),
        };
        format!("{} {} {} {} {classes:?}", self.view.kind as u8, self.target, self.axes[0], self.axes[1])
    }

    /// What the values of a heat map or a surface are, and the formula that gives them.
    fn height(&self) -> (&str, String) {
        let name = if self.is_numeric() { self.name(self.target) } else { "f" };
        match self.model() {
            Some(Model::Formula(text)) => (name, format!("{name} = {}", headline(&text))),
            _ => (name, String::new()),
        }
    }

    pub(super) fn heat_scene(&self, plane: &Plane, answers: &Answers) -> Scene {
        let ((name, formula), mut sketch) = (self.height(), Sketch::default());
        let mut summary = String::new();
        if let Some(sheet) = &answers.sheet {
            sketch.add_heat(sheet, name, "undefined");
            summary = format!("A heat map of {formula}, {}.", reach(sheet));
            if !self.is_numeric() {
                let stroke = Stroke::solid(Ink::Text, 2.2);
                sketch.layers.push(Layer::Line(sheet.grid.contours(&sheet.values, &[0.0]), stroke));
                sketch.legend.push(Swatch::Line(stroke).key("f changes sign"));
            }
        }
        self.finish(format!("Heat map of {formula}"), &summary, sketch, plane, answers)
    }

    pub(super) fn surface_scene(&self, plane: &Plane, answers: &Answers) -> Scene {
        let (name, formula) = self.height();
        let title = format!("Surface of {formula}");
        let Some(sheet) = &answers.sheet else {
            return Scene::blank(
                &title,
                answers.failure.as_deref().unwrap_or("The surface appears once there is a formula."),
            );
        };
        let [across, up] =
            [0, 1].map(|axis| Axis { span: sheet.grid.window[axis], ..plane.axes[axis].clone() });
        let axes = [across, up, Axis { name: name.into(), span: sheet.range, scale: Scale::Number }];
        Scene {
            description: format!(
                "{title}, {}, with {}. Drag or use the arrow keys to turn it.",
                reach(sheet),
                plane.extent()
            ),
            title,
            note: self.note(answers),
            legend: vec![Swatch::Ramp(sheet.range).key(name)],
            body: Body::Surface(Surface { axes, sheet: sheet.0.clone() }),
            takes_paint: false,
        }
    }
}

fn reach(sheet: &Sheet) -> String {
    format!("which runs from {} to {}", rounded(sheet.range.low), rounded(sheet.range.high))
}

impl Sketch {
    pub(super) fn add_heat(&mut self, sheet: &Shared<Sheet>, name: &str, gap_name: &str) {
        self.layers.extend([Layer::Heat(sheet.0.clone()), Layer::Line(sheet.lines.clone(), CONTOUR)]);
        self.legend.push(Swatch::Ramp(sheet.range).key(name));
        self.legend.extend(sheet.has_undefined.then(|| Swatch::Tint(Ink::Muted).key(gap_name)));
    }
}
