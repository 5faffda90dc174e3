//! Makes a fitted tree shorter by pinning a constant: to 0, to ±1, or to another's value.

use crate::formula::Op;
use crate::search::fitting::{Bowl, Fitter, ONES, Pin, Program, lanes};
use crate::search::random::Random;
use crate::search::tree::{Kind, Tree};

/// The cuts that could be made in a tree.
pub struct Cuts {
    bowl: Bowl,
    pub list: Vec<Cut>,
}

#[derive(Clone, Copy)]
pub struct Cut {
    pin: Pin,
    /// The predicted rise in the loss.
    pub price: f64,
    /// Roughly how many nodes go.
    pub saving: usize,
}

impl Cuts {
    /// `fitter` must hold the tree.
    pub fn of(tree: &Tree, fitter: &mut Fitter, classes: bool) -> Option<Self> {
        let bowl = fitter.bowl()?;
        let (program, nodes) = (&fitter.program, tree.nodes());
        let site =
            |slot| program.slots.iter().position(|&other| other == slot).expect("sums and terms are sites");
        let mut list = Vec::new();
        let mut add = |constant, value, times, saving| {
            let pin = Pin { constant, value, times };
            list.push(Cut { pin, price: bowl.price(pin), saving });
        };
        for index in 0..program.free.len() {
            let weight = program.constant(index);
            if weight.term == ONES {
                add(index, 0.0, None, 2);
                continue;
            }
            let (sum, term) = (site(weight.sum), nodes[site(weight.term)]);
            if nodes[sum].parts.len() > 1 {
                add(index, 0.0, None, 2 + 3 * term.nodes().len() / 2);
            }
            // Only the sign of a boundary counts, so its outer weights can be pinned only to each other.
            if !(classes && weight.sum == program.root()) {
                add(index, weight.value.signum(), None, 2);
            }
            let in_exponent = nodes.get(sum + 1).is_some_and(|parent| parent.kind == Kind::Call(Op::Exp));
            if in_exponent && term.kind == Kind::Call(Op::Log) {
                add(index, (2.0 * weight.value).round() / 2.0, None, 3);
            }
            for other in (0..index).filter(|&other| program.constant(other).sum == weight.sum) {
                add(index, (weight.value * program.constant(other).value).signum(), Some(other), 2);
            }
        }
        Some(Self { bowl, list })
    }

    /// The tree after a cut, with the other constants making up for it.
    pub fn make(mut self, cut: Cut, tree: &Tree, program: &mut Program) -> Tree {
        let mut tree = tree.clone();
        self.bowl.impose(cut.pin);
        program.set_constants(&self.bowl.constants);
        program.store(&mut tree);
        tree
    }
}

/// Replaces a subtree that matters little by its mean. `fitter` must hold the tree.
pub fn flatten(tree: &Tree, fitter: &mut Fitter, random: &mut Random) -> Option<Tree> {
    let Fitter { program, linearized, .. } = fitter;
    program.backward(&linearized.scales, true);
    let mut effect = vec![0.0; linearized.scales.len()];
    let rate = |(site, &slot): (usize, &usize)| {
        let adjoint = &program.adjoints[slot];
        lanes::multiply(&mut effect, adjoint, &program.values[slot]);
        let mean = lanes::dot(&effect, adjoint) / lanes::dot(adjoint, adjoint);
        lanes::add_scaled(&mut effect, -mean, adjoint);
        (lanes::dot(&effect, &effect) * random.log_between(0.01, 1.0), site, mean)
    };
    let rated = program.slots.iter().enumerate().map(rate).filter(|&(harm, ..)| harm > 0.0);
    let (_, site, mean) = rated.min_by(|a, b| a.0.total_cmp(&b.0))?;
    program.spend(4 * program.slots.len() as u64);
    Some(tree.replacing(site, &Tree::constant(mean.into())))
}
