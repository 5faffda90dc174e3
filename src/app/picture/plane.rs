//! Places a table's rows on the plane of two columns, and holds the other columns still.

use super::{Axis, Mark, Marks, Scale, Stage, rounded};
use crate::survey::{Point, Span};
use crate::table::{Column, MISSING, Values, date_text, number_text};
use std::sync::Arc;

/// A typical value is judged from about this many rows.
const SAMPLE: usize = 1000;
/// The width over which tied rows are spread, where their neighbors are 1 away.
const BAND: f64 = 0.56;
const FEWEST_SPREAD: usize = 50;
const MOST_LEVELS: f64 = 10.0;
/// About how many positions a slider has.
const STEPS: f64 = 200.0;

#[derive(Clone)]
pub struct Plane {
    pub axes: [Axis; 2],
    /// One for each row; NaN if it lacks either column.
    pub points: Arc<Vec<Point>>,
    /// How many rows do.
    pub unplaced: usize,
}

/// An input that isn't an axis, and the value at which a model is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    /// Its span is what a slider covers.
    pub axis: Axis,
    pub value: f64,
    /// Between a slider's positions.
    pub step: f64,
}

/// How a row's mark departs from its kind's plain one, as bits to add to `kind * VARIANTS`.
pub(super) const FLAGGED: u16 = 1;
pub(super) const FAINT: u16 = 2;
pub(super) const HELD_OUT: u16 = 4;
pub(super) const VARIANTS: u16 = 8;

impl Plane {
    /// Numeric columns get the `scales`, and with `span` they cover that in place of their values.
    pub fn new(columns: [&Column; 2], scales: [Scale; 2], span: Option<Span>) -> Self {
        let mut points = vec![[0.0; 2]; columns[0].rows()];
        let axes = [0, 1].map(|axis| {
            let (column, points) = (columns[axis], &mut points[..]);
            match &column.values {
                Values::Number(values) if scales[axis] == Scale::Count => {
                    for row in 0..points.len() {
                        points[row][axis] = values[row] + jitter(row, axis);
                    }
                    let Span { low, high } = Span::of(values);
                    let span = Span { low: low - BAND / 2.0, high: high + BAND / 2.0 };
                    Axis::around(&column.name, span, Scale::Count)
                }
                Values::Number(values) => {
                    for row in 0..points.len() {
                        points[row][axis] = values[row];
                    }
                    Axis::around(&column.name, span.unwrap_or_else(|| Span::of(values)), scales[axis].clone())
                }
                Values::Category { labels, codes } => {
                    for row in 0..points.len() {
                        let code = if codes[row] == MISSING { f64::NAN } else { f64::from(codes[row]) };
                        points[row][axis] = code + jitter(row, axis);
                    }
                    Axis::of_labels(&column.name, labels.clone())
                }
            }
        });
        let unplaced = points.iter().filter(|[x, y]| !(x + y).is_finite()).count();
        Self { axes, points: points.into(), unplaced }
    }

    /// The rows as marks. Each of `kinds` is an index into `plain` times [`VARIANTS`], plus its bits.
    pub(super) fn marks(
        &self,
        plain: &[Mark],
        kinds: Vec<u16>,
        describe: impl Fn(usize) -> String + Send + Sync + 'static,
    ) -> Marks {
        let variant = |index: u16| {
            let mark = Mark {
                flagged: index & FLAGGED != 0,
                faint: index & FAINT != 0,
                ..plain[usize::from(index / VARIANTS)]
            };
            if index & HELD_OUT != 0 { mark.held_out() } else { mark }
        };
        let marks = (0..plain.len() as u16 * VARIANTS).map(variant).collect();
        Marks { points: self.points.clone(), kinds, marks, describe: Some(Arc::new(describe)) }
    }

    /// "weight from 1,613 to 5,140 across, and year from 70 to 82 up".
    pub(super) fn extent(&self) -> String {
        let [across, up] = [0, 1].map(|index| match &self.axes[index] {
            Axis { name, scale: Scale::Labels(_), .. } => name.clone(),
            axis => format!(
                "{} from {} to {}",
                axis.name,
                axis.read(axis.unpadded().low),
                axis.read(axis.unpadded().high)
            ),
        });
        format!("{across} across, and {up} up")
    }
}

/// Whether the numbers are a few whole ones, such as grades or counts, on which rows would hide each other.
pub(super) fn has_few_levels(values: &[f64]) -> bool {
    values.len() >= FEWEST_SPREAD && are_whole(values) && Span::of(values).length() <= MOST_LEVELS
}

fn are_whole(values: &[f64]) -> bool {
    values.iter().all(|&value| value == value.trunc() || value.is_nan())
}

/// Spreads the rows of a category or a level evenly over its band, the same way every time.
fn jitter(row: usize, axis: usize) -> f64 {
    // The plastic number's powers, as fractions of 2³², leave the fewest clumps in two dimensions.
    let share = f64::from((row as u32).wrapping_mul([3_242_174_889, 2_447_445_414][axis])) / 4_294_967_296.0;
    BAND * (share - 0.5)
}

/// A cell as a place on its column's axis.
fn place(column: &Column, row: usize) -> Option<f64> {
    (!column.is_missing(row)).then(|| match &column.values {
        Values::Number(values) => values[row],
        Values::Category { codes, .. } => codes[row].into(),
    })
}

impl Held {
    /// At `chosen`, or else at `row`'s value, or else at the median or the commonest category.
    pub(super) fn new(column: &Column, scale: Scale, chosen: Option<f64>, row: Option<usize>) -> Self {
        let rows = (0..column.rows()).step_by(column.rows() / SAMPLE / 2 * 2 + 1);
        let mut places: Vec<_> = rows.filter_map(|row| place(column, row)).collect();
        places.sort_by(f64::total_cmp);
        let (axis, typical) = match &column.values {
            Values::Number(_) => {
                let axis = Axis { name: column.name.clone(), span: Span::of(&places), scale };
                (axis, places.get(places.len() / 2))
            }
            Values::Category { labels, .. } => {
                let commonest = places.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
                (Axis::of_labels(&column.name, labels.clone()), commonest.map(|run| &run[0]))
            }
        };
        let chosen = chosen.filter(|&value| axis.span.padded(0.01).contains(value));
        let value = chosen.or_else(|| place(column, row?)).or(typical.copied()).unwrap_or(0.0);
        let step = axis.span.round_step(STEPS).max(if are_whole(&places) { 1.0 } else { 0.0 });
        Self { axis, value, step }
    }

    pub fn reading(&self) -> String {
        self.axis.read(self.value)
    }
}

impl Stage {
    /// "Row 7", and a line for each axis and the target.
    pub(super) fn describe_row(&self, row: usize) -> String {
        let columns = [self.axes[0], self.axes[1], self.target];
        let mut text = format!("Row {}", row + 1);
        for (place, &index) in columns.iter().enumerate() {
            let column = self.column(index);
            let cell = match &column.values {
                _ if columns[..place].contains(&index) => continue,
                _ if column.is_missing(row) => "missing".into(),
                Values::Category { labels, codes } => labels[codes[row] as usize].clone(),
                Values::Number(values) if self.scale(index) == Scale::Date => date_text(values[row]),
                Values::Number(values) if values[row].fract() == 0.0 => {
                    number_text(values[row]).replace('-', "−")
                }
                Values::Number(values) => rounded(values[row]),
            };
            text += &format!("\n{}: {cell}", column.name);
        }
        text
    }
}
