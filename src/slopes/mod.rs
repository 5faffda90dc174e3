//! The `slopes` module.

pub mod neighbors;
