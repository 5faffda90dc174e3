//! The `sample` module.
