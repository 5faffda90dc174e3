//! Carries a crew on native threads.

use super::{Crew, Link};
use futures::{FutureExt, executor::block_on, future, future::LocalBoxFuture};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

/// Runs `job` on `workers` threads, the caller's among them, and returns its result.
///
/// ```
/// let cubes = slopewise::crew::run(2, async |crew| crew.map("Cubing", 3, |n| n * n * n).await);
/// assert_eq!(cubes, [0, 1, 8]);
/// ```
pub fn run<T>(workers: usize, job: impl AsyncFn(Crew<'_>) -> T + Sync) -> T {
    let size = workers.max(1);
    let start = Instant::now();
    let mut links: Vec<_> = (0..size).map(|_| ThreadLink { start, to: vec![], from: vec![] }).collect();
    // A channel for each pair keeps rounds apart, and ends the wait for a member that panicked.
    for sender in 0..size {
        for receiver in (0..size).filter(|&receiver| receiver != sender) {
            let (to, from) = channel();
            links[sender].to.push(to);
            links[receiver].from.push(from);
        }
    }
    let member = |rank, link: ThreadLink| block_on(job(Crew::new(&link, rank, size)));
    std::thread::scope(|scope| {
        for (index, link) in links.drain(1..).enumerate() {
            scope.spawn(move || drop(member(index + 1, link)));
        }
        member(0, links.remove(0))
    })
}

struct ThreadLink {
    start: Instant,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
}

impl Link for ThreadLink {
    fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn breathe(&self) -> LocalBoxFuture<'_, ()> {
        future::ready(()).boxed_local()
    }

    fn exchange(&self, share: Vec<u8>) -> LocalBoxFuture<'_, Vec<Vec<u8>>> {
        for member in &self.to {
            member.send(share.clone()).expect("members run in step");
        }
        let shares = self.from.iter().map(|member| member.recv().expect("members run in step"));
        future::ready(shares.collect()).boxed_local()
    }

    fn report(&self, _stage: &str, _fraction: f64) {}
}
