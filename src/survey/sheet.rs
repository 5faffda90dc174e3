//! A model over the plane of two columns, with its other inputs held still.

use super::trace::{Grid, NO_CLASS, curve};
use super::{Failure, Model, Point, Span};
use crate::crew::Crew;
use crate::table::{Column, Table, Values};
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 1 << 20;
const CONTOURS: f64 = 14.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetOptions {
    pub model: Model,
    /// The columns across and up. A category stands at its label's index.
    pub axes: [String; 2],
    /// The value of each other column that the model uses.
    pub held: Vec<(String, f64)>,
    pub grid: Grid,
    pub coloring: Coloring,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Coloring {
    Classes,
    /// By value, over this range or else over the sheet's own. A grid of one row gives a curve.
    Values(Option<Span>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub grid: Grid,
    /// One for each point of the grid, if the sheet is colored by value.
    #[serde(with = "crate::packed")]
    pub values: Vec<f64>,
    pub range: Span,
    /// One for each point of the grid, if the sheet is colored by class.
    #[serde(with = "crate::packed")]
    pub classes: Vec<u8>,
    /// The boundary, the contours or the curve.
    #[serde(with = "crate::packed")]
    pub lines: Vec<Point>,
    /// Where the class changes through infinity.
    #[serde(with = "crate::packed")]
    pub poles: Vec<Point>,
    /// Whether the model has no answer somewhere, or doubts its answer.
    pub has_undefined: bool,
}

impl Sheet {
    pub fn empty(grid: Grid) -> Self {
        let (values, classes, lines, poles) = Default::default();
        Self { grid, values, range: Span::UNIT, classes, lines, poles, has_undefined: false }
    }
}

impl SheetOptions {
    /// `table` says only what kind each column is.
    pub async fn survey(&self, crew: Crew<'_>, table: &Table) -> Result<Sheet, Failure> {
        let grid = self.grid;
        if !(2..=MOST_POINTS).contains(&grid.size[0].saturating_mul(grid.size[1])) {
            return Err(format!("A grid must have from 2 to {MOST_POINTS} points.").into());
        }
        let apply = async |points: &[Point]| self.model.apply(crew, &self.table_at(points, table)?).await;
        let mut outcome = apply(&grid.points()).await?;
        let mut sheet = Sheet::empty(grid);
        if let Coloring::Values(range) = self.coloring {
            outcome.doubted.iter().for_each(|&index| outcome.values[index] = f64::NAN);
            let range = range.unwrap_or_else(|| Span::of_most(&outcome.values));
            sheet.lines = match grid.size[1] {
                1 => curve(&grid, &outcome.values),
                _ => grid.contours(&outcome.values, &range.multiples(range.round_step(CONTOURS))),
            };
            sheet.has_undefined = outcome.values.iter().any(|value| value.is_nan());
            (sheet.values, sheet.range) = (outcome.values, range);
        } else if !outcome.classes.is_empty() {
            let judge = async |points: &[Point]| apply(points).await.map(|outcome| outcome.verdicts());
            let borders = grid.borders(&outcome.verdicts(), judge).await?;
            outcome.doubted.iter().for_each(|&index| outcome.classes[index] = NO_CLASS);
            sheet.has_undefined = outcome.classes.contains(&NO_CLASS);
            (sheet.classes, sheet.lines, sheet.poles) = (outcome.classes, borders.boundary, borders.poles);
        } else {
            return Err("A model of numbers has no classes to show.".into());
        }
        Ok(sheet)
    }

    /// A row for each point.
    fn table_at(&self, points: &[Point], like: &Table) -> Result<Table, Failure> {
        let axes = self
            .axes
            .iter()
            .enumerate()
            .map(|(axis, name)| (name, points.iter().map(|point| point[axis]).collect()));
        let held = self.held.iter().map(|(name, value)| (name, vec![*value; points.len()]));
        let mut columns = Vec::new();
        for (name, numbers) in axes.chain(held) {
            let values = match &like.column(name)?.values {
                Values::Number(_) => Values::Number(numbers),
                Values::Category { labels, .. } => {
                    let code =
                        |place: f64| (place.round() as usize).min(labels.len().saturating_sub(1)) as u32;
                    Values::Category {
                        labels: labels.clone(),
                        codes: numbers.into_iter().map(code).collect(),
                    }
                }
            };
            columns.push(Column { name: name.clone(), values });
        }
        Ok(Table::new(columns)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{crew::run, reason};

    fn survey(model: Model, coloring: Coloring) -> Sheet {
        let columns = vec![
            Column::number("x", vec![0.0; 2]),
            Column::number("y", vec![0.0; 2]),
            Column::category("kind", [Some("a"), Some("b")]),
        ];
        let grid = Grid { window: [Span { low: -1.0, high: 1.0 }; 2], size: [3, 2] };
        let (axes, held) = (["x".into(), "y".into()], vec![("kind".into(), 1.0)]);
        let (options, table) =
            (SheetOptions { model, axes, held, grid, coloring }, Table::new(columns).unwrap());
        run(1, async |crew| options.survey(crew, &table).await.unwrap())
    }

    #[test]
    fn values_follow_the_axes_and_what_is_held() {
        let sheet = survey(Model::Formula("x + 10*y + 100*[kind = \"b\"]".into()), Coloring::Values(None));
        assert_eq!(sheet.values, [89.0, 90.0, 91.0, 109.0, 110.0, 111.0]);
    }

    #[test]
    fn a_formula_has_no_class_where_it_is_undefined() {
        let sheet = survey(Model::Formula("sqrt(x) - 0.5".into()), Coloring::Classes);
        assert_eq!(sheet.classes, [NO_CLASS, 0, 1, NO_CLASS, 0, 1]);
        assert!(sheet.has_undefined && (sheet.lines[0][0] - 0.25).abs() < 0.01);
    }

    #[test]
    fn combined_classes_keep_their_own_order() {
        let model = reason::Model {
            method: reason::Method::Largest,
            formulas: ["log(x + 0.5)", "-x", "0.25"].map(String::from).into(),
            weights: vec![9.0, 1.0, 2.0],
            classes: ["c", "a", "b"].map(String::from).into(),
            ..Default::default()
        };
        assert_eq!(survey(Model::Combined(model), Coloring::Classes).classes[..3], [1, 2, 0]);
    }
}
