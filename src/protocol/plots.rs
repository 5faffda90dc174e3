//! Tasks on plots.

tasks! {}
