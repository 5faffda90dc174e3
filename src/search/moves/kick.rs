//! Blind edits of a tree: mutation and crossover.

use super::rewrite::rewrite;
use crate::formula::Op;
use crate::search::fitting::Sample;
use crate::search::random::Random;
use crate::search::tree::{Kind, Tree, loose};

pub fn kick(tree: &Tree, donor: Option<&Tree>, sample: &Sample, random: &mut Random) -> Option<Tree> {
    let (nodes, features) = (tree.nodes(), sample.features.count());
    (0..12).find_map(|_| {
        let site = random.below(nodes.len());
        let node = nodes[site];
        let new = match random.below(20) {
            0..5 => drop_part(node, random)?,
            5 | 6 => node.parts.get(random.below(node.parts.len().max(1)))?.0.clone(),
            7 | 8 => mutate(node, features, random)?,
            9 => node.clone().call(random.pick(&[Op::Square, Op::Sqrt, Op::Log, Op::Exp, Op::Sin, Op::Cos])),
            10 | 11 => node.clone().affine(1.0, loose(0.0)),
            12 => centered(node, sample, random)?,
            13 => shake(node, random)?,
            14 => random.pick(&donor.unwrap_or(tree).nodes()).clone(),
            15 => node.clone().join(random.pick(&[Op::Mul, Op::Div]), Tree::input(random.below(features))),
            _ => rewrite(node, random)?,
        };
        Some(tree.replacing(site, &new))
    })
}

/// A new formula that joins two inputs, which are mostly ones that `tree` uses.
pub fn pair(tree: &Tree, sample: &Sample, random: &mut Random) -> Tree {
    let mut inputs = tree.nodes();
    inputs.retain(|node| matches!(node.kind, Kind::Input(_)));
    let other = Tree::input(random.below(sample.features.count()));
    inputs.push(&other);
    let first = inputs.swap_remove(random.below(inputs.len()));
    let second = if inputs.is_empty() { first } else { random.pick(&inputs) };
    let changed = match random.below(4) {
        0 => Some(first.clone().call(random.pick(&[Op::Square, Op::Sqrt, Op::Log]))),
        _ => centered(first, sample, random),
    };
    let (a, b) = (changed.unwrap_or_else(|| first.clone()), second.clone());
    match random.below(5) {
        0 => b.join(Op::Div, a),
        1 => a.join(Op::Div, b),
        _ => a.join(Op::Mul, b),
    }
}

/// An input less its value on some row.
fn centered(node: &Tree, sample: &Sample, random: &mut Random) -> Option<Tree> {
    let Kind::Input(feature) = node.kind else { return None };
    let center = sample.features[feature as usize][random.below(sample.count)];
    Some(node.clone().affine(1.0, -f64::from(center)))
}

fn drop_part(node: &Tree, random: &mut Random) -> Option<Tree> {
    let has_offset = node.offset().is_some_and(|offset| offset != 0.0);
    let choices = node.parts.len() + usize::from(has_offset);
    if choices < 2 || matches!(node.kind, Kind::Call(_)) {
        return None;
    }
    let mut node = node.clone();
    match random.below(choices) {
        at if at < node.parts.len() => drop(node.parts.remove(at)),
        _ => node.kind = Kind::Sum { offset: 0.0 },
    }
    Some(node)
}

/// Changes an input, a power, a sign or a function.
fn mutate(node: &Tree, features: usize, random: &mut Random) -> Option<Tree> {
    let mut node = node.clone();
    let at = random.below(node.parts.len().max(1));
    match node.kind {
        Kind::Input(_) => node = Tree::input(random.below(features)),
        Kind::Product => {
            let power = node.parts[at].1;
            node.parts[at].1 = random.pick(&[power + 1.0, power - 1.0, -power]);
        }
        Kind::Sum { .. } => node.parts.get_mut(at)?.1 *= -1.0,
        Kind::Call(op) => {
            let other = Some(random.pick(&Op::ALL)).filter(|other| other.arity() == op.arity())?;
            let (first, _) = node.parts.remove(0);
            node = match node.parts.pop() {
                Some((second, _)) => first.join(other, second),
                None => first.call(other),
            };
        }
    }
    Some(node)
}

/// Frees a sum's weights, and perhaps moves them out of a local minimum.
fn shake(node: &Tree, random: &mut Random) -> Option<Tree> {
    let mut sum = if node.offset().is_some() { node.clone() } else { node.clone().affine(1.0, 0.0) };
    let reach = random.pick(&[1.001, 1.3, 3.0]);
    sum.parts.iter_mut().for_each(|(_, weight)| *weight *= f64::from(random.log_between(1.0 / reach, reach)));
    (!sum.parts.is_empty()).then_some(sum)
}
