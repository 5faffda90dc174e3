//! The `slopes` module.
