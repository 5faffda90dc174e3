//! Searches the shortest boundaries by their count of errors, where the smooth loss is a poor guide.

use super::climb::{Climb, prepare};
use super::fitting::Effort;
use super::moves::{kick, pair};
use super::rules::EXOTIC;
use super::tree::{Tree, loose};

impl Climb<'_> {
    /// Changes a short formula blindly, and judges the result by its errors alone. Nothing, if it is no better.
    pub fn hone(&mut self) -> Option<()> {
        let Self { rules, sample, .. } = *self;
        *self.bench.work() += 30_000;
        let sharp = &mut *self.sharp.as_mut()?.0;
        let parents = if self.random.chance(0.5) { &self.trail.front } else { &*sharp }.entries();
        let short = parents.partition_point(|entry| entry.cost <= self.trail.max_cost);
        let mut tree = parents.get(self.random.below(short.max(1)))?.tree.clone();
        let kicks = self.random.pick(&[0, 0, 0, 1, 1, 2]);
        for _ in 0..kicks {
            tree = kick(&tree, None, sample, self.random)?.tidy();
        }
        if kicks == 0 {
            tree = pair(&tree, sample, self.random);
        }
        let mut tree = prepare(tree.affine(1.0, loose(0.0)), rules);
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
        let permitted = || rules.ranges.is_none() || rules.permit(&rules.write(&tree));
        (errors < bar && fitter.loss.is_finite() && permitted() && sharp.offer(&tree, cost, errors))
            .then_some(())
    }
}
