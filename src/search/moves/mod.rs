//! The ways from one tree to the next.

mod grow;
mod inventor;
mod kick;
mod lens;
mod prune;
mod rewrite;
mod waves;

pub use grow::{Grower, Scene};
pub use kick::{kick, pair};
pub use prune::{Cuts, flatten};
pub use rewrite::shorten;
