//! Turns the shared fronts into scored members, and picks the one to suggest.
//!
//! Invariant: a report depends only on the fronts, not on which reports were made before it.

use super::finish::finish;
use super::fitting::Fitter;
use super::front::{Entry, Fronts};
use super::order::order;
use super::problem::Problem;
use super::rows::{Goal, Rows};
use super::score::EXACT_SCORE;
use super::setup::Setup;
use super::tree::mix;
use super::{Baseline, ClassFront, Member};
use crate::crew::Crew;
use std::collections::BTreeMap;

/// A report scores about this many rows in all, but has from 6 to 30 members.
const SCORED_ROWS: usize = 1_500_000;
const MEMBERS: [usize; 2] = [6, 30];
/// What scoring a member takes beside evaluating it, in nodes.
pub const SCORING_NODES: usize = 20;

/// Reports on one goal.
pub struct Reporter<'a> {
    rows: &'a Rows<'a>,
    goal: &'a Goal,
    /// The best constant, which is the baseline.
    constant: Member,
    /// The user's formulas, as typed.
    starts: Vec<Member>,
    /// The members of the last report, by their entries' keys. Scoring is the costly part.
    scored: BTreeMap<u64, Option<Member>>,
}

/// An entry to be shown, and whether it is tuned for its errors.
type Choice<'a> = (&'a Entry, bool);

fn key((entry, tuned): Choice) -> u64 {
    let mut key = mix(entry.tree.shape() ^ u64::from(tuned));
    entry.tree.visit(&mut |node| {
        let constants = node.parts.iter().map(|&(_, weight)| weight).chain(node.offset());
        key = constants.fold(key, |key, constant| mix(key ^ constant.to_bits()));
    });
    key
}

impl<'a> Reporter<'a> {
    pub async fn new(rows: &'a Rows<'a>, goal: &'a Goal, setup: &Setup<'_>, crew: Crew<'_>) -> Self {
        let mut starts = Vec::new();
        for expr in &setup.starts {
            starts.push(rows.member(goal, expr, setup.rules.grammar.cost_of(expr), crew).await);
        }
        Self { rows, goal, constant: rows.constant(goal, crew).await, starts, scored: BTreeMap::new() }
    }

    /// The entries worth showing, starting with the best. A long table gets fewer, as each takes long to score.
    fn choose<'f>(&self, problem: &Problem, fronts: &'f Fronts) -> Vec<Choice<'f>> {
        let room =
            (SCORED_ROWS / (self.rows.table.rows() * self.rows.goals.len())).clamp(MEMBERS[0], MEMBERS[1]);
        let mut smooth: Vec<_> = fronts.smooth.entries().iter().collect();
        let Some(best) = fronts.smooth.best(problem.price()) else { return Vec::new() };
        while smooth.len() > room {
            // Drops the entry whose loss leaves the smallest dent in the front.
            let dent = |at: usize| {
                (smooth[at - 1].value - smooth[at].value) * (smooth[at + 1].cost - smooth[at].cost) as f64
                    / smooth[at].cost as f64
            };
            let inner = (1..smooth.len() - 1).filter(|&at| smooth[at].cost != best.cost);
            let least = inner.min_by(|&a, &b| dent(a).total_cmp(&dent(b))).expect("there is room for six");
            smooth.remove(least);
        }
        let others = smooth.into_iter().filter(|entry| entry.cost != best.cost);
        // Tuning for errors on a sample gains nothing on the rest of the rows.
        let whole = problem.sample.count == self.rows.train.len();
        let sharp = fronts.sharp.entries().iter().filter(|_| whole).map(|entry| (entry, true));
        [best].into_iter().chain(others).map(|entry| (entry, false)).chain(sharp).collect()
    }

    /// Roughly how many nodes a report would have to score.
    pub fn backlog(&self, problem: &Problem, fronts: &Fronts) -> usize {
        let new = self
            .choose(problem, fronts)
            .into_iter()
            .filter(|&choice| !self.scored.contains_key(&key(choice)));
        new.map(|(entry, _)| entry.cost + SCORING_NODES).sum()
    }

    /// Forgets its members, whose constants were fitted to a sample that has changed.
    pub fn forget(&mut self) {
        self.scored.clear();
    }

    pub async fn report(
        &mut self,
        problem: &Problem<'_>,
        fronts: &Fronts,
        fitter: &mut Fitter,
        crew: Crew<'_>,
    ) -> ClassFront {
        let choices = self.choose(problem, fronts);
        self.score(problem, &choices, fitter, crew).await;
        let scored = |&choice: &Choice<'_>| {
            Some((choice.0.merit(problem.price()), choice.1, self.scored[&key(choice)].as_ref()?))
        };
        let mut found: Vec<_> = choices.iter().filter_map(scored).collect();
        let smooth = found.iter().filter(|&&(_, tuned, _)| !tuned);
        let best = smooth.min_by(|a, b| a.0.total_cmp(&b.0)).map(|&(.., member)| member);
        if let Some(best) = best.filter(|_| !problem.sample.classes) {
            // A shorter formula that fits as well lost for its risks, and mustn't push the best off the front.
            found.retain(|(.., member)| {
                member.cost >= best.cost
                    || member.train_score < best.train_score
                    || member.train_score >= EXACT_SCORE
            });
        }
        let mut members: Vec<_> =
            self.starts.iter().chain(found.iter().map(|&(.., member)| member)).collect();
        if members.is_empty() {
            members.push(&self.constant);
        }
        let front = undominated(&members);
        let suggested =
            best.map_or(front.len(), |best| front.partition_point(|member| member.cost <= best.cost));
        let baseline =
            Baseline { train_score: self.constant.train_score, test_score: self.constant.test_score };
        ClassFront { front, suggested: suggested.saturating_sub(1), baseline }
    }

    /// Makes members of the choices that are new, between the crew, and forgets those that are no longer chosen.
    async fn score(
        &mut self,
        problem: &Problem<'_>,
        choices: &[Choice<'_>],
        fitter: &mut Fitter,
        crew: Crew<'_>,
    ) {
        let (Problem { rules, sample, .. }, mut mine) = (problem, Vec::new());
        let new = choices.iter().filter(|&&choice| !self.scored.contains_key(&key(choice)));
        for &(entry, tuned) in new.skip(crew.rank()).step_by(crew.size()) {
            let mut member = None;
            if let Some(expr) = finish(&entry.tree, tuned, rules, sample, fitter) {
                member = Some(self.rows.member(self.goal, &expr, rules.grammar.cost_of(&expr), crew).await);
            }
            mine.push((key((entry, tuned)), member.filter(|member| member.train_score.is_finite())));
        }
        self.scored.extend(crew.gather(mine).await.into_iter().flatten());
        let keys: Vec<_> = choices.iter().copied().map(key).collect();
        self.scored.retain(|key, _| keys.contains(key));
    }
}

/// Of equal members, the earliest stays.
fn undominated(members: &[&Member]) -> Vec<Member> {
    let mut front: Vec<Member> = Vec::new();
    for member in order(members.len(), |at| members[at].cost as f32).into_iter().map(|at| members[at]) {
        if front.last().is_none_or(|last| member.train_score > last.train_score) {
            front.pop_if(|last| last.cost == member.cost);
            front.push(member.clone());
        }
    }
    front
}
