//! Random formulas and small tables.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use slopewise::{
    formula::{Expr, Input, Node, Op, parse},
    table::{Column, Table},
};

pub const AWKWARD_NAMES: [&str; 14] = [
    "E",
    "lambda",
    "mass (kg)",
    "2θ",
    "a-b",
    "sin",
    "pi",
    "x²",
    "row",
    "np",
    "back`tick",
    "q\"'); system('x') #\\",
    "two\nlines",
    "${x} % _ & 😀",
];

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn formula(text: &str) -> Expr {
    parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn numbers(columns: &[(&str, &[f64])]) -> Table {
    Table::new(columns.iter().map(|(name, values)| Column::number(*name, values.to_vec())).collect()).unwrap()
}

pub fn formulas_of(leaves: impl Strategy<Value = Expr> + 'static) -> impl Strategy<Value = Expr> {
    let arithmetic = [Op::Add, Op::Sub, Op::Mul, Op::Div];
    let operators = [&Op::ALL[..], &arithmetic, &arithmetic].concat();
    leaves.prop_recursive(5, 32, 2, move |inner| {
        (select(operators.clone()), inner.clone(), inner)
            .prop_map(|(op, a, b)| if op.arity() == 1 { Expr::unary(op, a) } else { Expr::binary(op, a, b) })
    })
}

/// Formulas in `x` and `y`.
pub fn formulas() -> impl Strategy<Value = Expr> {
    formulas_of(prop_oneof![
        3 => select(&["x", "y"][..]).prop_map(Expr::column),
        2 => select(&[-3.0, -2.0, -1.0, -0.5, 0.0, 0.1, 0.5, 1.0, 2.0, 3.0, 4.7][..]).prop_map(Expr::constant),
    ])
}

pub fn at(expr: &Expr, x: f64, y: f64) -> f64 {
    expr.value(|input: &Input| if input.is("x") { x } else { y })
}

/// Whether every part of the formula is of moderate size here, and no operand is all but zero, where
/// rounding could decide a sign.
pub fn is_tame(expr: &Expr, x: f64, y: f64) -> bool {
    expr.nodes().iter().enumerate().all(|(root, node)| {
        matches!(node, Node::Constant(_)) || (1e-4..1e4).contains(&at(&expr.subtree(root), x, y).abs())
    })
}
