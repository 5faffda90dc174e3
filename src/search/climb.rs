//! Improves one front on one sample: picks a member, changes it, fits and prunes the result.

use super::fitting::{Effort, Fitter, Program, Sample};
use super::front::Front;
use super::moves::{Cuts, Grower, Scene, flatten, kick, shorten};
use super::prior::{EXOTIC, Probes};
use super::random::Random;
use super::rules::{Appraisal, Rules};
use super::tree::{Kind, Tree, is_unit, loose};
use crate::formula::Op;
use rustc_hash::FxHashSet;

/// How much shorter pruning may yet make a tree that doesn't earn its present cost.
const SLACK: usize = 4;
/// The memory of tried shapes is cleared at this size.
const MOST_TRIED: usize = 20_000;
/// What it takes to handle trees, in simple operations on one row. The last three are for each node.
const STEP_WORK: u64 = 3000;
const KICK_WORK: u64 = 10_000;
const FIT_WORK: u64 = 1000;
const OFFER_WORK: u64 = 600;
const PROOF_WORK: u64 = 6000;

/// Buffers that one worker reuses for all its islands. Nothing in them carries over from use to use.
#[derive(Default)]
pub struct Bench {
    pub fitter: Fitter,
    grower: Grower,
    checker: Program,
}

impl Bench {
    /// The work done so far, in simple operations on one row.
    pub fn work(&mut self) -> &mut u64 {
        &mut self.fitter.program.work
    }
}

/// What a climb keeps between steps.
#[derive(Default)]
pub struct Trail {
    pub front: Front,
    tried: FxHashSet<u64>,
    pub max_cost: usize,
    /// In nats for each node. The climb works most near the member that is best at this price.
    pub price: f64,
}

pub struct Climb<'a> {
    pub rules: &'a Rules,
    pub sample: &'a Sample,
    pub terms: &'a [Tree],
    /// Rows on which a tree should stay sane, if that is to be checked.
    pub probes: Option<&'a Probes>,
    pub trail: &'a mut Trail,
    /// For classes: a front by errors, and the largest cost for it.
    pub sharp: Option<(&'a mut Front, usize)>,
    /// Whether only trees that agree with the knowledge are taken.
    pub bound: bool,
    pub bench: &'a mut Bench,
    pub random: &'a mut Random,
}

/// A tree with fitted constants.
pub struct Fitted {
    tree: Tree,
    appraisal: Appraisal,
    merit: f64,
    taken: bool,
}

