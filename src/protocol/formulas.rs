//! Tasks on formulas.

tasks! {}
