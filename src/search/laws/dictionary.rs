//! Lists the simplest terms without fitted constants, in order of complexity, with their values.
//!
//! A term is a product of powers of factors. A factor is an input, a function of a term, or a sum of two.
//! What each step adds to the complexity is drawn anew for each dictionary, so that one reaches far into
//! long products and another into nested functions.

use crate::formula::Op;
use crate::search::fitting::lanes::{self, Columns};
use crate::search::fitting::{Program, Sample};
use crate::search::pool::{Pool, Term};
use crate::search::random::Random;
use crate::search::tree::{Grammar, Tree};
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::f32::consts::{PI, TAU};

const LEVELS: usize = 40;
/// The complexity of an input.
const INPUT: usize = 2;
/// The most inputs in one dictionary.
const INPUTS: usize = 12;
/// Each with what it adds to the complexity.
const POWERS: [(i32, usize); 10] =
    [(-1, 1), (2, 1), (-2, 2), (3, 3), (-3, 4), (4, 3), (-4, 4), (5, 5), (6, 5), (-6, 6)];
const MULTIPLES: [(f32, usize); 7] =
    [(2.0, 3), (0.5, 3), (PI, 5), (TAU, 5), (3.0, 5), (1.0 / 3.0, 5), (1.0 / TAU, 6)];

pub struct Dictionary<'a> {
    pub pool: Pool<'a>,
    /// By term.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub complexity: usize,
    pub role: Role,
    /// Whether it is a product of powers of inputs.
    pub monomial: bool,
    /// Whether its first power is negative, so that its reciprocal is listed too.
    pub inverted: bool,
    /// The highest-numbered factor of a product. Only higher ones may join, so each product is made once.
    last: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// An input, or a function of a term.
    Factor,
    Sum,
    Power,
    Product,
    /// A round multiple of a term, which serves only as an argument.
    Multiple,
}

/// What each way of building adds to the complexity.
struct Style {
    functions: Vec<(Op, usize)>,
    sum: usize,
    shift: usize,
    /// For multiplying or raising anything but a monomial.
    mixing: usize,
}

struct Builder<'a> {
    dictionary: Dictionary<'a>,
    style: Style,
    /// The terms of each complexity.
    levels: Vec<std::ops::Range<Term>>,
    limit: usize,
    /// Terms that are multiples of each other have the same ratios of dot products with these.
    probes: Columns,
    seen: FxHashSet<[u32; 2]>,
}

/// Keeps a way of building out of a dictionary.
const NEVER: usize = LEVELS;

impl Style {
    fn random(random: &mut Random) -> Self {
        let mut functions = Vec::new();
        for family in
            [&[Op::Sin, Op::Cos][..], &[Op::Exp, Op::Neg], &[Op::Sqrt], &[Op::Log], &[Op::Tanh, Op::Abs]]
        {
            let complexity = random.pick(&[2, 3, 4, NEVER, NEVER]) + usize::from(family.len() == 1);
            functions.extend(family.iter().map(|&op| (op, complexity)));
        }
        let (sum, shift) = (random.pick(&[1, 2, 4, NEVER]), random.pick(&[2, 3, 4, NEVER]));
        Self { functions, sum, shift, mixing: random.pick(&[0, 0, 1, 2, 5]) }
    }
}

impl<'a> Dictionary<'a> {
    /// The `hints` count as inputs, or as something simpler still. Without `inputs` they stand alone.
    /// A `plain` dictionary has only monomials.
    pub fn new(
        grammar: &'a Grammar,
        sample: &Sample,
        hints: Vec<Tree>,
        inputs: bool,
        plain: bool,
        limit: usize,
        random: &mut Random,
    ) -> Self {
        let mut pool = Pool::new(grammar, Columns::with_capacity(sample.rows() * (limit + 8)), sample.rows());
        let (mut program, hinted) = (Program::default(), hints.len());
        for hint in hints {
            program.load(&hint, sample);
            pool.given(Cow::Owned(hint), 1, program.result());
        }
        let mut features: Vec<_> = (0..sample.features.count()).collect();
        random.keep(&mut features, if inputs { INPUTS } else { 0 });
        for feature in features {
            pool.input(feature, &sample.features[feature]);
        }
        let mut levels = vec![0..0; INPUT];
        if hinted > 0 && random.chance(0.5) {
            levels.push(0..hinted);
        }
        levels.push(levels[levels.len() - 1].end..pool.count());
        let complexity =
            |term| levels.iter().position(|level| level.contains(&term)).expect("it was just listed");
        let input = |last| Entry {
            complexity: complexity(last),
            role: Role::Factor,
            monomial: true,
            inverted: false,
            last,
        };
        let entries = (0..pool.count()).map(input).collect();
        let mut probes = Columns::default();
        probes.reset(sample.rows(), 3);
        (0..3).for_each(|probe| probes[probe].fill_with(|| random.between(0.0, 1.0)));
        let style = if plain {
            Style { functions: Vec::new(), sum: NEVER, shift: NEVER, mixing: random.pick(&[0, 0, 3]) }
        } else {
            Style::random(random)
        };
        let mut builder = Builder {
            dictionary: Self { pool, entries },
            style,
            levels,
            limit,
            probes,
            seen: FxHashSet::default(),
        };
        for term in 0..builder.dictionary.entries.len() {
            builder.is_new(term);
        }
        while builder.levels.len() < LEVELS && builder.add_level().is_some() {}
        builder.dictionary
    }
}

