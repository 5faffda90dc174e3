//! The `reason` module.
