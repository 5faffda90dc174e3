//! Measures a job on one worker. Times are the thread's CPU time, which a busy machine hardly changes.

use cpu_time::ThreadTime;
use futures::{FutureExt, executor::block_on, future, future::LocalBoxFuture};
use peak_alloc::PeakAlloc;
use slopewise::crew::{Crew, Link};
use std::cell::Cell;
use std::fmt;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// A quick job is repeated this often, or until it has had this long, and its best run counts.
const MOST_RUNS: usize = 5;
const ENOUGH_SECONDS: f64 = 0.2;

/// Prints as three cells of a Markdown row, under [`Cost::TITLES`].
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The most heap that the job held, beyond what was in use before it.
    pub peak_bytes: usize,
    /// The longest stretch without a breath, in seconds, during which Stop would have gone unheard.
    pub longest_silence: f64,
}

impl Cost {
    pub const TITLES: &str = "ms | Peak MB | Stop within (ms)";
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let megabytes = self.peak_bytes as f64 / 1e6;
        write!(f, "{:.1} | {megabytes:.1} | {:.0}", 1e3 * self.seconds, 1e3 * self.longest_silence)
    }
}

/// The job's result, and the cost of its quickest run.
pub fn measure<T>(job: impl AsyncFn(Crew<'_>) -> T) -> (T, Cost) {
    let (result, mut best) = measure_once(&job);
    for _ in 1..MOST_RUNS.min((ENOUGH_SECONDS / best.seconds) as usize) {
        let (_, cost) = measure_once(&job);
        if cost.seconds < best.seconds {
            best = cost;
        }
    }
    (result, best)
}

pub fn measure_once<T>(job: impl AsyncFn(Crew<'_>) -> T) -> (T, Cost) {
    HEAP.reset_peak_usage();
    let held = HEAP.current_usage();
    let watch = Watch { start: ThreadTime::now(), last_breath: Cell::new(0.0), longest: Cell::new(0.0) };
    let result = block_on(job(Crew::new(&watch, 0, 1)));
    let seconds = watch.lap();
    (result, Cost { seconds, peak_bytes: HEAP.peak_usage() - held, longest_silence: watch.longest.get() })
}

/// Carries a crew of one, and times its breaths.
struct Watch {
    start: ThreadTime,
    last_breath: Cell<f64>,
    longest: Cell<f64>,
}

impl Watch {
    fn lap(&self) -> f64 {
        let now = self.seconds();
        self.longest.set(self.longest.get().max(now - self.last_breath.replace(now)));
        now
    }
}

impl Link for Watch {
    fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn breathe(&self) -> LocalBoxFuture<'_, ()> {
        self.lap();
        future::ready(()).boxed_local()
    }

    fn exchange(&self, _share: Vec<u8>) -> LocalBoxFuture<'_, Vec<Vec<u8>>> {
        future::ready(Vec::new()).boxed_local()
    }

    fn report(&self, _stage: &str, _fraction: f64) {}
}
