//! Names a boundary that is a line or a conic in the plane.

use crate::formula::{Expr, Op, Shape};
use crate::reason::{space::Axis, wording::figure};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// Smaller than this share of the terms that cancel to make it, a number counts as zero.
const ROUNDING: f64 = 1e-11;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Curve {
    #[default]
    Line,
    Circle,
    Ellipse,
    Parabola,
    Hyperbola,
    CrossingLines,
    ParallelLines,
}

/// Lengths and angles are in the inputs' own units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Figure {
    pub curve: Curve,
    /// The center, a parabola's vertex, or a point on or midway between lines.
    pub center: [f64; 2],
    /// Half of each axis: an ellipse's longer one first, a hyperbola's real one first.
    pub semi_axes: Option<[f64; 2]>,
    /// Of the first axis or the lines, in degrees from the x axis, from 0 to 180.
    pub angle: f64,
    /// Of the whole circle or ellipse, also where it leaves the ranges.
    pub area: Option<f64>,
    /// Whether the inside of a circle or ellipse is the positive side.
    pub positive_inside: Option<bool>,
}

fn cancelled(a: f64, b: f64) -> f64 {
    if (a + b).abs() <= ROUNDING * a.abs() { 0.0 } else { a + b }
}

/// The figure on which `expr`, a formula in the two axes alone, is zero.
pub fn figure_of(expr: &Expr, axes: [&Axis; 2]) -> Option<Figure> {
    let inner = unwrapped(expr.simplify(), 0.0)?;
    figure_of_polynomial(&inner, axes).or_else(|| {
        // The denominator's sign may change, so the numerator says nothing about the inside.
        let figure = figure_of_polynomial(&inner.as_fraction()?.0, axes)?;
        Some(Figure { positive_inside: None, ..figure })
    })
}

/// A formula with the sign of `expr - level`, without the roots, logarithms and exponentials around it:
/// `2*sqrt(x^2 + y^2) - 6` becomes `x^2 + y^2 - 9`. `None` if `expr` never passes the level.
fn unwrapped(expr: Expr, level: f64) -> Option<Expr> {
    let scaled =
        |inner, by: f64| unwrapped(inner, level / by).map(|inner| if by < 0.0 { -inner } else { inner });
    let whole = || Some(expr.clone() - Expr::constant(level));
    match expr.shape() {
        Shape::Unary(Op::Neg, inner) => scaled(inner, -1.0),
        Shape::Unary(Op::Sqrt | Op::Exp, _) if level <= 0.0 => None,
        Shape::Unary(Op::Sqrt, inner) => unwrapped(inner, level * level),
        Shape::Unary(Op::Exp, inner) => unwrapped(inner, libm::log(level)),
        Shape::Unary(Op::Log, inner) => unwrapped(inner, libm::exp(level)),
        Shape::Binary(op, a, b) => match (op, a.as_constant(), b.as_constant()) {
            (Op::Add | Op::Sub, _, Some(number)) => unwrapped(a, op.value(level, -number)),
            (Op::Sub, Some(number), _) => unwrapped(b, number - level).map(|inner| -inner),
            (Op::Mul, Some(number), _) => scaled(b, number),
            (Op::Div, _, Some(number)) => scaled(a, 1.0 / number),
            _ => whole(),
        },
        _ => whole(),
    }
}

fn figure_of_polynomial(expr: &Expr, axes: [&Axis; 2]) -> Option<Figure> {
    // Expanding about the middle keeps the digits of inputs that are far from zero, such as dates.
    let origin = axes
        .map(|axis| if axis.span.middle().abs() > 10.0 * axis.scale() { axis.span.middle() } else { 0.0 });
    let shifted = expr.substitute(|input| {
        let axis = axes.iter().position(|axis| input.is(&axis.name))?;
        Some(Expr::from(input.clone()) + Expr::constant(origin[axis]))
    });
    let mut terms = [[0.0; 3]; 3];
    let powers = |expr: &Expr, axis: &Axis| expr.powers_of(&Expr::column(&axis.name), &axis.name);
    for (i, coefficient) in powers(&shifted, axes[0])? {
        for (j, coefficient) in powers(&coefficient, axes[1])? {
            let fits = [i, j, i + j].iter().all(|power| [0.0, 1.0, 2.0].contains(power));
            *fits.then(|| &mut terms[i as usize][j as usize])? = coefficient.as_constant()?;
        }
    }
    let mut figure = classify(terms)?;
    figure.center = [0, 1].map(|axis| figure.center[axis] + origin[axis] + 0.0);
    figure.angle = figure.angle.to_degrees().rem_euclid(180.0) + 0.0;
    figure.center.iter().all(|x| x.is_finite()).then_some(figure)
}

