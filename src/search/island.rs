//! One line of search, with its own random numbers.
//!
//! Some islands refine the shared front on all the sampled rows. The others explore: each of their
//! outings climbs from nothing on a few rows, and hands in what it found.
//!
//! Invariant: what an island does depends only on its seed, the work allowed and the shared fronts, and
//! never on the worker that runs it.

use super::climb::{Bench, Climb, Trail};
use super::fitting::Sample;
use super::front::{Front, Fronts};
use super::laws::{Decoder, hints};
use super::moves::shorten;
use super::random::Random;
use super::rules::Rules;
use super::tree::Tree;
use super::tune;
use super::view::View;

pub const ISLANDS: usize = 12;
/// With more rows than this, a smooth fit already has about the fewest errors.
const HONED_ROWS: usize = 1500;

/// One target to be explained: a number, or one class against the rest.
pub struct Problem<'a> {
    pub rules: &'a Rules,
    /// The training rows, or a sample of them, by which all islands' finds are compared.
    pub sample: Sample,
    pub probes: Sample,
    /// The user's formulas and terms.
    pub starts: &'a [Tree],
    pub terms: &'a [Tree],
}

impl Problem<'_> {
    /// The nats that a node must save to be worth its place.
    pub fn price(&self) -> f64 {
        let base = if self.sample.classes { tune(14, 0.8) } else { tune(15, 1.1) };
        base + tune(16, 0.0003) * self.sample.count as f64
    }

    /// Whether some tree has about this score on the sample.
    pub fn may_score(&self, fronts: &Fronts, score: f64) -> bool {
        let count = self.sample.count as f64;
        let least = |front: &Front| front.entries().last().map_or(f64::INFINITY, |entry| entry.value);
        if self.sample.classes {
            // A row is wrong only at a cost of log 2 nats or more, and few cost ten times that.
            let nats = least(&fronts.smooth) + self.sample.null_loss / 2.0;
            least(&fronts.sharp).min((nats - 30.0) / 7.0) <= (1.0 - score) * count
        } else {
            least(&fronts.smooth) - 30.0 <= self.sample.nats(1.1 * (1.0 - score) * self.sample.null_loss)
        }
    }

    /// Whether the front's best tree leaves so little error that the target may follow an exact law.
    fn seems_lawful(&self, front: &Front) -> bool {
        let least = front.entries().last().map_or(0.0, |entry| entry.value);
        !self.sample.classes && least < -1.5 * self.sample.count as f64
    }
}

pub struct Island<'p> {
    number: usize,
    random: Random,
    /// Work that it may still do, or has done in advance.
    credit: i64,
    /// The shared fronts with this island's finds.
    home: Trail,
    sharp: Front,
    outing: Option<Outing>,
    outings: usize,
    decoder: Option<Decoder<'p>>,
    decoders: usize,
}

struct Outing {
    sample: Sample,
    view: View,
    trail: Trail,
    /// The best merit so far, and how many more steps may pass without a better one.
    record: f64,
    patience: usize,
    idle: usize,
    /// The best merit that has been handed in.
    reported: f64,
}

impl<'p> Island<'p> {
    pub fn new(number: usize, seed: u64) -> Self {
        let (home, sharp) = Default::default();
        Self {
            number,
            random: Random::new(seed),
            credit: 0,
            home,
            sharp,
            outing: None,
            outings: 0,
            decoder: None,
            decoders: 0,
        }
    }

    /// Takes in the others' finds, and is allowed more work.
    pub fn begin_round(&mut self, problem: &Problem, shared: &Fronts, work: u64, bench: &mut Bench) {
        let first = self.home.front.entries().is_empty();
        self.home.front.merge(&shared.smooth);
        self.sharp.merge(&shared.sharp);
        (self.home.max_cost, self.home.price) = (problem.rules.max_cost, problem.price());
        self.credit += work as i64;
        if first {
            let before = *bench.work();
            let starts = problem.starts.iter().chain(problem.terms).skip(self.number).step_by(ISLANDS);
            for tree in [Tree::constant(problem.sample.center)].iter().chain(starts) {
                self.at_home(problem, bench).settle(tree.clone());
            }
            self.credit -= (*bench.work() - before) as i64;
        }
    }

