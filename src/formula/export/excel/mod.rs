//! A cell formula for the table's first data row.
//!
//! A sheet has no infinity, so ±1E+300 stands for it, and [`guard`] gives each operator IEEE's answer
//! for it. An undefined value is an error. `LET` isn't used, since many spreadsheets lack it.

mod guard;

use crate::crew::Crew;
use crate::formula::{Expr, Interval, Node, Op, Real};
use crate::table::{Placement, Table};
use guard::{Needs, Part};

/// Excel's limits on a formula's length and nesting, on a string in it, and on an angle.
const MOST_CHARACTERS: usize = 8192;
const MOST_LEVELS: usize = 64;
const LONGEST_STRING: usize = 255;
const LARGEST_ANGLE: f64 = 134_217_728.0;
const INFINITE: f64 = 1e300;
/// A sheet rounds a difference to zero where it is less than this share of its operands.
const SNAP: f64 = 16.0 * f64::EPSILON;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ExcelError {
    #[error(
        "Excel has no infinity, and with its guards for that this formula is too long or too deeply nested for a cell. Choose a shorter formula or another language."
    )]
    TooLong,
    #[error(
        "A label in the formula is longer than Excel's limit of {LONGEST_STRING} characters. Shorten it."
    )]
    LongLabel,
    #[error(
        "Excel would give row {} another class, because a number or an angle there is too large or too small for it. Export to another language.", .0 + 1
    )]
    OutOfRange(usize),
}

pub(super) async fn cell_formula(
    expr: &Expr,
    table: &Table,
    placement: &Placement,
    crew: Crew<'_>,
) -> Result<String, ExcelError> {
    let labels = expr.inputs().into_iter().filter_map(|input| input.label.clone());
    if labels.map(|label| label.encode_utf16().count()).any(|length| length > LONGEST_STRING) {
        return Err(ExcelError::LongLabel);
    }
    let seen = needs_on_rows(expr, table, crew).await?;
    let anywhere = |(seen, possible): (&Needs, bool)| Needs { infinity: seen.infinity || possible, ..*seen };
    let all: Vec<_> = seen.iter().zip(may_be_infinite(expr)).map(anywhere).collect();
    // Without the guards that these rows don't need, another row may give an error, but never a wrong class.
    [all, seen].iter().find_map(|needs| write(expr, table, placement, needs)).ok_or(ExcelError::TooLong)
}

fn write(expr: &Expr, table: &Table, placement: &Placement, needs: &[Needs]) -> Option<String> {
    let cell = |column: &str| placement.cell(table.index_of(column).expect("the columns were checked"));
    let is_numeric = |column: &str| table.column(column).is_ok_and(|column| column.numbers().is_some());
    let mut needs = needs.iter();
    let whole = expr.fold(|node, a: Option<Option<Part>>, b| {
        let needs = *needs.next()?;
        let part = match node {
            Node::Constant(value) => Part::number(*value),
            Node::Input(input) => match (&input.label, cell(&input.column)) {
                (None, cell) => Part::cell(cell, needs),
                (Some(label), cell) => match label.parse::<f64>() {
                    Ok(level) if is_numeric(&input.column) => {
                        Part::flag(format!("{cell}={}", Part::number(level).text))
                    }
                    _ => Part::flag(format!("EXACT({cell},{})", string(label))),
                },
            },
            Node::Apply(op) => {
                let a = a??;
                guard::apply(*op, &a, b.unwrap_or(Some(a.clone())).as_ref()?, needs)
            }
        };
        (part.text.len() <= MOST_CHARACTERS).then_some(part)
    })?;
    // A sheet takes an empty cell for zero.
    let mut tests: Vec<_> = Vec::new();
    for input in expr.inputs() {
        let cell = cell(&input.column);
        let test =
            if is_numeric(&input.column) { format!("ISNUMBER({cell})") } else { format!("{cell}<>\"\"") };
        if !tests.contains(&test) {
            tests.push(test);
        }
    }
    let text = match &tests[..] {
        [] => format!("={}", whole.text),
        _ => format!("=IF(AND({}),{},NA())", tests.join(","), whole.text),
    };
    (text.len() <= MOST_CHARACTERS && levels(&text) <= MOST_LEVELS).then_some(text)
}

