//! Runs the islands in rounds until the budget is spent.
//!
//! Invariant: the rounds' lengths are fixed in evaluations, and islands hear of each other only between
//! rounds. The clock decides only when to report and when to end, so the seed and the count
//! of evaluations fix the result.

use super::budget::Budget;
use super::climb::Bench;
use super::combine::combine;
use super::front::Fronts;
use super::island::{ISLANDS, Island};
use super::noise::RELATIVE_NOTE;
use super::outliers::Scrutiny::{Askance, Early, Settled};
use super::problem::Problem;
use super::report::{Reporter, SCORING_NODES};
use super::rows::{Goal, Rows};
use super::setup::Setup;
use super::tree::mix;
use super::{Error, Findings, SearchOptions};
use crate::crew::Crew;
use crate::table::Table;

/// One evaluation is this many simple operations on a row: about one pass of a 20-node formula over 500 rows.
const EVALUATION: u64 = 20_000;
/// The work between two breaths.
const BREATH: u64 = 500 * EVALUATION;
/// The noise is looked at after this many evaluations, and whenever their count has doubled.
const FIRST_REVIEW: u64 = 3000;
/// Until this many, the formulas are crude.
const CRUDE_EVALUATIONS: u64 = 20_000;

/// Searches until the budget is spent, passing a complete result to `show` several times a second.
pub async fn find_formulas(
    table: &Table,
    options: &SearchOptions,
    crew: Crew<'_>,
    show: &dyn Fn(&Findings),
) -> Result<Findings, Error> {
    let rows = Rows::new(table, options, crew).await?;
    let setup = Setup::new(&rows, options, options.check()?, crew).await?;
    let mut run = Run::new(&rows, &setup, options.seed, crew).await;
    let mut budget = Budget::new(options);
    loop {
        run.review_noise().await;
        let evaluations = budget.next_round(run.evaluations);
        let (now, took) = run.round(evaluations).await;
        crew.report("Searching", budget.share_spent(now, run.evaluations));

        let backlog = run.backlog();
        let pace = took / evaluations as f64;
        let mut ended = budget.ending(now, run.evaluations, pace, backlog);
        let promising = ended.is_none() && budget.wanted_score().is_some_and(|score| run.may_score(score));
        if ended.is_none() && !promising && !budget.is_time_to_show(now, backlog) {
            continue;
        }
        let began = crew.seconds();
        let mut findings = run.findings().await;
        let (now, took) = crew.gather((crew.seconds(), crew.seconds() - began)).await[0];
        budget.reported(now, took, backlog);
        if promising {
            ended = budget.ending_by_score(&findings);
        }
        (findings.seconds, findings.ended) = (now, ended);
        if ended.is_some() {
            return Ok(findings);
        }
        show(&findings);
    }
}

struct Run<'a> {
    rows: &'a Rows<'a>,
    setup: &'a Setup<'a>,
    crew: Crew<'a>,
    /// These three are by goal.
    problems: Vec<Problem<'a>>,
    fronts: Vec<Fronts>,
    reporters: Vec<Reporter<'a>>,
    /// This worker's islands, each with its goal, in order.
    islands: Vec<(usize, Island<'a>)>,
    bench: Bench,
    evaluations: u64,
    /// The count of evaluations at which the noise is next looked at.
    next_review: u64,
}

impl<'a> Run<'a> {
    async fn new(rows: &'a Rows<'a>, setup: &'a Setup<'a>, seed: u64, crew: Crew<'a>) -> Self {
        let (mut problems, mut reporters) = (Vec::new(), Vec::new());
        for goal in &rows.goals {
            let Setup { rules, start_trees: starts, terms, .. } = setup;
            let (sample, table_rows) = setup.sample(rows, goal);
            let probes = rules.prior.probes(&sample);
            problems.push(Problem {
                rules,
                sample,
                set_aside: None,
                table_rows,
                is_relative: false,
                probes,
                starts,
                terms,
            });
            reporters.push(Reporter::new(rows, goal, setup, crew).await);
        }
        let island = |at: usize| {
            (
                at / ISLANDS,
                Island::new(at % ISLANDS, &problems[at / ISLANDS], mix(seed).wrapping_add(at as u64)),
            )
        };
        let islands = (crew.rank()..problems.len() * ISLANDS).step_by(crew.size()).map(island).collect();
        let fronts = vec![Fronts::default(); problems.len()];
        Self {
            rows,
            setup,
            crew,
            problems,
            fronts,
            reporters,
            islands,
            bench: Bench::default(),
            evaluations: 0,
            next_review: FIRST_REVIEW,
        }
    }

