//! Turns the shared fronts into scored members, and picks the one to suggest.
//!
//! Invariant: a report depends only on the fronts, not on which reports were made before it.

use super::finish::finish;
use super::fitting::Fitter;
use super::front::{Entry, Fronts};
use super::order::order;
use super::problem::Problem;
use super::rows::{Goal, Rows};
use super::tree::mix;
use super::{Baseline, ClassFront, Member};
use crate::crew::Crew;
use crate::formula::Expr;
use std::collections::BTreeMap;

/// Reports on one goal.
pub struct Reporter<'a> {
    rows: &'a Rows<'a>,
    goal: &'a Goal,
    problem: &'a Problem<'a>,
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
    pub async fn new(
        rows: &'a Rows<'a>,
        goal: &'a Goal,
        problem: &'a Problem<'a>,
        formulas: &[Expr],
        crew: Crew<'_>,
    ) -> Self {
        let mut starts = Vec::new();
        for expr in formulas {
            starts.push(rows.member(goal, expr, problem.rules.grammar.cost_of(expr), crew).await);
        }
        Self {
            rows,
            goal,
            problem,
            constant: rows.constant(goal, crew).await,
            starts,
            scored: BTreeMap::new(),
        }
    }

    /// The entries worth showing, starting with the best. A long table gets fewer, as each takes long to score.
    fn choose<'f>(&self, fronts: &'f Fronts) -> Vec<Choice<'f>> {
        let room = (1_500_000 / (self.rows.table.rows() * self.rows.goals.len())).clamp(6, 30);
        let mut smooth: Vec<_> = fronts.smooth.entries().iter().collect();
        let Some(&best) = smooth.get(fronts.smooth.best(self.problem.price())) else { return Vec::new() };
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
        let whole = self.problem.sample.count == self.rows.train.len();
        let sharp = fronts.sharp.entries().iter().filter(|_| whole).map(|entry| (entry, true));
        [best].into_iter().chain(others).map(|entry| (entry, false)).chain(sharp).collect()
    }

    /// Roughly how many nodes a report would have to score.
    pub fn backlog(&self, fronts: &Fronts) -> usize {
        let new = self.choose(fronts).into_iter().filter(|&choice| !self.scored.contains_key(&key(choice)));
        new.map(|(entry, _)| entry.cost + 20).sum()
    }

    pub async fn report(&mut self, fronts: &Fronts, fitter: &mut Fitter, crew: Crew<'_>) -> ClassFront {
        let (choices, Problem { rules, sample, .. }) = (self.choose(fronts), self.problem);
        let mut mine = Vec::new();
        let new = choices.iter().filter(|&&choice| !self.scored.contains_key(&key(choice)));
        for &(entry, tuned) in new.skip(crew.rank()).step_by(crew.size()) {
            let mut member = None;
            if let Some(expr) = finish(&entry.tree, tuned, rules, sample, fitter) {
                member = Some(self.rows.member(self.goal, &expr, rules.grammar.cost_of(&expr), crew).await);
            }
            mine.push((key((entry, tuned)), member.filter(|member| member.train_score.is_finite())));
        }
        self.scored.extend(crew.gather(mine).await.into_iter().flatten());
        let keys: Vec<_> = choices.iter().map(|&choice| key(choice)).collect();
        self.scored.retain(|key, _| keys.contains(key));

        let found =
            choices.iter().zip(&keys).filter_map(|(&choice, key)| Some((choice, self.scored[key].as_ref()?)));
        let merit = |entry: &Entry| entry.value + self.problem.price() * entry.cost as f64;
        let smooth = found.clone().filter(|&((_, tuned), _)| !tuned);
        let best =
            smooth.min_by(|((a, _), _), ((b, _), _)| merit(a).total_cmp(&merit(b))).map(|(_, member)| member);
        let mut members: Vec<_> = self.starts.iter().chain(found.map(|(_, member)| member)).collect();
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
