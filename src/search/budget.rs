//! Decides how long a round is, when to report, and when to end.
//!
//! Invariant: every member of a crew feeds it the same gathered times, and so gets the same answers. The
//! clock may shorten only the last round, just as a budget of that many evaluations would.

use super::score::EXACT_SCORE;
use super::{DEFAULT_SECONDS, Ending, Findings, SearchOptions};

/// In evaluations. Early rounds stay short, as the fronts then change fast. Later ones are long, as members
/// wait for the slowest at the end of each.
const FIRST_ROUND: u64 = 120;
const EARLY_ROUND: u64 = 2400;
const LONGEST_ROUND: u64 = 90_000;
/// A last round is planned to take this share of the time left, unless it would be far shorter than usual.
const LAST_SHARE: f64 = 0.8;
const SHORTEST_SHARE: f64 = 0.1;
const SHOW_SECONDS: f64 = 0.2;
/// How many evaluations an exact formula gets to become shorter, beyond as many as it took to find.
const SHORTENING: u64 = 100_000;

pub struct Budget {
    seconds: Option<f64>,
    evaluations: Option<u64>,
    stop_at: Option<f64>,
    /// Whether the user stated no budget, so that an exact formula may end the run early.
    is_open: bool,
    /// The count at which the time will be up, once that is near.
    last_call: Option<u64>,
    /// The size of the exact formula, and the evaluations that it took to find.
    exact: Option<(usize, u64)>,
    last_report: f64,
    /// How long all reports took, and for how many nodes.
    reporting: (f64, usize),
}

impl Budget {
    pub fn new(options: &SearchOptions) -> Self {
        let is_open = options.seconds.is_none() && options.evaluations.is_none();
        Self {
            seconds: options.seconds.or(is_open.then_some(DEFAULT_SECONDS)),
            evaluations: options.evaluations,
            stop_at: options.stop_at,
            is_open,
            last_call: None,
            exact: None,
            last_report: f64::NEG_INFINITY,
            reporting: (0.0, 1),
        }
    }

    /// The training score that may end the run.
    pub fn wanted_score(&self) -> Option<f64> {
        self.stop_at.or(self.is_open.then_some(1.0))
    }

    pub fn next_round(&self, done: u64) -> u64 {
        let planned = (done / 4).min(EARLY_ROUND).max(done / 8).clamp(FIRST_ROUND, LONGEST_ROUND);
        self.last_call.or(self.evaluations).map_or(planned, |most| planned.min(most - done))
    }

    pub fn share_spent(&self, now: f64, done: u64) -> f64 {
        let by_count = self.evaluations.map_or(0.0, |most| done as f64 / most as f64);
        self.seconds.map_or(0.0, |most| now / most).max(by_count).min(1.0)
    }

    fn time_to_report(&self, backlog: usize) -> f64 {
        self.reporting.0 / self.reporting.1 as f64 * backlog as f64
    }

    /// `pace` is in seconds for each evaluation.
    pub fn ending(&mut self, now: f64, done: u64, pace: f64, backlog: usize) -> Option<Ending> {
        if self.evaluations == Some(done) {
            return Some(Ending::Evaluations);
        }
        if self.last_call.is_some() {
            return Some(Ending::Seconds);
        }
        let affordable = LAST_SHARE * (self.seconds? - now - self.time_to_report(backlog)) / pace;
        let planned = self.next_round(done) as f64;
        if affordable < (SHORTEST_SHARE * planned).max(1.0) {
            return Some(Ending::Seconds);
        }
        self.last_call = (affordable < planned).then(|| done + affordable as u64);
        None
    }

    /// Reports take at most about a tenth of the time.
    pub fn is_time_to_show(&self, now: f64, backlog: usize) -> bool {
        let is_first = self.last_report == f64::NEG_INFINITY;
        let is_due = now - self.last_report > SHOW_SECONDS.max(10.0 * self.time_to_report(backlog));
        is_first || (is_due && self.last_call.is_none())
    }

    pub fn reported(&mut self, now: f64, took: f64, backlog: usize) {
        self.last_report = now;
        self.reporting = (self.reporting.0 + took, self.reporting.1 + backlog);
    }

    pub fn ending_by_score(&mut self, findings: &Findings) -> Option<Ending> {
        let best = &findings.front[findings.suggested];
        let score = findings.combination.as_ref().map_or(best.train_score, |all| all.train_score);
        if self.stop_at.is_some_and(|wanted| score >= wanted.min(EXACT_SCORE)) {
            return Some(Ending::Quality);
        }
        if !self.is_open || score < EXACT_SCORE {
            return None;
        }
        self.exact.take_if(|(size, _)| best.size < *size);
        let (_, found) = *self.exact.get_or_insert((best.size, findings.evaluations));
        (findings.evaluations > 2 * found + SHORTENING).then_some(Ending::Exact)
    }
}
