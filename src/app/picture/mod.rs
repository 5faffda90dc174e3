//! Pictures as plain data: which scene the state calls for, and its geometry. Never touches a canvas.

// What any picture is made of.
mod axis;
mod calendar;
mod diagram;
mod frame;
mod raster;
mod scene;
mod surface;

// The pictures of this app.
mod charts;
mod choice;
mod fits;
mod overlay;
mod painting;
mod plane;
mod sheets;
mod signs;
mod stage;
mod trees;
mod view;

pub use axis::{Axis, Scale, rounded};
pub use charts::{learning_scene, pareto_scene, slope_scene};
pub use diagram::{Diagram, Layout, Node};
pub use frame::{Frame, Rect, Share};
pub use overlay::Overlay;
pub use painting::{Brush, CLASS_NAMES, blank_painting, dab};
pub use plane::{Held, Plane};
pub use raster::{Raster, Rgb, mix, pixel, ramp};
pub use scene::{Body, Chart, Ink, Key, Layer, Mark, Marks, Region, Scene, Shape, Stroke, Swatch};
pub use signs::SIGN_WORDS;
pub use stage::{Answers, Fits, Signs, Stage, Topic};
pub use surface::{HEIGHT, Surface, Turn};
pub use view::{View, ViewKind};

#[cfg(test)]
mod tests;
