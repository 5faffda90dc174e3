//! Formulas and reasoning about them, through the library's public interface.

mod algebra;
mod intervals;
mod support;
mod syntax;
