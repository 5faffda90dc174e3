//! Changes one site of a tree by the best of many terms, chosen through a [`Lens`].

use super::inventor::Inventor;
use super::lens::Lens;
use super::waves::Waves;
use crate::formula::Op;
use crate::search::fitting::lanes::{self, Columns};
use crate::search::fitting::{Fitter, Program, Sample};
use crate::search::pool::{Pool, Term};
use crate::search::random::Random;
use crate::search::tree::{Grammar, Kind, Tree, loose};
use std::borrow::Cow;

/// How many inputs one scan looks at.
const INPUTS: usize = 40;
/// How many of the best terms are kept, to be extended and proposed.
const LEADERS: usize = 4;
/// Tags in the lens for the two constants that a site may gain.
const OFFSET: usize = usize::MAX;
const SCALE: usize = usize::MAX - 1;

/// What becomes of the subtree u, given a term t.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// u + c·t
    Add,
    /// u·(1 + c·t), or the like
    Modulate,
    /// c·u·t
    Multiply,
    /// c·t
    Replace,
}

/// Buffers that are reused from scan to scan.
#[derive(Default)]
pub struct Grower {
    lens: Lens,
    values: Columns,
    waves: Waves,
    donor: Program,
}

pub struct Scene<'a> {
    pub grammar: &'a Grammar,
    pub sample: &'a Sample,
    /// The user's terms, each of which is scored.
    pub terms: &'a [Tree],
    /// Another good formula, whose subtrees may be borrowed.
    pub donor: Option<&'a Tree>,
    /// In nats for each node.
    pub price: f64,
}

/// The best terms so far, by merit.
struct Leaders {
    terms: Vec<(f64, Term)>,
    /// What the loss would be without any term.
    loss: f64,
    price: f64,
}

impl Grower {
    /// Passes children of the tree that `fitter` holds to `take`, best first, for as long as it wants more.
    pub fn grow(
        &mut self,
        tree: &Tree,
        fitter: &mut Fitter,
        scene: &Scene,
        random: &mut Random,
        take: &mut dyn FnMut(Tree) -> bool,
    ) {
        let (nodes, sample) = (tree.nodes(), scene.sample);
        let (site, change) = choose_site(&nodes, random);
        let loss = self.focus(fitter, site, nodes[site], change, random);
        let Self { lens, values, waves, donor } = self;
        let program = &mut fitter.program;

        let mut pool = Pool::new(scene.grammar, std::mem::take(values), sample.rows());
        let mut features: Vec<_> = (0..sample.features.count()).collect();
        if features.len() > INPUTS {
            random.keep(&mut features, INPUTS);
        }
        for &feature in &features {
            pool.input(feature, &sample.features[feature]);
        }
        let mut favorites = Vec::new();
        for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.as_constant().is_none()) {
            if let Kind::Call(op @ (Op::Sin | Op::Cos)) = node.kind {
                // The other half of a wave, whose argument was the last term added.
                favorites.extend(pool.call(if op == Op::Sin { Op::Cos } else { Op::Sin }, pool.count() - 1));
            }
            let term = pool.given(Cow::Borrowed(node), size_of(node), &program.values[program.slots[at]]);
            if at == site && change == Change::Replace {
                favorites.extend(std::iter::repeat_n(term, nodes.len() / 2 + 1));
            } else if node.parts.is_empty() {
                favorites.push(term);
            }
        }
        if let Some(tree) = scene.donor {
            donor.load(tree, sample);
            for (node, &slot) in
                tree.nodes().into_iter().zip(&donor.slots).filter(|(node, _)| !node.parts.is_empty())
            {
                pool.given(Cow::Borrowed(node), size_of(node), &donor.values[slot]);
            }
        }
        for term in scene.terms {
            donor.load(term, sample);
            favorites.push(pool.given(Cow::Borrowed(term), 1, donor.result()));
        }

        let (inputs, blocks) = (features.len(), pool.count() - features.len());
        let price = scene.price * f64::from(random.log_between(0.5, 3.0));
        let mut inventor = Inventor { pool, random, inputs, blocks, favorites, rows: sample.count };
        let mut leaders = Leaders { terms: Vec::new(), loss, price };
        leaders.search(&mut inventor, lens, waves, sample);

