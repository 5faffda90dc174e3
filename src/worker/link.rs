//! Carries one member of a crew in a web worker.

use super::messages::{JobId, Reply, Start};
use crate::crew::Link;
use futures::{FutureExt, channel::oneshot, future::LocalBoxFuture};
use js_sys::{Array, Date, Promise, Uint8Array};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

/// How long a job may run before it lets the worker read its messages.
const TURN_MS: f64 = 20.0;
const REPORT_MS: f64 = 50.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[wasm_bindgen(raw_module = "#www/pool/turn.js")]
extern "C" {
    #[wasm_bindgen(js_name = giveWay)]
    fn next_turn() -> Promise;
}

#[wasm_bindgen(raw_module = "#www/pool/peers.js")]
extern "C" {
    type Peers;

    #[wasm_bindgen(constructor)]
    fn new(ports: &Array) -> Peers;
    #[wasm_bindgen(method)]
    fn exchange(this: &Peers, share: &[u8]) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &Peers);
}

pub struct WorkerLink {
    job: JobId,
    rank: usize,
    /// When the job would have started had it never been paused.
    origin: Cell<f64>,
    turn_began: Cell<f64>,
    last_report: Cell<f64>,
    paused_at: Cell<Option<f64>>,
    on_resume: RefCell<Option<oneshot::Sender<()>>>,
    peers: Peers,
}

impl WorkerLink {
    pub fn new(start: &Start) -> Self {
        let waited = start.began.map_or(0.0, |began| (Date::now() - began).max(0.0));
        Self {
            job: start.job,
            rank: start.rank,
            origin: (now() - waited).into(),
            turn_began: now().into(),
            last_report: f64::NEG_INFINITY.into(),
            paused_at: Cell::default(),
            on_resume: RefCell::default(),
            peers: Peers::new(&start.peers),
        }
    }

    pub fn set_clock(&self, seconds: f64) {
        self.origin.update(|origin| origin + 1000.0 * (self.seconds() - seconds));
    }

    /// Stops the job's clock and holds it at its next breath, or lets it go on.
    pub fn hold(&self, held: bool) {
        if held {
            self.paused_at.set(self.paused_at.get().or(Some(now())));
        } else if let Some(paused_at) = self.paused_at.take() {
            self.origin.update(|origin| origin + now() - paused_at);
            self.on_resume.take();
        }
    }

    /// Holds a paused job, then begins its next turn.
    async fn begin_turn(&self) {
        while self.paused_at.get().is_some() {
            let (sender, resumed) = oneshot::channel();
            self.on_resume.replace(Some(sender));
            resumed.await.ok();
        }
        self.turn_began.set(now());
    }
}

impl Drop for WorkerLink {
    fn drop(&mut self) {
        self.peers.close();
    }
}

impl Link for WorkerLink {
    fn seconds(&self) -> f64 {
        (self.paused_at.get().unwrap_or_else(now) - self.origin.get()) / 1000.0
    }

    fn breathe(&self) -> LocalBoxFuture<'_, ()> {
        async {
            if now() - self.turn_began.get() > TURN_MS {
                give_way().await;
                self.begin_turn().await;
            }
        }
        .boxed_local()
    }

    fn exchange(&self, share: Vec<u8>) -> LocalBoxFuture<'_, Vec<Vec<u8>>> {
        let shares = wasm_bindgen_futures::JsFuture::from(self.peers.exchange(&share));
        async {
            let shares: Array = shares.await.expect("waiting can't fail").unchecked_into();
            self.begin_turn().await;
            shares.iter().map(|share| share.unchecked_into::<Uint8Array>().to_vec()).collect()
        }
        .boxed_local()
    }

    fn report(&self, stage: &str, fraction: f64) {
        if self.rank == 0 && now() - self.last_report.get() > REPORT_MS {
            self.last_report.set(now());
            Reply::Progress { job: self.job, stage, fraction }.send();
        }
    }
}

/// Lets the thread read its messages, and a page draw itself.
pub async fn give_way() {
    wasm_bindgen_futures::JsFuture::from(next_turn()).await.ok();
}