impl Builder<'_> {
    /// Nothing, once the dictionary is full.
    fn add_level(&mut self) -> Option<()> {
        let first = self.dictionary.pool.count();
        self.add_powers()?;
        self.add_functions()?;
        self.add_products()?;
        self.add_sums()?;
        self.levels.push(first..self.dictionary.pool.count());
        Some(())
    }

    /// The terms that reach the present level if `added` is added to their complexity.
    fn below(&self, added: usize, keep: impl Fn(Entry) -> bool) -> Vec<(Term, Entry)> {
        let level = self.levels.len().checked_sub(added).and_then(|level| self.levels.get(level));
        let entries = level.cloned().unwrap_or(0..0).map(|term| (term, self.dictionary.entries[term]));
        entries.filter(|&(_, entry)| keep(entry)).collect()
    }

    fn add_powers(&mut self) -> Option<()> {
        for (power, added) in POWERS {
            let added =
                if self.style.functions.is_empty() && power < 0 { added + self.style.mixing } else { added };
            for monomial in [true, false] {
                let added = added
                    + if monomial || power == -1 {
                        0
                    } else {
                        self.style.mixing + power.unsigned_abs() as usize / 3 * 2
                    };
                let is_base = |entry: Entry| {
                    matches!(entry.role, Role::Factor | Role::Sum) && entry.monomial == monomial
                };
                for (base, _) in self.below(added, is_base) {
                    let term = self.dictionary.pool.power(base, power);
                    self.add(term, Role::Power, monomial, power < 0, Some(base))?;
                }
            }
        }
        Some(())
    }

    fn add_functions(&mut self) -> Option<()> {
        for (op, added) in self.style.functions.clone() {
            // A function of a function is rare in a law.
            for (nested, added) in [(false, added), (true, added + 3)] {
                let scales = matches!(op, Op::Sqrt | Op::Log | Op::Abs);
                let is_argument = |entry: Entry| {
                    (entry.role == Role::Factor && !entry.monomial) == nested
                        && !(scales && entry.role == Role::Multiple)
                };
                for (argument, _) in self.below(added, is_argument) {
                    let pool = &mut self.dictionary.pool;
                    let term = if op == Op::Neg { pool.decay(argument) } else { pool.call(op, argument) };
                    self.add(term, Role::Factor, false, op == Op::Neg, None)?;
                }
            }
        }
        for (multiple, added) in
            MULTIPLES.into_iter().filter(|_| !self.style.functions.is_empty()).collect::<Vec<_>>()
        {
            for (base, _) in self.below(added, |entry| {
                !matches!(entry.role, Role::Multiple) && (entry.monomial || entry.role == Role::Product)
            }) {
                let term = self.dictionary.pool.affine(base, multiple, 0.0);
                self.add(Some(term), Role::Multiple, false, false, None)?;
            }
        }
        Some(())
    }

    fn add_products(&mut self) -> Option<()> {
        for first in INPUT..self.levels.len() {
            for monomial in [true, false] {
                let is_power = |entry: Entry| {
                    !matches!(entry.role, Role::Product | Role::Multiple) && entry.monomial == monomial
                };
                let powers = self.below(first + if monomial { 0 } else { self.style.mixing }, is_power);
                if powers.is_empty() {
                    continue;
                }
                for (a, left) in self.below(self.levels.len() - first, |entry| entry.role != Role::Multiple) {
                    self.dictionary.pool.work += 10 * powers.len() as u64;
                    for &(b, right) in powers.iter().filter(|(_, right)| right.last > left.last) {
                        let term = self.dictionary.pool.join(Op::Mul, a, b);
                        self.add(
                            term,
                            Role::Product,
                            monomial && left.monomial,
                            left.inverted,
                            Some(right.last),
                        )?;
                    }
                }
            }
        }
        Some(())
    }

    fn add_sums(&mut self) -> Option<()> {
        for (added, shift) in [(0, 1.0), (0, -1.0), (3, 2.0), (3, -2.0), (4, -3.0)] {
            for (a, _) in self.below(self.style.shift + added, |entry| {
                entry.monomial || (added == 0 && entry.role == Role::Factor)
            }) {
                let term = self.dictionary.pool.affine(a, 1.0, shift);
                self.add(Some(term), Role::Sum, false, false, None)?;
            }
        }
        for first in INPUT..self.levels.len() {
            let seconds = self.below(first + self.style.sum, |entry| entry.monomial);
            if seconds.is_empty() {
                continue;
            }
            for (a, _) in self.below(self.levels.len() - first, |entry| entry.monomial) {
                for &(b, _) in seconds.iter().filter(|&&(b, _)| b > a) {
                    for op in [Op::Add, Op::Sub] {
                        let term = self.dictionary.pool.join(op, a, b);
                        self.add(term, Role::Sum, false, false, None)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Keeps the pool's newest term, unless it is undefined somewhere or known already.
    fn add(
        &mut self,
        term: Option<Term>,
        role: Role,
        monomial: bool,
        inverted: bool,
        last: Option<Term>,
    ) -> Option<()> {
        if let Some(term) = term.filter(|&term| role == Role::Multiple || self.is_new(term)) {
            let (complexity, last) = (self.levels.len(), last.unwrap_or(term));
            self.dictionary.entries.push(Entry { complexity, role, monomial, inverted, last });
        }
        let Dictionary { pool, entries } = &mut self.dictionary;
        pool.truncate(entries.len());
        (entries.len() < self.limit).then_some(())
    }

    fn is_new(&mut self, term: Term) -> bool {
        let (pool, mut products) = (&mut self.dictionary.pool, [0.0; 3]);
        lanes::dots(&pool.values[term], self.probes.from(0), &mut products);
        pool.work += 700;
        let key = [1, 2].map(|probe| (products[probe] / products[0]).to_bits() >> 4);
        (1e-12..1e12).contains(&products[0].abs()) && self.seen.insert(key)
    }
}
