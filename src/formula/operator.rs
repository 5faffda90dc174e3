//! The one table of operators. Parsing, printing, evaluating, differentiating, bounding and exporting
//! all read it, and so does the search. A new operator is one more row, written in the methods of [`Real`].

use super::{lanes::Lanes, real::Real};
use wide::f32x4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Infix(Precedence),
    /// A minus sign before the operand.
    Minus,
    /// `^2` after the operand.
    Squared,
    Call,
}

/// How tightly a printed formula holds together, from loosest to tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Sum,
    Product,
    Minus,
    Power,
    Atom,
}

macro_rules! operators {
    (|$a:ident, $b:ident, $value:ident, $k:ident| $(
        $op:ident($($operand:ident),+) {
            name: $name:literal, print: $notation:expr, value: $how:expr, partials: [$($partial:expr),+],
            code: $code:expr $(,)?
        }
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Op {
            $($op),*
        }

        impl Op {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$op),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$op => $name),* }
            }

            #[inline]
            pub const fn arity(self) -> usize {
                match self { $(Self::$op => [$(stringify!($operand)),+].len()),* }
            }

            pub const fn notation(self) -> Notation {
                use {Notation::*, Precedence::{Power, Product, Sum}};
                match self { $(Self::$op => $notation),* }
            }

            /// The operator's symbol or function in Python, R, JavaScript and Excel.
            pub const fn spellings(self) -> [&'static str; 4] {
                match self { $(Self::$op => $code),* }
            }

            /// The operator's value. One that takes a single operand ignores `b`.
            #[inline(always)]
            pub fn value<T: Real>(self, $a: T, $b: T) -> T {
                match self { $(Self::$op => $how),* }
            }

            /// The derivatives by `a` and by `b`, given the operator's `value` there.
            #[inline(always)]
            pub fn partials<T: Real>(self, $a: T, $b: T, $value: T) -> [T; 2] {
                let $k = T::constant;
                match self { $(Self::$op => operators!(@pair $k, $($partial),+)),* }
            }

            /// Fills `out` with the value for each row. For one operand, pass `a` twice.
            pub fn values_f32(self, a: &[f32], b: &[f32], out: &mut [f32]) {
                match self { $(Self::$op => by_lanes([a, b], [out], |[a, b]| [Self::$op.value(a, b)])),* }
            }

            /// Fills `out` with the derivatives by `a` and by `b` for each row.
            pub fn partials_f32(self, a: &[f32], b: &[f32], values: &[f32], out: [&mut [f32]; 2]) {
                match self {
                    $(Self::$op => by_lanes([a, b, values], out, |[a, b, v]| Self::$op.partials(a, b, v))),*
                }
            }

            /// Replaces each row of `a` with the operator's value.
            pub fn apply_f64(self, a: &mut [f64], b: &[f64]) {
                match self {
                    $(Self::$op => a.iter_mut().zip(b).for_each(|(a, &b)| *a = Self::$op.value(*a, b))),*
                }
            }
        }
    };
    (@pair $k:ident, $first:expr) => { [$first, $k(0.0)] };
    (@pair $k:ident, $first:expr, $second:expr) => { [$first, $second] };
}

operators! { |a, b, value, k|
    Add(a, b) {
        name: "+", print: Infix(Sum), value: a + b, partials: [k(1.0), k(1.0)],
        code: ["+", "+", "+", "+"],
    }
    Sub(a, b) {
        name: "-", print: Infix(Sum), value: a - b, partials: [k(1.0), k(-1.0)],
        code: ["-", "-", "-", "-"],
    }
    Mul(a, b) {
        name: "*", print: Infix(Product), value: a * b, partials: [b, a],
        code: ["*", "*", "*", "*"],
    }
    Div(a, b) {
        name: "/", print: Infix(Product), value: a / b, partials: [k(1.0) / b.clone(), -a / b.square()],
        code: ["/", "/", "/", "/"],
    }
    Neg(a) {
        name: "neg", print: Minus, value: -a, partials: [k(-1.0)],
        code: ["-", "-", "-", "-"],
    }
    Square(a) {
        name: "square", print: Squared, value: a.square(), partials: [k(2.0) * a],
        code: ["**2", "^2", " ** 2", "^2"],
    }
    Pow(a, b) {
        name: "pow", print: Infix(Power), value: a.pow(b),
        partials: [b.clone() * a.clone().pow(b - k(1.0)), value * a.log()],
        code: ["power", "power", "power", "POWER"],
    }
    Sqrt(a) {
        name: "sqrt", print: Call, value: a.sqrt(), partials: [k(0.5) / value],
        code: ["np.sqrt", "sqrt", "Math.sqrt", "SQRT"],
    }
    Exp(a) {
        name: "exp", print: Call, value: a.exp(), partials: [value],
        code: ["np.exp", "exp", "Math.exp", "EXP"],
    }
    Log(a) {
        name: "log", print: Call, value: a.log(), partials: [k(1.0) / a],
        code: ["np.log", "log", "Math.log", "LN"],
    }
    Sin(a) {
        name: "sin", print: Call, value: a.sin(), partials: [a.cos()],
        code: ["np.sin", "sin", "Math.sin", "SIN"],
    }
    Cos(a) {
        name: "cos", print: Call, value: a.cos(), partials: [-a.sin()],
        code: ["np.cos", "cos", "Math.cos", "COS"],
    }
    Tanh(a) {
        name: "tanh", print: Call, value: a.tanh(), partials: [k(1.0) - value.square()],
        code: ["np.tanh", "tanh", "Math.tanh", "TANH"],
    }
    Abs(a) {
        name: "abs", print: Call, value: a.abs(), partials: [a.sign()],
        code: ["np.abs", "abs", "Math.abs", "ABS"],
    }
    Min(a, b) {
        name: "min", print: Call, value: a.least(b), partials: [step(b.clone() - a.clone()), step(a - b)],
        code: ["np.minimum", "pmin", "Math.min", "MIN"],
    }
    Max(a, b) {
        name: "max", print: Call, value: a.greatest(b), partials: [step(a.clone() - b.clone()), step(b - a)],
        code: ["np.maximum", "pmax", "Math.max", "MAX"],
    }
}

