//! Formulas and reasoning about them, through the library's public interface.

mod algebra;
mod combining;
mod exports;
mod intervals;
mod reasoning;
mod support;
mod syntax;
