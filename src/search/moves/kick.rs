//! Blind edits of a tree: mutations, crossover, and rewrites that keep its values but open other paths.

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
            12 => {
                let Kind::Input(feature) = node.kind else { return None };
                let center = sample.features[feature as usize][random.below(sample.count)];
                node.clone().affine(1.0, -f64::from(center))
            }
            13 => shake(node, random)?,
            14 => random.pick(&donor.unwrap_or(tree).nodes()).clone(),
            15 => node.clone().join(random.pick(&[Op::Mul, Op::Div]), Tree::input(random.below(features))),
            16 => expand(node, random)?,
            17 | 18 => collect(node, random)?,
            _ => complete_square(node)?,
        };
        Some(tree.replacing(site, &new))
    })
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

fn factors(tree: &Tree) -> Vec<(Tree, f64)> {
    if tree.kind == Kind::Product { tree.parts.clone() } else { vec![(tree.clone(), 1.0)] }
}

/// a·(b + c) becomes a·b + a·c.
fn expand(node: &Tree, random: &mut Random) -> Option<Tree> {
    let mut rest = (node.kind == Kind::Product).then(|| node.clone())?;
    let (sum, power) = &mut rest.parts[random.below(node.parts.len())];
    let offset = sum.offset().filter(|_| *power > 0.0)?;
    *power -= 1.0;
    let terms = sum.parts.clone().into_iter().chain([(Tree::constant(1.0), offset)]);
    Some(Tree::sum(terms.map(|(term, weight)| (term.join(Op::Mul, rest.clone()), weight)).collect(), 0.0))
}

/// a·b + a·c + d becomes a·(b + c) + d.
fn collect(node: &Tree, random: &mut Random) -> Option<Tree> {
    let offset = node.offset().filter(|_| node.parts.len() > 1)?;
    let mut choices = factors(&node.parts[random.below(node.parts.len())].0);
    let (common, power) = choices.swap_remove(random.below(choices.len()));
    let shares = |(term, _): &(Tree, f64)| {
        factors(term).iter().any(|(factor, other)| *factor == common && other * power > 0.0)
    };
    let (sharing, mut others): (Vec<_>, Vec<_>) = node.parts.iter().cloned().partition(shares);
    if sharing.len() < 2 {
        return None;
    }
    let common = common.power(power.signum());
    let quotients = sharing.into_iter().map(|(term, weight)| (term.join(Op::Div, common.clone()), weight));
    others.push((Tree::sum(quotients.collect(), 0.0).join(Op::Mul, common), 1.0));
    Some(Tree::sum(others, offset))
}

/// a·u² + b·u becomes a·(u + h)² − a·h².
fn complete_square(node: &Tree) -> Option<Tree> {
    let (offset, terms) = (node.offset()?, &node.parts);
    let (linear, square) = terms.iter().enumerate().find_map(|(linear, (term, _))| {
        let is_square = |other: &Tree| {
            other.kind == Kind::Product && matches!(&other.parts[..], [(base, 2.0)] if base == term)
        };
        Some((linear, terms.iter().position(|(other, _)| is_square(other))?))
    })?;
    let (a, half) = (terms[square].1, terms[linear].1 / terms[square].1 / 2.0);
    let mut terms = terms.clone();
    terms[square].0 = terms[linear].0.clone().affine(1.0, half).power(2.0);
    terms.remove(linear);
    Some(Tree::sum(terms, offset - a * half * half))
}
