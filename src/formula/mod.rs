//! The `formula` module.
