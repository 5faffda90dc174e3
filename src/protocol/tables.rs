//! Tasks on tables.

tasks! {}