/// `terms[i][j]` multiplies xⁱyʲ. The angle is returned in radians.
fn classify(terms: [[f64; 3]; 3]) -> Option<Figure> {
    let [[f, e, c], [d, b, _], [a, _, _]] = terms;
    let plain = |curve, center, angle| Some(Figure { curve, center, angle, ..Figure::default() });
    if [a, b, c] == [0.0; 3] {
        let length = libm::hypot(d, e);
        return plain(Curve::Line, [d, e].map(|slope| -f / length * slope / length), libm::atan2(d, -e));
    }
    // The eigenvalues of the quadratic part. The smaller comes from the determinant, which keeps its digits.
    let determinant = cancelled(a * c, -b * b / 4.0);
    let sign = if a + c < 0.0 { -1.0 } else { 1.0 };
    let steep = (a + c + sign * libm::hypot(a - c, b)) / 2.0;
    let flat = determinant / steep;
    let flat_angle = libm::atan2(sign * b, sign * (a - c)) / 2.0 + PI / 2.0;
    if determinant == 0.0 {
        // In coordinates u along the flat direction and v across it: steep·v² + across·v + along·u + f.
        let (sin, cos) = libm::sincos(flat_angle);
        let (along, across) = (d * cos + e * sin, e * cos - d * sin);
        let v = -across / (2.0 * steep);
        let rest = cancelled(f, across * v / 2.0);
        let at = |u: f64| [u * cos - v * sin, u * sin + v * cos];
        return match along.abs() > ROUNDING * across.abs() {
            true => plain(Curve::Parabola, at(-rest / along), flat_angle),
            false if rest * steep < 0.0 => plain(Curve::ParallelLines, at(0.0), flat_angle),
            false => None,
        };
    }
    let center =
        [cancelled(b * e, -2.0 * c * d), cancelled(b * d, -2.0 * a * e)].map(|x| x / (4.0 * determinant));
    let at_center = cancelled(f, cancelled(d * center[0], e * center[1]) / 2.0);
    let [long, short] = [flat, steep].map(|eigenvalue| (at_center / eigenvalue).abs().sqrt());
    let (curve, semi_axes, angle) = match (determinant > 0.0, at_center * steep) {
        (true, 0.0..) => return None,
        (true, _) if cancelled(long, -short) == 0.0 => (Curve::Circle, [long, long], 0.0),
        (true, _) => (Curve::Ellipse, [long, short], flat_angle),
        (false, 0.0) => return plain(Curve::CrossingLines, center, flat_angle),
        (false, 0.0..) => (Curve::Hyperbola, [long, short], flat_angle),
        (false, _) => (Curve::Hyperbola, [short, long], flat_angle + PI / 2.0),
    };
    let is_closed = determinant > 0.0;
    let (area, positive_inside) =
        (is_closed.then_some(PI * long * short), is_closed.then_some(at_center > 0.0));
    Some(Figure { curve, center, semi_axes: Some(semi_axes), angle, area, positive_inside })
}

impl Figure {
    /// "an ellipse with center (1, 2), …".
    pub(super) fn phrase(&self, x: &str) -> String {
        let center = format!("({}, {})", figure(self.center[0]), figure(self.center[1]));
        let [first, second] = self.semi_axes.unwrap_or_default().map(figure);
        let area = figure(self.area.unwrap_or_default());
        let angle = format!("at {}° to the {x} axis", figure((self.angle * 100.0).round() / 100.0));
        match self.curve {
            Curve::Line => format!("a straight line through {center}, {angle}"),
            Curve::Circle => format!("a circle with center {center}, radius {first} and area {area}"),
            Curve::Ellipse => {
                format!(
                    "an ellipse with center {center}, semi-axes {first} and {second}, and area {area}. Its long axis lies {angle}"
                )
            }
            Curve::Parabola => format!("a parabola with vertex {center}, whose axis lies {angle}"),
            Curve::Hyperbola => {
                format!(
                    "a hyperbola with center {center} and semi-axes {first} and {second}. Its vertices lie {angle}"
                )
            }
            Curve::CrossingLines => format!("two straight lines that cross at {center}"),
            Curve::ParallelLines => format!("two parallel lines {angle}, one on each side of {center}"),
        }
    }
}
