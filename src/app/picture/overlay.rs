//! What the reasoning and knowledge tools add to the central plot.

use super::plane::{FAINT, FLAGGED};
use super::stage::Sketch;
use super::{Answers, Ink, Layer, Mark, Marks, Plane, Shape, Stage, Stroke, Swatch};
use crate::reason;
use crate::survey::Model;
use crate::table::wording::counted;

#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    /// An arrow from a row to where its class flips. `to` has the new value of each input that changes.
    WayOut { row: usize, to: Vec<(String, f64)> },
    /// Rows to ring, in place of those that are wrong.
    Rows { label: String, rows: Vec<usize> },
    /// A line where a formula is zero.
    Boundary { label: String, formula: String },
    /// Formulas to show in place of the one on show, with the places where they can't tell.
    Combination(reason::Model),
}

impl Overlay {
    pub(super) fn combination(overlays: &[Self]) -> Option<reason::Model> {
        overlays.iter().find_map(|overlay| match overlay {
            Self::Combination(model) => Some(model.clone()),
            _ => None,
        })
    }

    pub(super) fn boundary(overlays: &[Self]) -> Option<Model> {
        overlays.iter().find_map(|overlay| match overlay {
            Self::Boundary { formula, .. } => Some(Model::Formula(formula.clone())),
            _ => None,
        })
    }
}

impl Stage {
    /// Returns what must be said about them.
    pub(super) fn add_overlays(&self, sketch: &mut Sketch, plane: &Plane, answers: &Answers) -> String {
        let mut note = String::new();
        for overlay in self.overlays.iter() {
            match overlay {
                Overlay::WayOut { row, to } => {
                    let Some(&from) = plane.points.get(*row) else { continue };
                    let moved = |axis: usize| to.iter().find(|(name, _)| *name == plane.axes[axis].name);
                    let end = [0, 1].map(|axis| moved(axis).map_or(from[axis], |&(_, value)| value));
                    sketch.layers.push(Layer::Arrow([from, end], Ink::Accent));
                    sketch.legend.push(Swatch::Arrow(Ink::Accent).key("way out"));
                    for (name, _) in
                        to.iter().filter(|(name, _)| plane.axes.iter().all(|axis| axis.name != *name))
                    {
                        note += &format!(" The way out also changes {name}.");
                    }
                }
                Overlay::Combination(_) => {}
                Overlay::Rows { label, rows } => sketch.ring(label, rows),
                Overlay::Boundary { label, .. } => {
                    let stroke = Stroke::solid(Ink::Accent, 3.0);
                    sketch.layers.extend(
                        answers.second_sheet.iter().map(|sheet| Layer::Line(sheet.lines.clone(), stroke)),
                    );
                    sketch.legend.push(Swatch::Line(stroke).key(label));
                }
            }
        }
        note
    }
}

impl Sketch {
    fn ring(&mut self, label: &str, rows: &[usize]) {
        self.legend.retain(|key| !matches!(key.swatch, Swatch::Mark(mark) if mark.flagged));
        for layer in &mut self.layers {
            let Layer::Marks(Marks { kinds, .. }) = layer else { continue };
            kinds.iter_mut().filter(|kind| **kind != Marks::HIDDEN).for_each(|kind| *kind &= !FLAGGED);
            for &row in rows {
                if let Some(kind) = kinds.get_mut(row).filter(|kind| **kind != Marks::HIDDEN) {
                    *kind = (*kind | FLAGGED) & !FAINT;
                }
            }
            let mark = Mark { flagged: true, ..Mark::new(Shape::Circle, Ink::Muted) };
            self.legend.push(Swatch::Mark(mark).key(format!("{label} ({})", counted(rows.len(), "row"))));
        }
    }
}
