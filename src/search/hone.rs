//! Searches the shortest boundaries by their count of errors, where the smooth loss is a poor guide.

use super::climb::{Climb, prepare};
use super::fitting::Effort;
use super::moves::{kick, pair};
use super::prior::EXOTIC;
use super::tree::{Tree, loose};

/// What it takes to make a tree, in simple operations on one row.
const HONE_WORK: u64 = 30_000;

impl Climb<'_> {
    /// Changes a short formula blindly, and judges the result by its errors alone.
    pub fn hone(&mut self) {
        *self.bench.work() += HONE_WORK;
        if let Some((tree, cost, errors)) = self.short_child().and_then(|child| self.tuned(child)) {
            self.offer_sharp(&tree, cost, errors);
        }
    }

    fn short_child(&mut self) -> Option<Tree> {
        let Self { rules, sample, .. } = *self;
        let parents =
            if self.random.chance(0.5) { &self.trail.front } else { &*self.sharp.as_ref()?.0 }.entries();
        let short = parents.partition_point(|entry| entry.cost <= self.trail.max_cost);
        let mut tree = parents.get(self.random.below(short.max(1)))?.tree.clone();
        let kicks = self.random.pick(&[0, 0, 0, 1, 1, 2]);
        for _ in 0..kicks {
            tree = kick(&tree, None, sample, self.random)?.tidy();
        }
        if kicks == 0 {
            tree = pair(&tree, sample, self.random);
        }
        Some(prepare(tree.affine(1.0, loose(0.0)), rules))
    }

    /// The tree with its constants tuned, its cost and its errors. Nothing, if it can't get onto the front.
    fn tuned(&mut self, mut tree: Tree) -> Option<(Tree, usize, f64)> {
        let Self { rules, sample, .. } = *self;
        let (sharp, _) = self.sharp.as_ref()?;
        let cost = rules.appraise(&tree).filter(|it| it.surprise < EXOTIC)?.cost;
        let bar = Some(sharp.bar(cost)).filter(|&bar| bar > 0.0 && cost <= self.trail.max_cost)?;
        let fitter = &mut self.bench.fitter;
        fitter.load(&tree, sample);
        // A fit points the boundary the right way, but may lose what a lucky start had.
        let unfitted = tree.clone();
        fitter.fit(&mut tree, sample, Effort { steps: 2, ..Effort::THOROUGH });
        if self.random.chance(0.7) {
            tree = Tree {
                parts: unfitted.parts.into_iter().zip(tree.parts).map(|(old, new)| (old.0, new.1)).collect(),
                ..tree
            };
            fitter.load(&tree, sample);
        }
        let mut errors = fitter.sharpen(&mut tree, sample, 1, self.random);
        if errors < bar + 2.0 + bar.sqrt() {
            errors = fitter.sharpen(&mut tree, sample, 10, self.random);
        }
        fitter.loss.is_finite().then_some((tree, cost, errors))
    }
}
