//! The factors that one search for the trend may use.
//!
//! The search is greedy. An early wave, or a curve across two inputs, can imitate the truth well enough to keep
//! it out, and has other slopes. A search that lacks such factors then finds a better and shorter trend.

use super::factor::{Factor, Shape};
use super::link::Kind;

#[derive(Clone, Copy, PartialEq)]
pub enum Palette {
    Full,
    /// The first steps toward a logistic fit see two flat levels, which a sigmoid fits at once. A parabola
    /// needs more steps to grow steep, and then has the same boundary and truer slopes, so it gets a head start.
    Plain,
    /// Nothing that turns.
    Level,
    /// Curves of one input that flatten out. Nothing straight, as a product of lines imitates many of theirs.
    Separate,
}

impl Palette {
    /// Those that are tried from scratch against the full one.
    pub const RIVALS: [Self; 2] = [Self::Level, Self::Separate];

    pub fn has(self, factor: &Factor, link: Kind) -> bool {
        use Shape::{Bump, Log, Polynomial, Slot, Step, Uncompressed, Wave};
        match (self, factor.shape) {
            // A step has no slope, and would hide the direction of classes that don't overlap.
            (_, Step) if link == Kind::Odds => false,
            (Self::Full, _) => true,
            (Self::Plain, Polynomial(..=2) | Uncompressed(_) | Slot(_)) => !factor.is_adjustable(),
            (Self::Plain, _) | (Self::Level, Polynomial(2..) | Wave | Bump) => false,
            (Self::Level, _) => true,
            (Self::Separate, shape) => {
                factor.only_input().is_some() && !matches!(shape, Polynomial(_) | Wave | Log)
            }
        }
    }
}
