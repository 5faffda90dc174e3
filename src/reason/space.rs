//! The columns that a formula uses, as the axes of a space in which rows are points and ranges are a box.
//!
//! Invariant: a category is an axis too, whose coordinates are the codes of its labels.

use super::{
    Error, Subject,
    function::Function,
    wording::{figure, listed},
};
use crate::crew::Crew;
use crate::formula::{Expr, Input, Interval};
use crate::table::{Column, MISSING, Table, Values};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Medians and spreads are taken from at most this many evenly spaced rows.
const SUMMARY_ROWS: usize = 5000;

/// One value of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Number(f64),
    Label(String),
}

impl std::fmt::Display for Cell {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(value) => out.write_str(&figure(*value)),
            Self::Label(label) => out.write_str(label),
        }
    }
}

pub(super) struct Space {
    pub axes: Vec<Axis>,
}

pub(super) struct Axis {
    pub name: String,
    column: usize,
    /// As known, or else as in the table.
    pub range: Interval,
    /// The range with its unbounded ends taken from the table.
    pub span: Interval,
    pub is_known: bool,
    pub labels: Option<Vec<String>>,
    /// Where the input stays while others vary.
    pub held: f64,
    /// The standard deviation, or 1 if the column doesn't vary.
    pub spread: f64,
}

