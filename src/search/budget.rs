//! Decides how long a round is, when to report, and when to end.
//!
//! Invariant: every member of a crew feeds it the same gathered times, and so gets the same answers.

use super::{DEFAULT_SECONDS, Ending, Findings, SearchOptions};

/// The first and the longest round, in evaluations.
const ROUNDS: [u64; 2] = [120, 60_000];
const SHOW_SECONDS: f64 = 0.2;

pub struct Budget {
    seconds: Option<f64>,
    evaluations: Option<u64>,
    /// Whether the user stated no budget, so that an exact formula may end the run early.
    pub open: bool,
    /// The size of the exact formula, and the evaluations that it took to find.
    exact: Option<(usize, u64)>,
    last_report: f64,
    /// How long all reports took, and for how many nodes.
    reporting: (f64, usize),
}

impl Budget {
    pub fn new(options: &SearchOptions) -> Self {
        let open = options.seconds.is_none() && options.evaluations.is_none();
        let seconds = options.seconds.or(open.then_some(DEFAULT_SECONDS));
        Self {
            seconds,
            evaluations: options.evaluations,
            open,
            exact: None,
            last_report: f64::NEG_INFINITY,
            reporting: (0.0, 1),
        }
    }

    /// Rounds lengthen with the run, which keeps them a small share of any budget.
    pub fn next_round(&self, done: u64) -> u64 {
        let planned = (done / 4).min(2400).max(done / 24).clamp(ROUNDS[0], ROUNDS[1]);
        self.evaluations.map_or(planned, |most| planned.min(most - done))
    }

    pub fn share_spent(&self, now: f64, done: u64) -> f64 {
        let by_count = self.evaluations.map_or(0.0, |most| done as f64 / most as f64);
        self.seconds.map_or(0.0, |most| now / most).max(by_count).min(1.0)
    }

    fn time_to_report(&self, backlog: usize) -> f64 {
        self.reporting.0 / self.reporting.1 as f64 * backlog as f64
    }

    pub fn ending(&self, now: f64, done: u64, pace: f64, backlog: usize) -> Option<Ending> {
        if self.evaluations == Some(done) {
            return Some(Ending::Evaluations);
        }
        let end = now + pace * self.next_round(done) as f64 + self.time_to_report(backlog);
        self.seconds.filter(|&most| end > most).map(|_| Ending::Seconds)
    }

    /// Reports take at most about a tenth of the time.
    pub fn is_time_to_show(&self, now: f64, backlog: usize) -> bool {
        now - self.last_report > SHOW_SECONDS.max(10.0 * self.time_to_report(backlog))
    }

    pub fn reported(&mut self, now: f64, took: f64, backlog: usize) {
        self.last_report = now;
        self.reporting = (self.reporting.0 + took, self.reporting.1 + backlog);
    }

    pub fn ending_by_score(&mut self, findings: &Findings, stop_at: Option<f64>) -> Option<Ending> {
        let best = &findings.front[findings.suggested];
        let score = findings.combination.as_ref().map_or(best.train_score, |all| all.train_score);
        // Rounding in a formula's constants leaves R² a hair below 1.
        let reaches = |goal: f64| score >= goal.min(1.0 - 1e-10);
        if stop_at.is_some_and(reaches) {
            return Some(Ending::Quality);
        }
        if !self.open || !reaches(1.0) {
            return None;
        }
        let (_, found) = *self.exact.insert(
            self.exact.filter(|&(size, _)| size <= best.size).unwrap_or((best.size, findings.evaluations)),
        );
        (findings.evaluations > 2 * found + 100_000).then_some(Ending::Exact)
    }
}