impl Op {
    /// The operator with this name, or with a common other one such as `ln` or `^`.
    pub fn named(name: &str) -> Option<Self> {
        let name = match name {
            "ln" => "log",
            "^" | "**" | "power" => "pow",
            "−" => "-",
            "×" => "*",
            "÷" => "/",
            other => other,
        };
        Self::ALL.into_iter().find(|op| op.name() == name)
    }
}

/// 0 below zero and 1 above it.
#[inline(always)]
fn step<T: Real>(x: T) -> T {
    (x.sign() + T::constant(1.0)) / T::constant(2.0)
}

/// Maps rows four at a time. The first output's length is the number of rows.
#[inline(always)]
fn by_lanes<const I: usize, const O: usize>(
    inputs: [&[f32]; I],
    mut outputs: [&mut [f32]; O],
    kernel: impl Fn([Lanes; I]) -> [Lanes; O],
) {
    let rows = outputs[0].len();
    let whole = rows / 4;
    let from = inputs.map(|input| &input.as_chunks::<4>().0[..whole]);
    let mut to = outputs.each_mut().map(|output| &mut output.as_chunks_mut::<4>().0[..whole]);
    for chunk in 0..whole {
        let results = kernel(std::array::from_fn(|input| Lanes(f32x4::from_array(from[input][chunk]))));
        for (output, result) in to.iter_mut().zip(results) {
            output[chunk] = result.0.to_array();
        }
    }
    for row in 4 * whole..rows {
        let results = kernel(std::array::from_fn(|input| Lanes(f32x4::splat(inputs[input][row]))));
        for (output, result) in outputs.iter_mut().zip(results) {
            output[row] = result.0.to_array()[0];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Op;

    fn assert_close(op: Op, at: (f32, f32), found: f32, expected: f64) {
        let expected = expected as f32;
        let same = found == expected || (found.is_nan() && expected.is_nan());
        let close = (found - expected).abs() <= 1e-5 * expected.abs() + 1e-6;
        assert!(same || close, "{op:?} at {at:?} gives {found}, not {expected}");
    }

    #[test]
    fn lanes_agree_with_double_precision() {
        let points = [-300.0, -7.3, -2.0, -0.29, 0.0, 1e-3, 0.31, 1.0, 3.0, 20.5, 1000.0, f32::NAN];
        let pairs = points.iter().flat_map(|&a| [-3.0, -0.5, 2.0, 4.25, f32::NAN].map(|b| (a, b)));
        let (a, b): (Vec<f32>, Vec<f32>) = pairs.skip(1).unzip();
        for op in Op::ALL {
            let [mut values, mut by_a, mut by_b] = [(); 3].map(|()| vec![0.0; a.len()]);
            op.values_f32(&a, &b, &mut values);
            op.partials_f32(&a, &b, &values, [&mut by_a, &mut by_b]);
            for row in 0..a.len() {
                let (at, x, y) = ((a[row], b[row]), f64::from(a[row]), f64::from(b[row]));
                let value = op.value(x, y);
                assert_close(op, at, values[row], value);
                if value.is_finite() {
                    let partials = op.partials(x, y, value);
                    assert_close(op, at, by_a[row], partials[0]);
                    assert_close(op, at, by_b[row], partials[1]);
                }
            }
        }
    }
}
