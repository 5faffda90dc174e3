//! Tables that are painted on the plot: classes on a plane, or the points of a curve.
//!
//! Invariant: a painted table starts with the columns `x` and `y`, and a third, `class`, if it has classes.

use crate::app::{Job, Settings, Shared, Source, View, Work};
use crate::survey::{Point, Span};
use crate::table::{Column, Table, Values};

pub const CLASS_NAMES: [&str; 3] = ["A", "B", "C"];
pub(super) const SPAN: Span = Span { low: -10.0, high: 10.0 };
/// With fewer rows, a column may look constant, and so not be taken as an input.
pub(super) const FEW_ROWS: usize = 20;
const SPRAY_ROWS: usize = 3;
const SPRAY_RADIUS: f64 = 0.8;
const ERASER_RADIUS: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brush {
    /// An index into [`CLASS_NAMES`]. On a curve, each paints plain points.
    Class(usize),
    Eraser,
}

/// An empty canvas for a curve, or else for classes.
pub fn blank_painting(is_curve: bool) -> Work {
    let target = if is_curve { "y" } else { "class" }.into();
    let settings = Settings { source: Source::Painted, job: Job::Formulas, target, ..Settings::default() };
    Work::new(settings, View::default(), Some(Shared::new(table_of(&[], is_curve))))
}

/// The table after one touch of the brush.
pub fn dab(table: &Table, [x, y]: Point, brush: Brush) -> Table {
    let classes = table.column("class").ok();
    let number =
        |name, row| table.column(name).ok().and_then(Column::numbers).map_or(0.0, |values| values[row]);
    let class = |row| match classes.map(|column| &column.values) {
        Some(Values::Category { labels, codes }) => labels.get(codes[row] as usize).map(String::as_str),
        _ => None,
    };
    let mut rows: Vec<_> =
        (0..table.rows()).map(|row| ([number("x", row), number("y", row)], class(row))).collect();
    match brush {
        Brush::Eraser => rows.retain(|(point, _)| libm::hypot(point[0] - x, point[1] - y) > ERASER_RADIUS),
        Brush::Class(_) if classes.is_none() => rows.push(([x, y], None)),
        Brush::Class(class) => {
            for row in rows.len()..rows.len() + SPRAY_ROWS {
                // Steps of the golden angle scatter evenly without a random number.
                let (sin, cos) = libm::sincos(row as f64 * 2.399_963);
                let radius = SPRAY_RADIUS * (row as f64 * 0.754_878).fract().sqrt();
                rows.push(([x + radius * cos, y + radius * sin], Some(CLASS_NAMES[class])));
            }
        }
    }
    table_of(&rows, classes.is_none())
}

fn table_of(rows: &[(Point, Option<&str>)], is_curve: bool) -> Table {
    let numbers = |axis: usize| rows.iter().map(|(point, _)| (point[axis] * 100.0).round() / 100.0).collect();
    let mut columns = vec![Column::number("x", numbers(0)), Column::number("y", numbers(1))];
    if !is_curve {
        // Every class has its label from the start, so that it keeps its color as others are added.
        let code = |class| CLASS_NAMES.iter().position(|name| Some(*name) == class).unwrap_or(0) as u32;
        let codes = rows.iter().map(|&(_, class)| code(class)).collect();
        columns.push(Column {
            name: "class".into(),
            values: Values::Category { labels: CLASS_NAMES.map(String::from).into(), codes },
        });
    }
    Table::new(columns).expect("the columns are alike in length and unlike in name")
}
