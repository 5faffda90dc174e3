//! Looks for an exact law in one leap, where climbing toward it would stall on close imitations.
//!
//! Many laws are short sums of simple terms once the target is squared, inverted or divided by a
//! monomial. Most others are short products, whose logarithm is such a sum. Either is found by sparse
//! least squares over a [`Dictionary`], on a few rows.

mod dictionary;
mod hints;
mod monomials;
mod pursuit;
mod quadratic;

use super::fitting::Sample;
use super::fitting::lanes::{self, Columns};
use super::pool::Term;
use super::random::Random;
use super::tree::{Grammar, Tree, loose};
use super::view::{Transform, View};
use crate::formula::Op;
use dictionary::{Dictionary, Role};
pub use hints::hints;
use monomials::{inner_monomial, log_sizes, outer_powers};
use pursuit::{Match, Offer, Pursuit};
use quadratic::exact_quadratic;

const ROWS: usize = 64;
/// The rows on which monomials are read off the target.
const REGRESSED_ROWS: usize = 400;
/// The work that even a small dictionary gets, which is enough for a few questions.
const LEAST_CREDIT: i64 = 5_000_000;

/// One dictionary, and the searches in it.
pub struct Decoder<'a> {
    grammar: &'a Grammar,
    /// Whether the dictionary has only monomials, among which no identity can pass for a law.
    plain: bool,
    sample: Sample,
    dictionary: Dictionary<'a>,
    /// For products: the logarithms of candidate factors, and what each is of.
    logs: Option<(Columns, Vec<(Term, Factor)>)>,
    prices: Vec<f32>,
    /// By input: its power in the monomial that fits the target best.
    powers: Vec<f64>,
    /// A law that needed no dictionary.
    found: Option<Tree>,
    current: Option<Question>,
    /// The work that it has left.
    credit: i64,
}

/// A factor of a product, made of a term t.
#[derive(Clone, Copy)]
enum Factor {
    Itself,
    OnePlus(f32),
    Exponential,
}

/// The target in one form, with the search for it.
struct Question {
    pursuit: Pursuit,
    view: View,
    /// The monomial that the target was divided by.
    divisor: Tree,
    tries: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(
        grammar: &'a Grammar,
        all: &Sample,
        mut hints: Vec<Tree>,
        size: usize,
        random: &mut Random,
        work: &mut u64,
    ) -> Self {
        let mut rows: Vec<_> = (0..all.count).collect();
        random.keep(&mut rows, REGRESSED_ROWS);
        let wider = all.take(&rows);
        let powers = outer_powers(&wider, work);
        let found = quadratic_law(grammar, &wider, &powers, random, work);
        if random.chance(0.4) {
            hints.extend(inner_monomial(&wider, random, work));
        }
        rows.truncate(ROWS);
        let sample = all.take(&rows);
        let products = random.chance(0.5)
            && grammar.has(Op::Mul)
            && sample.features.count() <= ROWS / 4
            && sample.target.iter().all(|&y| y != 0.0);
        // A product's plain factors come free, so its other factors may be made of the hints alone.
        let inputs = !(products && !hints.is_empty() && random.chance(0.5));
        let plain = inputs && random.chance(0.25);
        let size = if products { size / 2 } else { size } / if plain { 3 } else { 1 };
        let mut dictionary = Dictionary::new(grammar, &sample, hints, inputs, plain, size, random);
        let logs = products.then(|| logarithms(&mut dictionary));
        let price = |term: Term| 0.7 * dictionary.entries[term].complexity as f32;
        let prices = match &logs {
            Some((_, factors)) => factors.iter().map(|&(term, _)| price(term)).collect(),
            None => (0..dictionary.entries.len()).map(price).collect(),
        };
        *work += dictionary.pool.work;
        let credit = 3 * dictionary.pool.work as i64 + LEAST_CREDIT;
        Self { grammar, plain, sample, dictionary, logs, prices, powers, found, current: None, credit }
    }

    pub fn is_spent(&self) -> bool {
        self.credit < 0 && self.current.is_none()
    }