/// The median and the standard deviation, which is 1 if there is no other.
pub(super) fn typical(values: &[f64]) -> (f64, f64) {
    let present = || values.iter().copied().filter(|value| value.is_finite());
    let mut sample: Vec<_> = present().step_by(present().count().div_ceil(SUMMARY_ROWS).max(1)).collect();
    sample.sort_unstable_by(f64::total_cmp);
    let count = sample.len() as f64;
    let mean = sample.iter().sum::<f64>() / count;
    let spread = (sample.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt();
    let varies = sample.first() != sample.last() && spread.is_normal();
    (sample.get(sample.len() / 2).copied().unwrap_or(0.0), if varies { spread } else { 1.0 })
}

/// A cell as a coordinate, which is NaN if the value is missing.
pub(super) fn coordinate(column: &Column, row: usize) -> f64 {
    match &column.values {
        Values::Number(values) => values[row],
        Values::Category { codes, .. } if codes[row] == MISSING => f64::NAN,
        Values::Category { codes, .. } => codes[row].into(),
    }
}

impl Axis {
    fn new(table: &Table, column: usize, subject: &Subject) -> Result<Self, Error> {
        let source = &table.columns()[column];
        let name = source.name.clone();
        let mut axis = match &source.values {
            Values::Category { labels, .. } => {
                let range = Interval::new(0.0, labels.len().saturating_sub(1) as f64);
                let commonest =
                    source.label_counts().into_iter().enumerate().rev().max_by_key(|(_, rows)| *rows);
                let (labels, held) = (Some(labels.clone()), commonest.map_or(0.0, |(code, _)| code as f64));
                Self { name, column, range, span: range, is_known: false, labels, held, spread: 1.0 }
            }
            Values::Number(values) => {
                let (median, spread) = typical(values);
                let present = values.iter().filter(|value| value.is_finite());
                let (least, most) =
                    present.fold((median, median), |(low, high), &x| (x.min(low), x.max(high)));
                let known = subject.ranges.get(&name).copied();
                let range = Interval::between(known.unwrap_or((Some(least), Some(most))));
                if range.width().is_nan() || range.is_empty() {
                    return Err(Error::EmptyRange(name));
                }
                let low = if range.low.is_finite() { range.low } else { least.min(range.high - spread) };
                let high = if range.high.is_finite() { range.high } else { most.max(low + spread) };
                let (span, held) = (Interval::new(low, high), median.clamp(low, high));
                Self { name, column, range, span, is_known: known.is_some(), labels: None, held, spread }
            }
        };
        if let Some(cell) = subject.held.get(&axis.name) {
            let held = match (cell, &axis.labels) {
                (Cell::Number(value), None) => *value,
                (Cell::Label(label), Some(_)) => axis.level(label),
                _ => f64::NAN,
            };
            axis.held =
                Some(held).filter(|held| held.is_finite()).ok_or(Error::BadValue(axis.name.clone()))?;
        }
        Ok(axis)
    }

    /// The coordinate at which the label's indicator is 1, or NaN if there is none.
    fn level(&self, label: &str) -> f64 {
        match &self.labels {
            Some(labels) => {
                labels.iter().position(|other| other == label).map_or(f64::NAN, |code| code as f64)
            }
            None => label.parse().unwrap_or(f64::NAN),
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.labels.is_none()
    }

    /// A length that is long for this axis, and never zero.
    pub fn scale(&self) -> f64 {
        Some(self.span.width()).filter(|width| width.is_normal()).unwrap_or(self.spread)
    }

    pub fn cell(&self, coordinate: f64) -> Cell {
        match &self.labels {
            Some(labels) => Cell::Label(labels.get(coordinate as usize).cloned().unwrap_or_default()),
            None => Cell::Number(coordinate),
        }
    }

    pub fn middle(&self, side: Interval) -> f64 {
        if self.is_numeric() { side.middle() } else { side.middle().floor() }
    }

    pub fn halves(&self, side: Interval) -> [Interval; 2] {
        let middle = self.middle(side);
        let next = if self.is_numeric() { middle } else { middle + 1.0 };
        [Interval::new(side.low, middle), Interval::new(next, side.high)]
    }

    /// The length of a side, or its number of labels.
    pub fn measure(&self, side: Interval) -> f64 {
        side.width() + f64::from(!self.is_numeric())
    }
}

impl Space {
    pub async fn new(table: &Table, expr: &Expr, subject: &Subject, crew: Crew<'_>) -> Result<Self, Error> {
        for name in subject.ranges.keys().chain(subject.held.keys()) {
            table.index_of(name)?;
        }
        let mut axes: Vec<Axis> = Vec::new();
        for input in expr.inputs() {
            if !axes.iter().any(|axis| *axis.name == *input.column) {
                axes.push(Axis::new(table, table.index_of(&input.column)?, subject)?);
                crew.breathe().await;
            }
        }
        Ok(Self { axes })
    }

    /// The axis that an input lies on and, for an indicator, the coordinate where it is 1.
    fn place(&self, input: &Input) -> (usize, Option<f64>) {
        let axis =
            self.axes.iter().position(|axis| *axis.name == *input.column).expect("each column has an axis");
        (axis, input.label.as_ref().map(|label| self.axes[axis].level(label)))
    }

    /// `expr` may use only this space's columns.
    pub fn function(&self, expr: Expr) -> Function {
        Function::new(expr, |input| self.place(input))
    }

    /// The named numeric axis, or else the first one but `taken`.
    pub fn numeric_axis(&self, name: Option<&str>, taken: Option<usize>) -> Result<usize, Error> {
        let fits = |&index: &usize| {
            self.axes[index].is_numeric()
                && name.map_or(Some(index) != taken, |name| self.axes[index].name == name)
        };
        (0..self.axes.len())
            .find(fits)
            .ok_or(name.map_or(Error::NoNumericInput, |name| Error::NotAnInput(name.into())))
    }

    pub fn ranges(&self) -> Vec<Interval> {
        self.axes.iter().map(|axis| axis.range).collect()
    }

    pub fn held(&self) -> Vec<f64> {
        self.axes.iter().map(|axis| axis.held).collect()
    }

    pub fn point(&self, table: &Table, row: usize) -> Vec<f64> {
        self.axes.iter().map(|axis| coordinate(&table.columns()[axis.column], row)).collect()
    }

    /// Up to `most` evenly spaced rows, without those that lack a value.
    pub fn points(&self, table: &Table, most: usize) -> Vec<Vec<f64>> {
        let rows = (0..table.rows()).step_by(table.rows().div_ceil(most).max(1));
        rows.map(|row| self.point(table, row)).filter(|point| point.iter().all(|x| x.is_finite())).collect()
    }

    /// The formula with a number in place of each input on an axis for which `value` has a coordinate.
    pub fn holding(&self, expr: &Expr, value: impl Fn(usize) -> Option<f64>) -> Expr {
        expr.substitute(|input| {
            let (axis, level) = self.place(input);
            value(axis).map(|x| Expr::constant(level.map_or(x, |level| f64::from(x == level))))
        })
    }

    /// The held value of each axis but the free ones.
    pub fn held_cells(&self, free: &[usize]) -> BTreeMap<String, Cell> {
        let others = self.axes.iter().enumerate().filter(|(index, _)| !free.contains(index));
        let mut cells = BTreeMap::new();
        cells.extend(others.map(|(_, axis)| (axis.name.clone(), axis.cell(axis.held))));
        cells
    }

    /// A sentence that says which ranges an answer holds for. `sides` picks the range or the span.
    pub fn scope(&self, side: fn(&Axis) -> Interval) -> String {
        let any_known = self.axes.iter().any(|axis| axis.is_known);
        let describe = |axis: &Axis| {
            let Interval { low, high, .. } = side(axis);
            let extent = match (low.is_finite(), high.is_finite()) {
                (true, true) => format!("from {} to {}", figure(low), figure(high)),
                (true, false) => format!("from {} up", figure(low)),
                (false, true) => format!("up to {}", figure(high)),
                (false, false) => "of any size".into(),
            };
            let source = match (axis.is_known && side(axis) == axis.range, any_known) {
                (true, _) => " (known)",
                (false, true) => " (as in the table)",
                (false, false) => "",
            };
            format!("{} {extent}{source}", axis.name)
        };
        let ranges: Vec<_> = self.axes.iter().filter(|axis| axis.is_numeric()).map(describe).collect();
        let source = if any_known { "" } else { ", as in the table" };
        if ranges.is_empty() { String::new() } else { format!("For {}{source}.", listed(&ranges)) }
    }
}