/// For each node, whether some row could make it infinite. Overflow in plain products isn't counted.
fn may_be_infinite(expr: &Expr) -> Vec<bool> {
    let mut possible = Vec::new();
    expr.fold(|node, a: Option<(Interval, bool)>, b| {
        let (bounds, infinite) = match (node, a) {
            (Node::Apply(op), Some(a)) => {
                let b = b.unwrap_or(a);
                let bounds = op.value(a.0, b.0);
                let is_whole_power = b.0.width() == 0.0 && b.0.low > 0.0 && b.0.low.fract() == 0.0;
                let starts = match op {
                    Op::Div => b.0.contains(0.0),
                    Op::Log => a.0.contains(0.0),
                    Op::Exp => true,
                    Op::Pow => !is_whole_power,
                    _ => false,
                };
                (bounds, (starts || a.1 || b.1) && bounds.abs().high >= INFINITE)
            }
            (Node::Constant(value), _) => (Interval::point(*value), false),
            _ => (Interval::ALL, false),
        };
        possible.push(infinite);
        (bounds, infinite)
    });
    possible
}

/// Computes the rows as a guarded sheet would, and notes what each node needs for that.
async fn needs_on_rows(expr: &Expr, table: &Table, crew: Crew<'_>) -> Result<Vec<Needs>, ExcelError> {
    const ROWS: usize = 512;
    let mut needs = vec![Needs::default(); expr.size()];
    let values = |expr: &Expr, first: usize| {
        let mut values = vec![0.0; ROWS.min(table.rows() - first)];
        expr.bind(table).expect("the columns were checked").fill(first, &mut values);
        values
    };
    for first in (0..table.rows()).step_by(ROWS) {
        let mut node_needs = needs.iter_mut();
        let on_sheet = expr.fold(|node, a: Option<Vec<f64>>, b| {
            let needs = node_needs.next().expect("there is one for each node");
            let mut results = match (node, a) {
                (Node::Apply(op), Some(a)) => {
                    let on_row = |(&a, &b): (&f64, &f64)| match (op, op.value(a, b)) {
                        (Op::Sin | Op::Cos, _) if a.abs() >= LARGEST_ANGLE => f64::NAN,
                        (Op::Add | Op::Sub, value) if value != 0.0 && value.abs() < SNAP * a.abs() => {
                            needs.last_digits = true;
                            value
                        }
                        (Op::Square | Op::Pow, value) if a != 0.0 && value.abs() < f64::MIN_POSITIVE => {
                            needs.underflow = true;
                            0.0 * value
                        }
                        (_, value) if value.is_subnormal() => 0.0 * value,
                        (_, value) => value,
                    };
                    a.iter().zip(b.as_ref().unwrap_or(&a)).map(on_row).collect()
                }
                _ => values(&Expr::from_postfix([node.clone()]), first),
            };
            for value in results.iter_mut().filter(|value| value.abs() >= INFINITE) {
                (*value, needs.infinity) = (*value * f64::INFINITY, true);
            }
            results
        });
        let side = |value: &f64| (*value > 0.0, value.is_nan());
        if let Some(row) = values(expr, first).iter().zip(&on_sheet).position(|(a, b)| side(a) != side(b)) {
            return Err(ExcelError::OutOfRange(first + row));
        }
        crew.breathe().await;
    }
    Ok(needs)
}

fn string(label: &str) -> String {
    let escape = |letter: char| match letter {
        '"' => "\"\"".into(),
        '\0'..' ' => format!("\"&CHAR({})&\"", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", label.chars().map(escape).collect::<String>())
}

/// The deepest nesting of brackets outside strings.
fn levels(text: &str) -> usize {
    let (mut level, mut deepest) = (0, 0);
    for letter in text.split('"').step_by(2).flat_map(str::chars) {
        level = level + usize::from(letter == '(') - usize::from(letter == ')');
        deepest = deepest.max(level);
    }
    deepest
}
