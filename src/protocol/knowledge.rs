//! Tasks on knowledge.

tasks! {}
