//! One climb from scratch on a few rows, which ends when it stops improving.
//!
//! Few rows make each step cheap, and a fresh start escapes whatever the shared front is stuck in.

use super::climb::{Bench, Climb, Trail};
use super::fitting::Sample;
use super::front::Front;
use super::problem::Problem;
use super::random::Random;
use super::tree::Tree;
use super::view::View;

/// How many steps may pass without a better formula, in the least patient outing.
const PATIENCE: usize = 40;

pub struct Outing {
    sample: Sample,
    view: View,
    trail: Trail,
    lawful: bool,
    /// The best merit so far, and the best that has been handed in.
    record: f64,
    reported: f64,
    patience: usize,
    idle: usize,
}

impl Outing {
    /// `number` counts the island's outings from 1. A `lawful` target has little noise, so fewer rows do.
    pub fn new(problem: &Problem, number: usize, lawful: bool, random: &mut Random, work: &mut u64) -> Self {
        let (all, rules) = (&problem.sample, problem.rules);
        let sizes: &[usize] = match (all.classes, lawful) {
            (true, _) => &[256, 512, 1024],
            (false, false) => &[64, 256, 512, 1024],
            (false, true) => &[48, 64, 64, 128],
        };
        let (mut rows, count) = ((0..all.count).collect(), random.pick(sizes));
        random.keep(&mut rows, count);
        let (mut sample, mut view) = (all.take(&rows), View::PLAIN);
        *work += (8 * (sample.features.count() + 30) * rows.len() + 2 * all.count) as u64;
        if !all.classes {
            view = View::random(all, &rules.grammar, random);
            sample = view.of(sample, random.chance(if lawful { 0.6 } else { 0.1 }));
        }
        // Without noise a longer imitation always fits better, so length is held back harder.
        let (low, high, thrift) = if lawful { (14.0, 40.0, 3.0) } else { (20.0, 70.0, 1.0) };
        let mut trail = Trail::default();
        trail.max_cost = (random.log_between(low, high) as usize).min(rules.max_cost);
        trail.price = thrift * problem.price();
        // Every fourth outing is twice as patient, and so on, so that a long run digs deeper.
        let patience = PATIENCE << (number.trailing_zeros() / 2).min(5);
        Self {
            sample,
            view,
            trail,
            lawful,
            record: f64::INFINITY,
            reported: f64::INFINITY,
            patience,
            idle: 0,
        }
    }

    /// Takes one step, and returns whether more should follow. It may borrow from the `known` front.
    pub fn advance(
        &mut self,
        problem: &Problem,
        known: &Front,
        bench: &mut Bench,
        random: &mut Random,
    ) -> bool {
        let (sample, trail, Problem { rules, terms, .. }) = (&self.sample, &mut self.trail, problem);
        let fresh = trail.front.entries().is_empty();
        // A tree for a view isn't the formula yet, so it is checked only once it is brought home.
        let bound = self.view == View::PLAIN;
        let probes = (bound && !self.lawful).then_some(&problem.probes);
        let mut climb = Climb { rules, sample, terms, probes, trail, sharp: None, bound, bench, random };
        if fresh {
            climb.settle(Tree::constant(sample.center));
            if bound && !known.entries().is_empty() && climb.random.chance(0.3) {
                let start = climb.random.below(known.entries().len());
                climb.settle(known.entries()[start].tree.clone());
            }
        }
        climb.step(known);

        let Trail { front, price, .. } = &self.trail;
        let merit = front.best(*price).map_or(f64::INFINITY, |best| best.merit(*price));
        self.idle += 1;
        if merit < self.record - price {
            (self.record, self.idle) = (merit, 0);
        }
        self.idle < self.patience
    }

    /// The best formula so far, unless it has been handed in already.
    pub fn news(&mut self) -> Option<Tree> {
        let Trail { front, price, .. } = &self.trail;
        let is_new = self.record < std::mem::replace(&mut self.reported, self.record);
        front.best(*price).filter(|_| is_new).map(|best| self.view.undo(best.tree.clone()))
    }

    /// The formulas from the shortest to just past the best.
    pub fn finds(&self) -> impl Iterator<Item = Tree> {
        let Trail { front, price, .. } = &self.trail;
        front
            .entries()
            .iter()
            .take(front.best_index(*price) + 2)
            .map(|entry| self.view.undo(entry.tree.clone()))
    }
}
