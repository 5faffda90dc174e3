//! Tasks on reasoning.

tasks! {}
