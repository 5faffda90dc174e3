//! Algebra that keeps a tree's values, at least where its inputs are positive, but changes its form.

use crate::formula::Op;
use crate::search::random::Random;
use crate::search::rules::Rules;
use crate::search::tree::{Kind, Tree};

/// The shortest form met on a random walk of rewrites from a tidy tree.
pub fn shorten(mut tree: Tree, rules: &Rules, steps: usize, random: &mut Random, work: &mut u64) -> Tree {
    let cost = |tree: &Tree| rules.appraise(tree).map_or(usize::MAX / 2, |it| it.cost);
    let mut least = cost(&tree);
    let mut best = tree.clone();
    for _ in 0..steps {
        let nodes = tree.nodes();
        let site = random.below(nodes.len());
        *work += 2000;
        let Some(new) = rewrite(nodes[site], random) else { continue };
        *work += 3000 * nodes.len() as u64;
        let next = tree.replacing(site, &new).tidy();
        let now = cost(&next);
        if now < least {
            (least, best) = (now, next.clone());
        }
        tree = if now <= least + 4 { next } else { best.clone() };
    }
    best
}

pub fn rewrite(node: &Tree, random: &mut Random) -> Option<Tree> {
    match (node.kind, random.below(3)) {
        (Kind::Product, 0) => expand(node, random),
        (Kind::Product, _) => absorb(node, random),
        (Kind::Sum { .. }, 0) => complete_square(node).or_else(|| divide_out(node, random)),
        (Kind::Sum { .. }, 1) => divide_out(node, random),
        (Kind::Sum { .. }, _) => collect(node, random),
        (Kind::Call(Op::Sqrt), _) => extract_root(&node.parts[0].0),
        (Kind::Call(Op::Log), _) => {
            let logs =
                factors(&node.parts[0].0).into_iter().map(|(factor, power)| (factor.call(Op::Log), power));
            Some(Tree::sum(logs.collect(), 0.0))
        }
        _ => None,
    }
}

/// Multiplies each term of a sum, and its offset.
fn distribute(sum: &Tree, factor: &Tree) -> Option<Tree> {
    let terms = sum.parts.iter().cloned().chain([(Tree::constant(1.0), sum.offset()?)]);
    Some(Tree::sum(terms.map(|(term, weight)| (term.join(Op::Mul, factor.clone()), weight)).collect(), 0.0))
}

/// a·b/(c + d/b) becomes a·b²/(c·b + d).
fn absorb(node: &Tree, random: &mut Random) -> Option<Tree> {
    let (mut parts, count) = (node.parts.clone(), node.parts.len());
    let (into, from) = (random.below(count), random.below(count));
    let sign = (parts[into].1 * parts[from].1).signum();
    let factor = parts[from].0.clone().power(sign);
    parts[into].0 = distribute(&parts[into].0, &factor).filter(|_| into != from)?;
    parts.push((factor, -parts[into].1));
    Some(Tree::product(parts))
}

/// a/b + c becomes (a + b·c)/b.
fn divide_out(node: &Tree, random: &mut Random) -> Option<Tree> {
    let mut factor = node.parts.get(random.below(node.parts.len().max(1)))?.0.clone();
    if factor.kind == Kind::Product && random.chance(0.7) {
        factor.parts = vec![factor.parts.swap_remove(random.below(factor.parts.len()))];
    }
    Some(distribute(node, &factor.clone().power(-1.0))?.join(Op::Mul, factor))
}

/// sqrt(a²·b) becomes a·sqrt(b).
fn extract_root(inside: &Tree) -> Option<Tree> {
    let factors = factors(inside);
    let part = |power: fn(f64) -> f64| {
        Tree::product(factors.iter().map(|(factor, whole)| (factor.clone(), power(*whole))).collect())
    };
    let (outside, left) = (part(|power| (power / 2.0).trunc()), part(|power| power % 2.0));
    let root = match left.parts.iter().all(|&(_, power)| power <= 0.0) {
        true => left.power(-1.0).call(Op::Sqrt).power(-1.0),
        false => left.call(Op::Sqrt),
    };
    Some(outside.join(Op::Mul, root))
}

fn factors(tree: &Tree) -> Vec<(Tree, f64)> {
    if tree.kind == Kind::Product { tree.parts.clone() } else { vec![(tree.clone(), 1.0)] }
}

/// a·(b + c) becomes a·b + a·c.
fn expand(node: &Tree, random: &mut Random) -> Option<Tree> {
    let mut rest = node.clone();
    let (sum, power) = &mut rest.parts[random.below(node.parts.len())];
    *power -= 1.0;
    let sum = (*power >= 0.0).then(|| sum.clone())?;
    distribute(&sum, &rest)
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