    /// Makes one try. Returns a formula when a question has had all its tries, or an exact answer.
    pub fn advance(&mut self, random: &mut Random, work: &mut u64) -> Option<Tree> {
        if self.found.is_some() {
            return self.found.take();
        }
        let before = *work;
        let mut question = self.current.take().unwrap_or_else(|| self.ask(random, work));
        question.pursuit.attempt(self.offer(), random, work);
        question.tries -= 1;
        self.credit -= (*work - before) as i64;
        let best = &question.pursuit.best;
        if question.tries > 0 && !best.exact {
            self.current = Some(question);
            return None;
        }
        if best.exact {
            self.credit /= 2;
        }
        best.merit.is_finite().then(|| match &self.logs {
            Some((_, factors)) => self.product(best, factors),
            None => self.sum(&question),
        })
    }

    fn offer(&self) -> Offer<'_> {
        let columns = self.logs.as_ref().map_or(&self.dictionary.pool.values, |(columns, _)| columns);
        Offer { columns, prices: &self.prices }
    }

    fn ask(&self, random: &mut Random, work: &mut u64) -> Question {
        let (sample, count) = (&self.sample, self.prices.len());
        let length = count / random.pick(&[1, 1, 4, 4, 4, 16, 16, 16]) + 30;
        let ones = vec![1.0; sample.rows()];
        let mut given = vec![ones.clone()];
        *work += 50_000;
        if self.logs.is_some() {
            given.extend((0..sample.features.count()).map(|feature| log_sizes(&sample.features[feature])));
            let pursuit = Pursuit::new(
                self.offer(),
                &log_sizes(&sample.target),
                &sample.weights,
                &given,
                &[(&ones, length)],
                work,
            );
            return Question { pursuit, view: View::PLAIN, divisor: Tree::constant(1.0), tries: 6 };
        }
        let divides = random.chance(0.6) && self.grammar.has(Op::Div);
        let (divided, divisor) = divided(sample, if divides { &self.powers } else { &[] }, &mut |miss| {
            random.chance(match miss {
                ..0.06 => 0.9,
                ..0.2 => 0.3,
                _ => 0.05,
            })
        });
        let transform = random.pick(
            &[[Transform::Same; 3], [Transform::Reciprocal, Transform::Square, Transform::InverseSquare]]
                .concat(),
        );
        let view = View::new(transform, &divided, self.grammar).unwrap_or(View::PLAIN);
        let seen = view.of(divided, random.chance(0.5));
        let scales: Vec<_> = seen.weights.iter().map(|weight| weight.sqrt()).collect();
        // y = A/(1 + B) is linear as y = A − y·B.
        let rational = self.plain && self.grammar.has(Op::Div) && random.chance(0.5);
        let lists =
            [(&ones[..], if rational { length.min(300) } else { length }), (&seen.target, length.min(100))];
        let pursuit = Pursuit::new(
            self.offer(),
            &seen.target,
            &scales,
            &given,
            &lists[..1 + usize::from(rational)],
            work,
        );
        Question { pursuit, view, divisor, tries: 3 }
    }

    fn sum(&self, question: &Question) -> Tree {
        let best = &question.pursuit.best;
        let side = |list: usize, sign: f64| {
            let picks = best.picks.iter().filter(|(pick, _)| pick.list == list);
            picks.map(|(pick, weight)| (self.dictionary.pool.tree(pick.column), sign * weight)).collect()
        };
        let ratio =
            Tree::sum(side(0, 1.0), best.given_weights[0]).join(Op::Div, Tree::sum(side(1, -1.0), 1.0));
        question.view.undo(ratio).join(Op::Mul, question.divisor.clone())
    }

    fn product(&self, best: &Match, factors: &[(Term, Factor)]) -> Tree {
        let (pool, mut parts) = (&self.dictionary.pool, Vec::new());
        let mut sign = self.sample.target[0].signum();
        // `first` is the base's value on the first row, by which signs are settled.
        let mut raise = |base: Tree, first: f32, power: f64| {
            let power = if self.grammar.has(Op::Sqrt) { (2.0 * power).round() / 2.0 } else { power.round() };
            let base = if power.fract() == 0.0 { base } else { base.affine(first.signum().into(), 0.0) };
            sign *= if power.abs() % 2.0 == 1.0 { first.signum() } else { 1.0 };
            parts.push((base.join(Op::Pow, Tree::constant(power.clamp(-12.0, 12.0))), 1.0));
        };
        for (feature, &power) in best.given_weights[1..].iter().enumerate() {
            raise(Tree::input(feature), self.sample.features[feature][0], power);
        }
        let mut exponent = Vec::new();
        for &(pick, weight) in &best.picks {
            let (term, factor) = factors[pick.column];
            let (tree, first) = (pool.tree(term), pool.values[term][0]);
            match factor {
                Factor::Itself => raise(tree, first, weight),
                Factor::OnePlus(sign) => raise(tree.affine(sign.into(), 1.0), 1.0 + sign * first, weight),
                Factor::Exponential => exponent.push((tree, weight)),
            }
        }
        parts.push((Tree::sum(exponent, best.given_weights[0]).call(Op::Exp), 1.0));
        Tree::product(parts).affine(loose(sign.into()), 0.0)
    }
}