impl Climb<'_> {
    pub fn step(&mut self, donors: &Front) {
        *self.bench.work() += STEP_WORK;
        let Some(parent) = self.choose_parent() else { return };
        let mut tree = self.trail.front.take_turn(parent);
        let donors = if self.random.chance(0.5) { donors } else { &self.trail.front }.entries();
        let donor = (!donors.is_empty() && self.random.chance(0.3))
            .then(|| donors[self.random.below(donors.len())].tree.clone());
        let exact = self.sample.is_exact(self.trail.front.entries()[parent].misfit);
        if self.random.chance(if exact { 0.3 } else { 0.02 }) {
            let shorter = shorten(tree.clone(), self.rules, 20, self.random, self.bench.work());
            if shorter != tree {
                self.settle(shorter);
            }
            return;
        }
        let mut kicking = self.random.chance(if exact { 0.7 } else { 0.4 });
        // A child that isn't good enough may be changed again, which crosses small valleys.
        for _ in 0..4 {
            let Some(child) = self.change(&tree, donor.as_ref(), kicking) else { return };
            if child.taken || !self.random.chance(if kicking { 0.5 } else { 0.3 }) {
                return;
            }
            (tree, kicking) = (child.tree, self.random.chance(if kicking { 0.15 } else { 0.5 }));
        }
    }

    /// Favors members that are new, and those near the best.
    fn choose_parent(&mut self) -> Option<usize> {
        let (entries, best) = (self.trail.front.entries(), self.trail.front.best_index(self.trail.price));
        let weight = |at: usize| {
            let nearness = match at.abs_diff(best) as f32 {
                0.0 => 4.0,
                steps if at < best => 0.3 + 2.0 / (1.0 + steps),
                steps => 2.0 / (1.0 + steps * steps),
            };
            let fits = entries[at].cost <= self.trail.max_cost;
            f32::from(fits) * nearness / (entries[at].tries as f32 + 8.0).sqrt()
        };
        let weights: Vec<_> = (0..entries.len()).map(weight).collect();
        (!weights.is_empty()).then(|| self.random.weighted(&weights))
    }

    /// The best child of one move.
    fn change(&mut self, tree: &Tree, donor: Option<&Tree>, kicking: bool) -> Option<Fitted> {
        let Self { rules, sample, terms, .. } = *self;
        if kicking && self.random.chance(0.15) {
            self.bench.fitter.load(tree, sample);
            let child = flatten(tree, &mut self.bench.fitter, self.random)?;
            return self.settle(child);
        }
        if kicking {
            let mut child = kick(tree, donor, sample, self.random)?;
            *self.bench.work() += KICK_WORK;
            // A free scale and offset let the child make up for what the edit did to its values.
            if !sample.classes && self.random.chance(0.5) {
                child = child.affine(loose(1.0), loose(0.0));
            }
            return self.settle(child);
        }
        let (Bench { fitter, grower, .. }, Trail { tried, price, .. }) = (&mut *self.bench, &mut *self.trail);
        if tried.len() >= MOST_TRIED || self.random.chance(0.002) {
            tried.clear();
        }
        let (mut children, salt) = (Vec::new(), self.random.below(8) as u64);
        let scene = Scene { grammar: &rules.grammar, sample, terms, donor, price: *price };
        fitter.load(tree, sample);
        grower.grow(tree, fitter, &scene, self.random, &mut |child| {
            let child = prepare(child, rules);
            // A shape gets a second try now and then, as its constants may start better.
            if tried.insert(child.shape()) || (salt == 0 && tried.insert(!child.shape())) {
                children.push(child);
            }
            children.len() < 2
        });
        children
            .into_iter()
            .filter_map(|child| self.settle_prepared(child))
            .min_by(|a, b| a.merit.total_cmp(&b.merit))
    }

    /// Fits a tree, offers it to the front, and does the same for its most promising prunings.
    pub fn settle(&mut self, tree: Tree) -> Option<Fitted> {
        let tree = prepare(tree, self.rules);
        self.settle_prepared(tree)
    }

    fn settle_prepared(&mut self, tree: Tree) -> Option<Fitted> {
        let mut best = self.fit(tree)?;
        let (mut current, mut appraisal) = (best.tree.clone(), best.appraisal);
        while let Some(shorter) = self.prune(&current, appraisal) {
            let next = self.fit(prepare(shorter, self.rules));
            let Some(next) = next.filter(|next| next.appraisal.cost < appraisal.cost || next.taken) else {
                break;
            };
            (current, appraisal) = (next.tree.clone(), next.appraisal);
            let taken = best.taken || next.taken;
            best = Fitted { taken, ..if next.merit < best.merit { next } else { best } };
        }
        Some(best)
    }

    /// Fits a tree and offers it to the fronts. It stays loaded.
    fn fit(&mut self, mut tree: Tree) -> Option<Fitted> {
        let Self { rules, sample, .. } = *self;
        let Appraisal { cost, surprise } =
            rules.appraise(&tree).filter(|it| it.cost <= self.trail.max_cost + 2 * SLACK)?;
        let fitter = &mut self.bench.fitter;
        fitter.program.work += FIT_WORK * cost as u64;
        fitter.load(&tree, sample);
        let bar = self.trail.front.bar(cost.saturating_sub(SLACK).max(1)) - surprise;
        fitter.fit(&mut tree, sample, Effort { steps: 12, bar, tolerance: 0.05 });
        let misfit = Some(sample.nats(fitter.loss)).filter(|misfit| misfit.is_finite())?;
        let (bar, surprise) = (self.trail.front.bar(cost), surprise - rules.relief(&tree));
        let value = misfit + surprise + self.charges(&tree, cost, misfit, bar - misfit - surprise);
        let taken =
            value < bar && self.admits(&tree, cost) && self.trail.front.offer(&tree, cost, value, misfit);
        // Tuning for errors would let a wave win by luck, unless the smooth loss speaks for it too.
        if surprise < EXOTIC || value < self.trail.front.bar(cost) + EXOTIC / 2.0 {
            self.sharpen(&tree, cost);
        }
        Some(Fitted {
            tree,
            appraisal: Appraisal { cost, surprise },
            merit: value + self.trail.price * cost as f64,
            taken,
        })
    }

    /// The nats against the loaded tree that take work to find. It stops once they have used up its `lead`.
    fn charges(&mut self, tree: &Tree, cost: usize, misfit: f64, lead: f64) -> f64 {
        let (Rules { prior, grammar, .. }, sample) = (self.rules, self.sample);
        let Bench { fitter, checker, .. } = &mut *self.bench;
        let mut nats = sample.bought_nats(misfit, fitter.program.free.len(), cost);
        if let Some(probes) = self.probes.filter(|_| nats < lead && fitter.loss > sample.floor) {
            nats += prior.risk(tree, grammar, probes, checker);
            fitter.program.work += std::mem::take(&mut checker.work);
        }
        let noisiness = sample.noisiness(misfit);
        if nats < lead && noisiness > 0.0 {
            // The rows at the edge of the data have high leverage, but they alone tell what lies beyond.
            nats +=
                noisiness * (fitter.outlier_gain(sample) + (1.0 - prior.venture) * fitter.optimism(sample));
        }
        nats
    }

    /// Whether the tree is short enough and, if it has to be, proved to agree with the knowledge.
    fn admits(&mut self, tree: &Tree, cost: usize) -> bool {
        let proves = self.bound && self.rules.constraints.is_some();
        *self.bench.work() += cost as u64 * if proves { PROOF_WORK } else { OFFER_WORK };
        cost <= self.trail.max_cost && (!proves || self.rules.permit(tree))
    }

    /// Tunes a copy of the loaded tree for its count of errors, if that may get it onto the sharp front.
    fn sharpen(&mut self, tree: &Tree, cost: usize) {
        let Some((sharp, _)) = self.sharp.as_ref().filter(|(_, largest)| cost <= *largest) else { return };
        let (bar, sample, fitter) = (sharp.bar(cost), self.sample, &mut self.bench.fitter);
        fitter.program.spend(8);
        if bar > 0.0 && sample.errors(fitter.program.result()) < bar + 3.0 + bar.sqrt() {
            let mut tuned = tree.clone();
            let errors = fitter.sharpen(&mut tuned, sample, 6, self.random);
            fitter.load(tree, sample);
            self.offer_sharp(&tuned, cost, errors);
        }
    }

    pub fn offer_sharp(&mut self, tree: &Tree, cost: usize, errors: f64) {
        let leads = self.sharp.as_ref().is_some_and(|(sharp, _)| errors < sharp.bar(cost));
        if leads
            && self.admits(tree, cost)
            && let Some((sharp, _)) = &mut self.sharp
        {
            sharp.offer(tree, cost, errors, errors);
        }
    }

    /// The cheapest cut in the loaded tree that may lead onto the front.
    fn prune(&mut self, tree: &Tree, Appraisal { cost, surprise }: Appraisal) -> Option<Tree> {
        let (sample, front, fitter) = (self.sample, &self.trail.front, &mut self.bench.fitter);
        let bar = |saving: usize| front.bar(cost.saturating_sub(saving).clamp(1, self.trail.max_cost));
        let (loss, nats) = (fitter.loss, sample.nats(fitter.loss));
        if nats + surprise > bar(2 * SLACK) {
            return None;
        }
        let cuts = Cuts::of(tree, fitter, sample.classes)?;
        let rated = cuts.list.iter().filter_map(|&cut| {
            let after = sample.nats(loss + cut.price);
            let is_cheap = after - nats < self.trail.price * cut.saving as f64;
            let hopeful = after + surprise < bar(cut.saving + if is_cheap { SLACK } else { 0 });
            hopeful.then_some(((after - nats + 0.1) / cut.saving as f64, cut))
        });
        let (_, cut) = rated.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(cuts.make(cut, tree, &mut fitter.program))
    }
}

/// Tidies a tree, and gives it just the constants that may be fitted.
pub fn prepare(mut tree: Tree, rules: &Rules) -> Tree {
    if !rules.grammar.has(Op::Mul) && !rules.grammar.has(Op::Div) {
        tree.edit(&mut |node| {
            if matches!(node.kind, Kind::Sum { .. }) {
                node.parts.iter_mut().for_each(|(_, weight)| *weight = weight.signum());
            }
        });
    }
    let tree = tree.tidy();
    // The scale of a boundary is always fitted, as it is never printed.
    let unscaled = tree.offset().is_none() || tree.parts.iter().any(|&(_, weight)| is_unit(weight));
    if rules.classes && unscaled { tree.affine(1.0 + 1e-9, 0.0).tidy() } else { tree }
}
