//! One line of search, with its own random numbers.
//!
//! The first islands refine the shared front on all the sampled rows. The last ones decode laws, and the
//! rest go on outings. How many do which depends on how noisy the target seems.
//!
//! Invariant: what an island does depends only on its seed, the work allowed and the shared fronts, and
//! never on the worker that runs it.

use super::climb::{Bench, Climb, Trail};
use super::front::{Front, Fronts};
use super::laws::{Decoder, hints};
use super::moves::shorten;
use super::outing::Outing;
use super::problem::Problem;
use super::random::Random;
use super::tree::Tree;

/// Fixed, so that results don't depend on the crew, and divisible by most crews' sizes.
pub const ISLANDS: usize = 12;
/// How many refine the shared front. While an exact law may be at large, that would only polish imitations.
const REFINERS: usize = 5;
const LAWFUL_REFINERS: usize = 2;
/// With fewer rows, a dictionary holds a match for any target.
const LEAST_DECODED_ROWS: usize = 24;
/// The largest cost of the formulas that one island keeps to, as they are those that people read.
const SHORT: usize = 9;
/// With more rows than this, a smooth fit already has about the fewest errors.
const HONED_ROWS: usize = 1500;
/// Each size of dictionary is used half as often as the one before it.
const DICTIONARIES: [usize; 4] = [1500, 4500, 13_500, 40_000];

pub struct Island<'p> {
    number: usize,
    random: Random,
    /// Work that it may still do, or has done in advance.
    credit: i64,
    /// The shared fronts with this island's finds.
    home: Trail,
    sharp: Front,
    /// Trees to be fitted at home, one a step.
    arrivals: Vec<Tree>,
    outing: Option<Outing>,
    outings: usize,
    decoder: Option<Decoder<'p>>,
    decoders: usize,
}

impl<'p> Island<'p> {
    pub fn new(number: usize, problem: &Problem, seed: u64) -> Self {
        let (home, sharp) = Default::default();
        let known = problem.terms.iter().chain(problem.starts).skip(number).step_by(ISLANDS);
        Self {
            number,
            random: Random::new(seed),
            // Islands wake one by one, or the first round would take a step of each, however short it is.
            credit: -((100 * number * problem.sample.count) as i64),
            home,
            sharp,
            arrivals: known.cloned().collect(),
            outing: None,
            outings: 0,
            decoder: None,
            decoders: 0,
        }
    }

    /// Takes in the others' finds, and is allowed more work.
    pub fn begin_round(&mut self, problem: &Problem, shared: &Fronts, work: u64, bench: &mut Bench) {
        self.home.front.merge(&shared.smooth);
        self.sharp.merge(&shared.sharp);
        self.home.price = problem.price();
        self.credit += work as i64;
        if self.number == 0 && self.home.front.entries().is_empty() {
            self.at_home(problem, usize::MAX, bench).settle(Tree::constant(problem.sample.center));
        }
    }

    /// Forgets what it had found, after the sample's weights have changed.
    pub fn restart(&mut self) {
        (self.home, self.outing) = Default::default();
    }

    /// Takes one step, unless the round's work is done.
    pub fn advance(&mut self, problem: &Problem<'p>, bench: &mut Bench) -> bool {
        if self.credit <= 0 {
            return false;
        }
        let (before, sample) = (*bench.work(), &problem.sample);
        let lawful = problem.seems_lawful(&self.home.front);
        let exact = sample.is_exact(self.home.front.misfit());
        if let Some(tree) = self.arrivals.pop() {
            self.at_home(problem, usize::MAX, bench).settle(tree);
        } else if self.number == 1 && !lawful {
            if sample.classes && sample.count <= HONED_ROWS && self.random.chance(0.85) {
                self.at_home(problem, SHORT, bench).hone();
            } else {
                self.at_home(problem, SHORT, bench).step(&Front::default());
            }
        } else if self.number < if lawful && !exact { LAWFUL_REFINERS } else { REFINERS } {
            self.at_home(problem, usize::MAX, bench).step(&Front::default());
        } else if self.decodes(problem, lawful) {
            self.decode(problem, bench.work());
        } else {
            self.decoder = None;
            self.explore(problem, lawful, bench);
        }
        self.credit -= (*bench.work() - before) as i64;
        true
    }

