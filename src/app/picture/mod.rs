//! Pictures as plain data, and their geometry. Never touches a canvas.

mod view;

pub use view::{View, ViewKind};