    /// Takes one step, unless the round's work is done.
    pub fn advance(&mut self, problem: &Problem<'p>, bench: &mut Bench) -> bool {
        if self.credit <= 0 {
            return false;
        }
        let before = *bench.work();
        let lawful = problem.seems_lawful(&self.home.front);
        let refiners = if lawful { tune(17, 2.0) } else { tune(18, 5.0) } as usize;
        if self.number < refiners {
            // One island keeps to the short formulas, which are those that people read.
            let short = self.number == 1 && !lawful;
            self.home.max_cost = problem.rules.max_cost.min(if short { 9 } else { usize::MAX });
            let hones = short
                && problem.sample.classes
                && problem.sample.count <= HONED_ROWS
                && self.random.chance(0.85);
            let mut climb = self.at_home(problem, bench);
            if hones {
                climb.hone();
            } else {
                climb.step(&Front::default());
            }
        } else if self.decodes(problem, lawful) {
            self.decode(problem, bench);
        } else {
            self.decoder = None;
            self.explore(problem, lawful, bench);
        }
        self.credit -= (*bench.work() - before) as i64;
        true
    }

    /// What it has found that the shared fronts lack.
    pub fn news(&mut self, problem: &Problem, shared: &Fronts, bench: &mut Bench) -> Fronts {
        let before = *bench.work();
        if let Some(outing) = self.outing.as_mut().filter(|outing| outing.record < outing.reported) {
            outing.reported = outing.record;
            let best = &outing.trail.front.entries()[outing.trail.front.best(outing.trail.price)];
            let tree = outing.view.undo(best.tree.clone());
            self.at_home(problem, bench).settle(tree);
        }
        self.credit -= (*bench.work() - before) as i64;
        let mut news = Fronts { smooth: self.home.front.clone(), sharp: self.sharp.clone() };
        news.keep_news(shared);
        news
    }

