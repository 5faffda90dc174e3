//! Converts between the user's units and the search's.
//!
//! A column keeps its own units if single precision can hold them, since a law is shortest in those.
//! Otherwise it is shifted by a round number and scaled by a power of ten, which leave constants short.

use super::tree::{Kind, Tree};

/// The search's value is (the user's − shift) / scale.
#[derive(Clone, Copy, PartialEq)]
pub struct Unit {
    shift: f64,
    scale: f64,
}

pub struct Units {
    pub features: Vec<Unit>,
    pub target: Unit,
}

impl Unit {
    pub const SAME: Self = Self { shift: 0.0, scale: 1.0 };

    pub fn for_range(low: f64, high: f64) -> Self {
        let power_of_ten = |value: f64| libm::pow(10.0, libm::log10(value).floor());
        let (width, middle) = (high - low, low.midpoint(high));
        let far = width > 0.0 && middle.abs() > 30.0 * width;
        let shift = if far { (middle / power_of_ten(width)).round() * power_of_ten(width) } else { 0.0 };
        let reach = (high - shift).abs().max((low - shift).abs());
        let plain = reach < f64::MIN_POSITIVE || (1e-3..1e5).contains(&reach);
        Self { shift, scale: if plain { 1.0 } else { power_of_ten(reach) } }
    }

    pub fn inward(self, value: f64) -> f64 {
        (value - self.shift) / self.scale
    }

    pub fn outward(self, value: f64) -> f64 {
        value * self.scale + self.shift
    }

    fn to_search(self, user: Tree) -> Tree {
        if self == Self::SAME { user } else { user.affine(1.0 / self.scale, -self.shift / self.scale) }
    }

    fn to_user(self, search: Tree) -> Tree {
        if self == Self::SAME { search } else { search.affine(self.scale, self.shift) }
    }
}

impl Units {
    /// Whether the tree reads the same in both systems.
    pub fn leave_alone(&self, tree: &Tree) -> bool {
        let same =
            |node: &&Tree| !matches!(node.kind, Kind::Input(at) if self.features[at as usize] != Unit::SAME);
        self.target == Unit::SAME && tree.nodes().iter().all(same)
    }

    pub fn inward(&self, tree: Tree) -> Tree {
        self.target.to_search(self.converting(tree, Unit::to_user)).tidy()
    }

    pub fn outward(&self, tree: Tree) -> Tree {
        self.target.to_user(self.converting(tree, Unit::to_search)).tidy()
    }

    fn converting(&self, mut tree: Tree, convert: fn(Unit, Tree) -> Tree) -> Tree {
        tree.edit(&mut |node| {
            if let Kind::Input(at) = node.kind {
                *node = convert(self.features[at as usize], node.clone());
            }
        });
        tree
    }
}
