//! A picture as plain data: what to draw, in the table's own units, with no pixels or colors in it.

use super::{Axis, Diagram, Surface};
use crate::survey::{Point, Sheet, Span, Window};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Scene {
    /// Names the plot for screen readers, and heads its PNG.
    pub title: String,
    /// What a viewer must know to read the picture rightly, such as where other inputs are held.
    pub note: String,
    /// The text equivalent.
    pub description: String,
    pub legend: Vec<Key>,
    pub body: Body,
    /// Whether dragging paints rows, in place of moving the view.
    pub takes_paint: bool,
}

#[derive(Clone, Default)]
pub enum Body {
    /// Nothing can be drawn, and the description says why.
    #[default]
    Blank,
    Chart(Chart),
    Diagram(Diagram),
    Surface(Surface),
}

#[derive(Clone)]
pub struct Chart {
    pub axes: [Axis; 2],
    /// From the back to the front.
    pub layers: Vec<Layer>,
    /// A detail that is enlarged in a corner while it is too small to see.
    pub lens: Option<Window>,
}

#[derive(Clone)]
pub enum Layer {
    /// A sheet's values in the colors of the ramp, which covers the sheet's range.
    Heat(Arc<Sheet>),
    /// A sheet's classes, each in its ink.
    Classes(Arc<Sheet>, Vec<Ink>),
    Regions(Vec<Region>),
    /// Broken at each [`GAP`](crate::survey::GAP).
    Line(Vec<Point>, Stroke),
    /// Its corners, each joined to every other.
    Simplex(Vec<Point>),
    Arrow([Point; 2], Ink),
    /// Places and the slopes across and up there. They are thinned to fit.
    Gradients(Vec<[Point; 2]>),
    /// Places and a step along the curve there. They are thinned to fit.
    Tangents(Vec<[Point; 2]>),
    /// Places and their weights, from 0 to 1, which set the discs' areas.
    Discs(Vec<(Point, f64)>),
    Marks(Marks),
    /// Rings the chosen mark.
    Halo(Point),
}

/// A box that may be unbounded.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub window: Window,
    pub ink: Ink,
    pub label: String,
    pub lit: bool,
}

#[derive(Clone)]
pub struct Marks {
    pub points: Arc<Vec<Point>>,
    /// For each point, an index into `marks`. A point with any other value is hidden.
    pub kinds: Vec<u16>,
    pub marks: Vec<Mark>,
    /// Lines that describe a point. Without it, the points can't be hovered over or picked.
    pub describe: Option<Arc<dyn Fn(usize) -> String + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub shape: Shape,
    pub ink: Ink,
    pub hollow: bool,
    /// Set back, so that other marks stand out.
    pub faint: bool,
    /// Ringed as an error.
    pub flagged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Plus,
    Minus,
    Ring,
    Question,
    Circle,
    Triangle,
    Square,
    Diamond,
    Wedge,
}

/// A color by its purpose. The theme says what it looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Paper,
    Text,
    Muted,
    Rule,
    Accent,
    Rise,
    Fall,
    Steady,
    Unknown,
    Class(usize),
    /// From the lowest value, 0, to the highest, 255.
    Ramp(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub ink: Ink,
    /// In sixteenths of the type's size, so that lines grow with the type.
    pub width: f64,
    pub opacity: f64,
    pub dashed: bool,
}

/// One entry of a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub swatch: Swatch,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    /// The label is a heading.
    None,
    Disc,
    Mark(Mark),
    Line(Stroke),
    Tint(Ink),
    Arrow(Ink),
    Ramp(Span),
}

impl Scene {
    pub fn blank(title: &str, reason: &str) -> Self {
        Self { title: title.into(), description: reason.into(), ..Self::default() }
    }

    /// All that the picture says, for those who can't see it.
    pub fn text(&self) -> String {
        let keys: Vec<_> =
            self.legend.iter().filter(|key| key.swatch != Swatch::None).map(|key| &*key.label).collect();
        let legend = if keys.is_empty() { String::new() } else { format!(" Marked: {}.", keys.join(", ")) };
        format!("{} {}{legend}", self.description, self.note)
    }

    /// What is in view before any zooming.
    pub fn home(&self) -> Window {
        match &self.body {
            Body::Chart(chart) => [chart.axes[0].span, chart.axes[1].span],
            _ => [Span::UNIT; 2],
        }
    }

    /// Whether the part of `other` that was in view means the same in this scene.
    pub fn shares_plane_with(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::Chart(this), Body::Chart(other)) => this.axes == other.axes,
            (this, other) => std::mem::discriminant(this) == std::mem::discriminant(other),
        }
    }
}

impl Chart {
    /// The marks that can be hovered over and picked.
    pub fn items(&self) -> Option<&Marks> {
        self.layers.iter().find_map(|layer| match layer {
            Layer::Marks(marks) if marks.describe.is_some() => Some(marks),
            _ => None,
        })
    }

    /// The heat map's value at a point.
    pub fn value_at(&self, point: Point) -> Option<f64> {
        self.layers.iter().find_map(|layer| match layer {
            Layer::Heat(sheet) => Some(sheet.values[sheet.grid.nearest(point)?]),
            _ => None,
        })
    }
}

impl Marks {
    pub const HIDDEN: u16 = u16::MAX;

    pub fn alike(points: Arc<Vec<Point>>, mark: Mark) -> Self {
        Self { kinds: vec![0; points.len()], points, marks: vec![mark], describe: None }
    }
}

impl Mark {
    pub const fn new(shape: Shape, ink: Ink) -> Self {
        Self { shape, ink, hollow: false, faint: false, flagged: false }
    }

    /// A hollow mark would lose its shade against a heat map, so there the shape changes.
    pub fn held_out(self) -> Self {
        match self.ink {
            Ink::Ramp(_) => Self { shape: Shape::Diamond, ..self },
            _ => Self { hollow: true, ..self },
        }
    }

    /// Five shapes and eight inks tell forty classes apart.
    pub fn of_class(class: usize) -> Self {
        const SHAPES: [Shape; 5] =
            [Shape::Circle, Shape::Triangle, Shape::Square, Shape::Diamond, Shape::Wedge];
        Self::new(SHAPES[class % SHAPES.len()], Ink::Class(class))
    }
}

impl Stroke {
    pub const fn solid(ink: Ink, width: f64) -> Self {
        Self { ink, width, opacity: 1.0, dashed: false }
    }

    pub const fn dashed(ink: Ink, width: f64) -> Self {
        Self { dashed: true, ..Self::solid(ink, width) }
    }

    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }
}

impl Swatch {
    pub fn key(self, label: impl Into<String>) -> Key {
        Key { swatch: self, label: label.into() }
    }
}
