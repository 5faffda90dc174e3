//! The `directions` module.
