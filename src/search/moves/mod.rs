//! The ways from one tree to the next.

mod grow;
mod inventor;
mod kick;
mod lens;
mod pool;
mod prune;
mod waves;

pub use grow::{Grower, Scene};
pub use kick::kick;
pub use prune::Cuts;