    fn at_home<'a>(&'a mut self, problem: &'a Problem, bench: &'a mut Bench) -> Climb<'a> {
        let Problem { rules, ref sample, terms, .. } = *problem;
        // Tuning for the count of errors pays for short formulas, and where few errors are left.
        let near_perfect = self
            .home
            .front
            .entries()
            .last()
            .is_some_and(|entry| entry.value < -tune(19, 0.85) * sample.null_loss / 2.0);
        let largest = if near_perfect { rules.max_cost } else { 9 };
        let sharp = sample.classes.then_some((&mut self.sharp, largest));
        Climb {
            rules,
            sample,
            terms,
probes: Some(&problem.probes),
trail: &mut self.home,
sharp,
bound: true,
            bench,
            random: &mut self.random,
        }
    }

    fn decodes(&self, problem: &Problem, lawful: bool) -> bool {
        let decoders = if lawful { tune(34, 4.0) as usize } else { 1 };
        // Dictionaries soon give what they have, so every other turn goes to climbing after a while.
        let due = self.decoder.is_some()
            || self.decoders
                < if lawful { tune(36, 16.0) as usize + self.outings } else { 4 + self.outings / 4 };
        !problem.sample.classes && problem.sample.count >= 24 && self.number >= ISLANDS - decoders && due
    }

    fn decode(&mut self, problem: &Problem<'p>, bench: &mut Bench) {
        let (random, work) = (&mut self.random, bench.work());
        let Some(decoder) = self.decoder.as_mut().filter(|decoder| !decoder.is_spent()) else {
            self.decoder = None;
            let size = tune(35, 1500.0) as usize
                * [1, 3, 9, 27][((self.decoders + 1).trailing_zeros() as usize).min(3)];
            let products = random.chance(0.5);
            let Problem { rules, ref sample, terms, .. } = *problem;
            let mut known = terms.to_vec();
            random.keep(&mut known, 8);
            if random.chance(tune(40, 0.6)) {
                known.extend(hints(self.home.front.entries(), 1 + random.below(4), random));
                *work += 1_000_000;
            }
            self.decoder = Some(Decoder::new(&rules.grammar, sample, known, size, products, random, work));
            self.decoders += 1;
            return;
        };
        if let Some(tree) = decoder.advance(random, work) {
            let tree = shorten(tree.tidy(), problem.rules, tune(37, 10.0) as usize, random, work);
            self.at_home(problem, bench).settle(tree);
        }
    }

    fn explore(&mut self, problem: &Problem, lawful: bool, bench: &mut Bench) {
        let fresh = self.outing.is_none();
        let mut outing = self.outing.take().unwrap_or_else(|| self.set_out(problem, lawful, bench));
        let (sample, trail, view) = (&outing.sample, &mut outing.trail, outing.view);
        let Problem { rules, terms, .. } = *problem;
        // A tree for a view isn't the formula yet, so it is checked only once it is brought home.
        let bound = view == View::PLAIN;
        let (probes, random) = ((bound && !lawful).then_some(&problem.probes), &mut self.random);
        let mut climb = Climb { rules, sample, terms, probes, trail, sharp: None, bound, bench, random };
        let known = self.home.front.entries();
        if fresh {
            climb.settle(Tree::constant(sample.center));
            if view == View::PLAIN && !known.is_empty() && climb.random.chance(tune(20, 0.3)) {
                let start = known[climb.random.below(known.len())].tree.clone();
                climb.settle(start);
            }
        }
        climb.step(&self.home.front);

        let best = trail.front.entries().get(trail.front.best(trail.price));
        let merit = best.map_or(f64::INFINITY, |best| best.value + trail.price * best.cost as f64);
        outing.idle += 1;
        if merit < outing.record - trail.price {
            (outing.record, outing.idle) = (merit, 0);
        }
        if outing.idle < outing.patience {
            self.outing = Some(outing);
            return;
        }
        let entries = trail.front.entries();
        for entry in entries.iter().take(trail.front.best(trail.price) + 2) {
            self.at_home(problem, bench).settle(view.undo(entry.tree.clone()));
        }
    }

    fn set_out(&mut self, problem: &Problem, lawful: bool, bench: &mut Bench) -> Outing {
        self.outings += 1;
        let (random, all, rules) = (&mut self.random, &problem.sample, problem.rules);
        let sizes: &[usize] = match (all.classes, lawful) {
            (true, _) => &[256, 512, 1024],
            (false, false) => &[64, 256, 512, 1024],
            (false, true) => &[48, 64, 64, 128],
        };
        let mut rows: Vec<_> = (0..all.count).collect();
        let count = random.pick(sizes);
        random.keep(&mut rows, count);
        let mut sample = all.take(&rows);
        *bench.work() += (8 * (sample.features.count() + 30) * rows.len() + 2 * all.count) as u64;
        let mut view = View::PLAIN;
        if !all.classes {
            view = View::random(all, &rules.grammar, random);
            sample = view.of(sample, random.chance(if lawful { 0.6 } else { 0.1 }));
        }
        let mut trail = Trail::default();
        let (low, high) = if lawful { (tune(21, 14.0), tune(22, 40.0)) } else { (20.0, 70.0) };
        trail.max_cost = (random.log_between(low as f32, high as f32) as usize).min(rules.max_cost);
        trail.price = problem.price() * if lawful { tune(23, 3.0) } else { 1.0 };
        // Later outings are sometimes more patient, so that a long run digs deeper.
        let patience = tune(24, 40.0) as usize * (1 << (self.outings.trailing_zeros() / 2).min(5));
        Outing { sample, view, trail, record: f64::INFINITY, patience, idle: 0, reported: f64::INFINITY }
    }
}