    /// Now and then suits a numeric target's sample to its noise.
    async fn review_noise(&mut self) {
        if self.evaluations < self.next_review {
            return;
        }
        self.next_review *= 2;
        let siftings =
            if self.evaluations < CRUDE_EVALUATIONS { [Askance, Early, Early] } else { [Settled; 3] };
        // The fit without the wildest rows shows up those that they hid.
        for scrutiny in siftings {
            if !self.problems[0].set_aside(&self.fronts[0].smooth, &mut self.bench.fitter, scrutiny) {
                break;
            }
            self.refit().await;
        }
        if self.problems[0].reweigh(&self.fronts[0].smooth, &mut self.bench.fitter) {
            self.refit().await;
        }
    }

    /// Fits the front to a sample that has changed. Every member does it alike.
    async fn refit(&mut self) {
        let (problem, front) = (&self.problems[0], &mut self.fronts[0].smooth);
        let mut judge = Island::new(0, problem, 0);
        for entry in std::mem::take(front).entries() {
            front.merge(judge.adopt(entry.tree.clone(), problem, &mut self.bench));
            self.crew.breathe().await;
        }
        self.islands.iter_mut().for_each(|(_, island)| island.restart());
        self.reporters[0].forget();
    }

    /// Returns the latest of the members' clocks, and how long the slowest member took.
    async fn round(&mut self, evaluations: u64) -> (f64, f64) {
        let (began, count) = (self.crew.seconds(), self.problems.len() * ISLANDS);
        let mut news = Vec::new();
        let mut breathed = *self.bench.work();
        for (goal, island) in &mut self.islands {
            let (problem, shared) = (&self.problems[*goal], &self.fronts[*goal]);
            island.begin_round(problem, shared, evaluations * EVALUATION / count as u64, &mut self.bench);
            let mut busy = true;
            while busy {
                busy = island.advance(problem, &mut self.bench);
                if *self.bench.work() - breathed > BREATH {
                    self.crew.breathe().await;
                    breathed = *self.bench.work();
                }
            }
            news.push(island.news(problem, shared, &mut self.bench));
        }
        self.crew.breathe().await;
        let shares = self.crew.gather((news, self.crew.seconds(), self.crew.seconds() - began)).await;
        for at in 0..count {
            self.fronts[at / ISLANDS].merge(&shares[at % shares.len()].0[at / shares.len()]);
        }
        self.evaluations += evaluations;
        shares.iter().fold((0.0, 0.0), |(now, took), share| (share.1.max(now), share.2.max(took)))
    }

    fn backlog(&self) -> usize {
        // Combining classes evaluates each one's suggested formula again.
        let combining = if self.fronts.len() > 1 { SCORING_NODES } else { 1 };
        let of_goal = |goal: usize| self.reporters[goal].backlog(&self.problems[goal], &self.fronts[goal]);
        (0..self.fronts.len()).map(|goal| of_goal(goal) + combining).sum()
    }

    /// Whether the fit on the samples is good enough that scoring on all rows is worth its time.
    fn may_score(&self, score: f64) -> bool {
        self.problems.iter().zip(&self.fronts).all(|(problem, fronts)| problem.may_score(fronts, score))
    }

    async fn findings(&mut self) -> Findings {
        let mut fronts = Vec::new();
        for ((reporter, problem), shared) in self.reporters.iter_mut().zip(&self.problems).zip(&self.fronts) {
            fronts.push(reporter.report(problem, shared, &mut self.bench.fitter, self.crew).await);
        }
        let rows = self.rows;
        let (positive, negative) = match rows.goals[0].clone() {
            Goal::Number => (None, None),
            Goal::Class { positive, negative, .. } => (Some(positive), Some(negative)),
        };
        let combination = if fronts.len() > 1 { Some(combine(rows, &fronts, self.crew).await) } else { None };
        let first = fronts[0].clone();
        let (problem, front) = (&self.problems[0], &self.fronts[0].smooth);
        let on_noise = [
            problem.note_on_outliers(front, &mut self.bench.fitter, rows.train.len()),
            rows.note_on_worst_test_row(&first.front[first.suggested], self.crew).await,
            problem.is_relative.then(|| RELATIVE_NOTE.into()),
        ];
        Findings {
            front: first.front,
            suggested: first.suggested,
            baseline: first.baseline,
            positive,
            negative,
            metric: rows.metric,
            by_class: combination.as_ref().map(|all| all.classes.iter().cloned().zip(fronts).collect()),
            combination,
            inputs: self.setup.columns(),
            rows: rows.counts,
            notes: rows
                .notes
                .iter()
                .chain(&self.setup.notes)
                .cloned()
                .chain(on_noise.into_iter().flatten())
                .collect(),
            evaluations: self.evaluations,
            ..Findings::default()
        }
    }
}
