//! Lets one job run on several workers that share no memory.
//!
//! Every member of a crew runs the same `async` function on the same input, does its own part of the
//! work, and swaps results with the others. A job is paused by holding it in [`Crew::breathe`] and
//! stopped by dropping it, so job code handles neither.
//!
//! Invariant: all members call [`Crew::gather`] and the maps the same number of times in the same
//! order. A decision that depends on the clock must therefore be gathered before it is acted on.

#[cfg(not(target_arch = "wasm32"))]
mod threads;

use futures::future::LocalBoxFuture;
use serde::{Serialize, de::DeserializeOwned};
use std::ops::Range;
#[cfg(not(target_arch = "wasm32"))]
pub use threads::run;

/// One member's view of its crew.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    link: &'a dyn Link,
    rank: usize,
    size: usize,
}

/// What a crew needs from the threads or web workers that carry it.
pub trait Link {
    /// Seconds that the job has run, not counting pauses.
    fn seconds(&self) -> f64;
    fn breathe(&self) -> LocalBoxFuture<'_, ()>;
    /// Sends this member's share to the others and returns theirs, by rank.
    fn exchange(&self, share: Vec<u8>) -> LocalBoxFuture<'_, Vec<Vec<u8>>>;
    fn report(&self, stage: &str, fraction: f64);
}

impl<'a> Crew<'a> {
    pub fn new(link: &'a dyn Link, rank: usize, size: usize) -> Self {
        Self { link, rank, size }
    }

    /// This member's number, from 0. The caller gets member 0's result and progress.
    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// This member as a crew of one, for work that it does without the others.
    pub fn alone(&self) -> Self {
        Self { rank: 0, size: 1, ..*self }
    }

    /// This member's stretch of `count` items. The stretches are in the order of the ranks.
    pub fn share_of(&self, count: usize) -> Range<usize> {
        let start = |rank: usize| count.min(rank * count.div_ceil(self.size));
        start(self.rank)..start(self.rank + 1)
    }

    /// Seconds that the job has run on this member, not counting pauses.
    pub fn seconds(&self) -> f64 {
        self.link.seconds()
    }

    /// Lets Stop, Pause and other jobs be heard. It is cheap: call it at least every 50 ms.
    pub async fn breathe(&self) {
        self.link.breathe().await;
    }

    /// Says what the job is doing, in the user's words, and what share of that is done.
    pub fn report(&self, stage: &str, fraction: f64) {
        self.link.report(stage, fraction);
    }

    /// Waits for all members and returns each one's `share`, by rank.
    ///
    /// Shares travel as postcard, which can't carry serde's `flatten`, `tag`, `untagged` or
    /// `skip_serializing_if`.
    pub async fn gather<T: Serialize + DeserializeOwned>(&self, share: T) -> Vec<T> {
        if self.size == 1 {
            return vec![share];
        }
        let bytes = postcard::to_allocvec(&share).expect("shares are plain data");
        let others = self.link.exchange(bytes).await.into_iter();
        let mut shares: Vec<T> =
            others.map(|bytes| postcard::from_bytes(&bytes).expect("members run in step")).collect();
        shares.insert(self.rank, share);
        shares
    }

    /// For a [`Link`] that stands on another crew: see [`Link::exchange`].
    pub fn exchange(&self, share: Vec<u8>) -> LocalBoxFuture<'a, Vec<Vec<u8>>> {
        self.link.exchange(share)
    }

    /// Computes `work(0)` to `work(count - 1)` between the members, and gives all results to each.
    /// One item should take 1 to 50 ms.
    pub async fn map<T: Serialize + DeserializeOwned>(
        &self,
        stage: &str,
        count: usize,
        mut work: impl FnMut(usize) -> T,
    ) -> Vec<T> {
        let work = async |item: usize| {
            self.report(stage, item as f64 / count as f64);
            work(item)
        };
        self.map_async(count, work).await
    }

    /// Like [`Self::map`], for longer items, which breathe and report by themselves. They must not gather.
    pub async fn map_async<T: Serialize + DeserializeOwned>(
        &self,
        count: usize,
        work: impl AsyncFnMut(usize) -> T,
    ) -> Vec<T> {
        self.map_uneven(&vec![1; count], work).await
    }

    /// Like [`Self::map_async`], for items whose times are roughly as `costs`. The dearest should come first.
    pub async fn map_uneven<T: Serialize + DeserializeOwned>(
        &self,
        costs: &[usize],
        mut work: impl AsyncFnMut(usize) -> T,
    ) -> Vec<T> {
        let owners = self.deal(costs);
        let mut mine = Vec::new();
        for item in (0..costs.len()).filter(|&item| owners[item] == self.rank) {
            mine.push(work(item).await);
            self.breathe().await;
        }
        let mut shares: Vec<_> = self.gather(mine).await.into_iter().map(Vec::into_iter).collect();
        owners.into_iter().map(|owner| shares[owner].next().expect("members run in step")).collect()
    }

    /// Gives each item in turn to the member that has the least so far.
    fn deal(&self, costs: &[usize]) -> Vec<usize> {
        let mut loads = vec![0; self.size];
        let give = |cost: &usize| {
            let owner = (0..self.size).min_by_key(|&rank| loads[rank]).unwrap_or_default();
            loads[owner] += cost;
            owner
        };
        costs.iter().map(give).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::run;

    #[test]
    fn mapped_items_come_back_in_order_from_any_crew() {
        for workers in [1, 2, 5] {
            let squares = run(workers, async |crew| crew.map("Squaring", 7, |item| item * item).await);
            assert_eq!(squares, [0, 1, 4, 9, 16, 25, 36]);
        }
    }

    #[test]
    fn a_dear_item_has_a_member_to_itself() {
        let owners = run(2, async |crew| crew.map_uneven(&[3, 1, 1, 1, 1], async |_| crew.rank()).await);
        assert_eq!(owners, [0, 1, 1, 1, 0]);
    }

    #[test]
    fn shares_are_gathered_by_rank_round_after_round() {
        let rounds =
            run(3, async |crew| [crew.gather(crew.rank()).await, crew.gather(10 + crew.rank()).await]);
        assert_eq!(rounds, [[0, 1, 2], [10, 11, 12]]);
    }
}
