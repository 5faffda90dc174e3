//! The `tree` module.
