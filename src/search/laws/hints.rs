//! Picks out recurring parts of good formulas. An imitation of a law often has the law's inner terms right.

use crate::search::front::Entry;
use crate::search::random::Random;
use crate::search::tree::{Kind, Tree};

/// The most subtrees that a hint may have.
const LARGEST: usize = 7;

/// Up to `count` terms, favoring those that recur in the best entries.
pub fn hints(entries: &[Entry], count: usize, random: &mut Random) -> Vec<Tree> {
    let (mut terms, mut weights): (Vec<Tree>, Vec<f32>) = Default::default();
    for (rank, entry) in entries.iter().enumerate() {
        entry.tree.visit(&mut |node| {
            let inner = node.parts.iter().filter(|_| matches!(node.kind, Kind::Call(_) | Kind::Sum { .. }));
            let parts = inner.filter_map(|(part, _)| input_factors(part));
            for term in parts.chain(bare(node)).filter(|term| term.nodes().len() > 1) {
                let weight = (rank + 1) as f32;
                match terms.iter().position(|other| *other == term) {
                    Some(at) => weights[at] += weight,
                    None => {
                        terms.push(term);
                        weights.push(weight);
                    }
                }
            }
        });
    }
    let count = count.min(terms.len());
    let draw = |_| {
        let at = random.weighted(&weights);
        weights.swap_remove(at);
        terms.swap_remove(at)
    };
    (0..count).map(draw).collect()
}

/// A product without its factors that aren't inputs.
fn input_factors(tree: &Tree) -> Option<Tree> {
    let factors = tree.parts.iter().filter(|(factor, _)| matches!(factor.kind, Kind::Input(_)));
    (tree.kind == Kind::Product).then(|| Tree::product(factors.cloned().collect()).tidy())
}

/// A small subtree whose constants are all near halves, with those in their place.
fn bare(tree: &Tree) -> Option<Tree> {
    if tree.parts.is_empty() || tree.nodes().len() > LARGEST {
        return None;
    }
    let (mut tree, mut round) = (tree.clone().factored().1, true);
    let mut snap = |constant: &mut f64| {
        let near = (2.0 * *constant).round() / 2.0;
        round &= (near - *constant).abs() < 0.08 && near.abs() < 12.0;
        *constant = near;
    };
    tree.edit(&mut |node| {
        if let Kind::Sum { offset } = &mut node.kind {
            node.parts.iter_mut().map(|(_, weight)| weight).chain([offset]).for_each(&mut snap);
        }
    });
    round.then(|| tree.tidy())
}
