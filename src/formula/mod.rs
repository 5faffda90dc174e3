//! Formulas: parse, print, evaluate, rewrite, bound and export them.
//!
//! Arithmetic is plain IEEE with nothing protected: `1/0` is infinite, `sqrt(-1)` is NaN, and NaN passes
//! through every operator.

mod algebra;
mod derivative;
mod evaluate;
mod export;
mod expr;
mod interval;
mod lanes;
mod operator;
mod parse;
mod print;
mod proof;
mod real;
mod token;
mod typeset;

pub use algebra::TooLong;
pub use evaluate::{Bound, ColumnError};
pub use export::{ExcelError, Language};
pub use expr::{Expr, Input, Node, Shape};
pub use interval::Interval;
pub use operator::{Notation, Op, Precedence};
pub use parse::{DEEPEST, LONGEST, ParseError, Problem, parse};
pub use print::{number_text, quoted_name, significant};
pub use proof::{Ranges, Trend, Verdict};
pub use real::Real;
pub use typeset::Math;
