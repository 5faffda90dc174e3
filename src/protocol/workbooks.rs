//! Tasks on workbooks.

tasks! {}
