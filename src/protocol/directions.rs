//! Tasks on directions.

tasks! {}