    /// Fits a tree at once, whatever its credit, and returns its front.
    pub fn adopt(&mut self, tree: Tree, problem: &Problem, bench: &mut Bench) -> &Front {
        self.home.price = problem.price();
        self.at_home(problem, usize::MAX, bench).settle(tree);
        &self.home.front
    }

    /// What it has found that the shared fronts lack.
    pub fn news(&mut self, problem: &Problem, shared: &Fronts, bench: &mut Bench) -> Fronts {
        let before = *bench.work();
        if let Some(tree) = self.outing.as_mut().and_then(Outing::news) {
            self.at_home(problem, usize::MAX, bench).settle(tree);
        }
        self.credit -= (*bench.work() - before) as i64;
        Fronts { smooth: self.home.front.beyond(&shared.smooth), sharp: self.sharp.beyond(&shared.sharp) }
    }

    fn at_home<'a>(&'a mut self, problem: &'a Problem, max_cost: usize, bench: &'a mut Bench) -> Climb<'a> {
        let Problem { rules, sample, terms, probes, .. } = problem;
        self.home.max_cost = rules.max_cost.min(max_cost);
        // Tuning for the count of errors pays for short formulas, and where few errors are left.
        let least = self.home.front.entries().last().map_or(0.0, |entry| entry.value);
        let largest = if least < 0.85 * sample.nats(0.0) { rules.max_cost } else { SHORT };
        let sharp = sample.classes.then_some((&mut self.sharp, largest));
        let (trail, random) = (&mut self.home, &mut self.random);
        Climb { rules, sample, terms, probes: Some(probes), trail, sharp, bound: true, bench, random }
    }

    /// Dictionaries soon give what they have, so after the first few they take turns with outings.
    fn decodes(&self, problem: &Problem, lawful: bool) -> bool {
        let (islands, due) = if lawful { (4, 16 + self.outings) } else { (1, 4 + self.outings / 4) };
        let able = !problem.sample.classes
            && problem.sample.count >= LEAST_DECODED_ROWS
            && self.number >= ISLANDS - islands;
        able && (self.decoder.is_some() || self.decoders < due)
    }

    fn decode(&mut self, problem: &Problem<'p>, work: &mut u64) {
        let (random, Problem { rules, sample, terms, .. }) = (&mut self.random, problem);
        if let Some(decoder) = &mut self.decoder {
            if let Some(tree) = decoder.advance(random, work) {
                self.arrivals.push(shorten(tree.tidy(), rules, 10, random, work));
            }
            self.decoder.take_if(|decoder| decoder.is_spent());
            return;
        }
        self.decoders += 1;
        let size = DICTIONARIES[(self.decoders.trailing_zeros() as usize).min(DICTIONARIES.len() - 1)];
        let mut known = terms.to_vec();
        random.keep(&mut known, 8);
        if random.chance(0.6) {
            known.extend(hints(self.home.front.entries(), 1 + random.below(4), random));
            *work += 1_000_000;
        }
        self.decoder = Some(Decoder::new(&rules.grammar, sample, known, size, random, work));
    }

    fn explore(&mut self, problem: &Problem, lawful: bool, bench: &mut Bench) {
        let outing = self.outing.get_or_insert_with(|| {
            self.outings += 1;
            Outing::new(problem, self.outings, lawful, &mut self.random, bench.work())
        });
        if !outing.advance(problem, &self.home.front, bench, &mut self.random) {
            self.arrivals.extend(outing.finds());
            self.outing = None;
        }
    }
}