        let Inventor { mut pool, random, .. } = inventor;
        let start = program.constants();
        for &(_, term) in &leaders.terms {
            let (weight, changes) = lens.solve(&pool.values[term]);
            let (mut step, mut offset, mut scale) = (vec![0.0; start.len()], 0.0, 1.0);
            for (tag, by) in changes {
                *match tag {
                    OFFSET => &mut offset,
                    SCALE => &mut scale,
                    constant => &mut step[constant],
                } += by;
            }
            let mut child = tree.clone();
            program.shift_constants(&start, &step, 1.0);
            program.store(&mut child);
            let (old, term, weight) = (child.nodes()[site].clone(), pool.tree(term), loose(weight));
            let terms = match change {
                Change::Add => vec![(old, scale), (term, weight)],
                Change::Modulate => {
                    vec![(old.join(Op::Mul, modulation(term, weight / scale, scene.grammar, random)), scale)]
                }
                Change::Multiply => vec![(old.join(Op::Mul, term), weight)],
                Change::Replace => vec![(term, weight)],
            };
            pool.work += 2500 * nodes.len() as u64;
            if !take(child.replacing(site, &Tree::sum(terms, offset))) {
                break;
            }
        }
        program.work += pool.work + std::mem::take(&mut donor.work);
        *values = pool.values;
    }

    /// Sets the lens on a site, and returns the loss that the change would leave without a term.
    fn focus(
        &mut self,
        fitter: &mut Fitter,
        site: usize,
        node: &Tree,
        change: Change,
        random: &mut Random,
    ) -> f64 {
        let Fitter { program, linearized, loss, .. } = fitter;
        program.backward(&linearized.scales, true);
        let (lens, slot) = (&mut self.lens, program.slots[site]);
        let adjoint = &program.adjoints[slot];
        let mut effect = vec![0.0; adjoint.len()];
        lanes::multiply(&mut effect, adjoint, &program.values[slot]);
        let stays = matches!(change, Change::Add | Change::Modulate);
        let inside = &program.slots[site + 1 - node.nodes().len()..=site];
        let square = lanes::dot(&effect, &effect);

        lens.reset(adjoint.len());
        for index in (0..program.free.len()).rev() {
            if stays || !inside.contains(&program.constant(index).sum) {
                lens.allow(index, |out| {
                    program.derivative(index, out);
                    // A constant that scales the subtree could undo its removal.
                    let along = if stays { 0.0 } else { lanes::dot(out, &effect) };
                    if along * along > 0.9999 * square * lanes::dot(out, out) {
                        out.fill(0.0);
                    }
                });
            }
        }
        if random.chance(if slot == program.root() { 0.85 } else { 0.4 }) {
            lens.allow(OFFSET, |out| out.copy_from_slice(adjoint));
        }
        if stays && random.chance(0.7) {
            lens.allow(SCALE, |out| out.copy_from_slice(&effect));
        }
        lens.aim(|out| {
            out.copy_from_slice(&linearized.residuals);
            if !stays {
                lanes::add_scaled(out, 1.0, &effect);
            }
        });
        lens.gains.copy_from_slice(if matches!(change, Change::Add | Change::Replace) {
            adjoint
        } else {
            &effect
        });
        let width = lens.width() as u64 + 2;
        program.work += width * width * (adjoint.len() as u64 + 150) + 5000;
        let [before, after] =
            [&linearized.residuals[..], lens.residuals()].map(|left| lanes::dot(left, left));
        *loss - f64::from(before) + f64::from(after)
    }
}

impl Leaders {
    fn search(&mut self, inventor: &mut Inventor, lens: &mut Lens, waves: &mut Waves, sample: &Sample) {
        for term in 0..inventor.pool.count() {
            self.score(term, &mut inventor.pool, lens, sample);
        }
        // Each scan keeps to one kind of term: waves, bare terms, or shaped ones.
        let style = inventor.random.below(20);
        let wavy = style < 3 && inventor.pool.grammar.can_write(Op::Sin);
        let mut pulls = Vec::new();
        if wavy {
            pulls.resize(sample.rows(), 0.0);
            lanes::multiply(&mut pulls, lens.residuals(), &lens.gains);
        }
        let fresh = if wavy { 12 } else { 20 + 4 * inventor.inputs.min(10) };
        // After the fresh terms, the leaders are built upon.
        for turn in 0..fresh + fresh * 2 / 3 {
            let mark = inventor.pool.count();
            let term = if turn >= fresh && !self.terms.is_empty() {
                let (_, leader) = inventor.random.pick(&self.terms);
                if style >= 12 && turn % 2 == 0 { inventor.bend(leader) } else { inventor.extend(leader) }
            } else if wavy {
                waves.invent(inventor, &pulls, &lens.gains)
            } else if style >= 12 && turn % 4 != 0 {
                inventor.shaped()
            } else {
                inventor.bare()
            };
            inventor.pool.work += 300;
            if !term.is_some_and(|term| self.score(term, &mut inventor.pool, lens, sample)) {
                inventor.pool.truncate(mark);
            }
        }
    }

    /// Returns whether the term is now a leader.
    fn score(&mut self, term: Term, pool: &mut Pool, lens: &mut Lens, sample: &Sample) -> bool {
        let gain = f64::from(lens.gain(&pool.values[term]).0);
        pool.spend(2 + lens.width() as u64 / 2);
        pool.work += 30 * lens.width() as u64;
        // What is left of a near-perfect prediction is rounding error.
        let merit =
            sample.nats((self.loss - gain).max(1e-4 * self.loss)) + self.price * pool.size(term) as f64;
        let place = self.terms.partition_point(|&(other, _)| other < merit);
        let repeats = self.terms.iter().any(|&(other, _)| (other - merit).abs() < 1e-4);
        let leads = gain > 0.0 && merit.is_finite() && place < LEADERS && !repeats;
        if leads {
            self.terms.insert(place, (merit, term));
            self.terms.truncate(LEADERS);
        }
        leads
    }
}

fn choose_site(nodes: &[&Tree], random: &mut Random) -> (usize, Change) {
    use Change::{Add, Modulate, Multiply, Replace};
    let root = nodes.len() - 1;
    if root == 0 && nodes[0].as_constant().is_some() {
        (root, Add)
    } else if random.chance(0.25) {
        (root, random.pick(&[Add, Add, Add, Add, Add, Modulate, Multiply]))
    } else {
        let change =
            random.pick(&[Add, Add, Add, Modulate, Modulate, Multiply, Multiply, Replace, Replace, Replace]);
        (random.below(root.max(1)), change)
    }
}

/// A factor that is 1 + weight·term to first order.
fn modulation(term: Tree, weight: f64, grammar: &Grammar, random: &mut Random) -> Tree {
    match random.below(6) {
        0 | 1 if grammar.has(Op::Div) => term.affine(-weight, 1.0).power(-1.0),
        2 if grammar.has(Op::Exp) => term.affine(weight, 0.0).call(Op::Exp),
        _ => term.affine(weight, 1.0),
    }
}

/// Roughly the printed size.
fn size_of(tree: &Tree) -> usize {
    let mut size = 0;
    tree.visit(&mut |node| size += if node.offset().is_some() { 2 * node.parts.len() } else { 1 });
    size
}