/// The sample with its target divided by a monomial. That has each of the `powers`, rounded, that `takes`
/// accepts by its distance from a whole number.
fn divided(sample: &Sample, powers: &[f64], takes: &mut dyn FnMut(f64) -> bool) -> (Sample, Tree) {
    let (mut divided, mut factors) = (sample.clone(), Vec::new());
    for (feature, &power) in powers.iter().enumerate() {
        let (column, whole) = (&sample.features[feature], power.round());
        if takes((power - whole).abs()) && !column.contains(&0.0) {
            divided.target.iter_mut().zip(column).for_each(|(y, &x)| *y /= libm::powf(x, whole as f32));
            factors.push((Tree::input(feature), whole));
        }
    }
    // The weights for the target's noise don't suit the quotient.
    (divided.weighted(vec![1.0; divided.count]), Tree::product(factors))
}

/// One guess at a monomial times a power of a quadratic, the form of most laws of distance and energy.
fn quadratic_law(
    grammar: &Grammar,
    sample: &Sample,
    powers: &[f64],
    random: &mut Random,
    work: &mut u64,
) -> Option<Tree> {
    use Transform::{InverseSquare, Reciprocal, Same, Square};
    let leeway = random.pick(&[0.15, 0.3, 0.5, 0.5]);
    let (divided, divisor) = divided(sample, powers, &mut |miss| miss < leeway);
    [Same, Square, Reciprocal, InverseSquare].into_iter().find_map(|transform| {
        let view = View::new(transform, &divided, grammar)?;
        let quadratic = exact_quadratic(&view.of(divided.clone(), false), work)?;
        Some(view.undo(quadratic).join(Op::Mul, divisor.clone()))
    })
}

fn logarithms(dictionary: &mut Dictionary) -> (Columns, Vec<(Term, Factor)>) {
    let Dictionary { pool, entries } = dictionary;
    let rows = pool.values[0].len();
    let (mut columns, mut factors, mut sizes) =
        (Columns::with_capacity(3 * rows * entries.len()), Vec::new(), vec![0.0; rows]);
    columns.reset(rows, 0);
    for (term, entry) in entries.iter().enumerate() {
        for factor in [Factor::Itself, Factor::OnePlus(1.0), Factor::OnePlus(-1.0), Factor::Exponential] {
            let values = &pool.values[term];
            match factor {
                Factor::Itself if matches!(entry.role, Role::Factor | Role::Sum) && !entry.monomial => {
                    sizes.copy_from_slice(values)
                }
                Factor::OnePlus(sign) if !entry.inverted => lanes::affine(&mut sizes, sign, values, 1.0),
                Factor::Exponential
                    if pool.grammar.has(Op::Exp) && !matches!(entry.role, Role::Multiple | Role::Sum) =>
                {
                    columns.push().1.copy_from_slice(values);
                    factors.push((term, factor));
                    continue;
                }
                _ => continue,
            }
            sizes.iter_mut().for_each(|size| *size = size.abs());
            Op::Log.values_f32(&sizes, &sizes, columns.push().1);
            factors.push((term, factor));
            pool.spend(12);
        }
    }
    (columns, factors)
}
