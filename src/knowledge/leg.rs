//! Runs one job as a leg of a longer one.

use crate::crew::{Crew, Link};
use futures::{FutureExt, future::LocalBoxFuture};
use std::ops::Range;

/// Gives a job a clock of its own, and reports its progress as a part of the whole.
pub struct Leg<'a> {
    whole: Crew<'a>,
    stage: &'a str,
    shares: Range<f64>,
    began: f64,
}

impl<'a> Leg<'a> {
    pub fn new(whole: Crew<'a>, stage: &'a str, shares: Range<f64>) -> Self {
        Self { whole, stage, shares, began: whole.seconds() }
    }

    pub fn crew(&self) -> Crew<'_> {
        Crew::new(self, self.whole.rank(), self.whole.size())
    }
}

impl Link for Leg<'_> {
    fn seconds(&self) -> f64 {
        self.whole.seconds() - self.began
    }

    fn breathe(&self) -> LocalBoxFuture<'_, ()> {
        self.whole.breathe().boxed_local()
    }

    fn exchange(&self, share: Vec<u8>) -> LocalBoxFuture<'_, Vec<Vec<u8>>> {
        self.whole.exchange(share)
    }

    fn report(&self, _stage: &str, fraction: f64) {
        self.whole.report(self.stage, self.shares.start + fraction * (self.shares.end - self.shares.start));
    }
}
