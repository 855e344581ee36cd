//! Hands small jobs to all the host's cores, and collects their results without waiting.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use rayon::Yield;
use web_time::Instant;

pub struct Workers<T> {
    sender: Sender<std::thread::Result<T>>,
    results: Receiver<std::thread::Result<T>>,
    /// The jobs whose results have not been taken.
    pub pending: u64,
}

impl<T: Send + 'static> Workers<T> {
    pub fn new() -> Self {
        let (sender, results) = channel();
        Self {
            sender,
            results,
            pending: 0,
        }
    }

    /// Calls `work` on each item, on rayon's threads.
    ///
    /// No job here waits for another. A parallel iterator inside a job would: a thread that waits for the other half of
    /// its list takes up the next list meanwhile, on top of the first, and a long queue of lists overflows its stack.
    pub fn start<I: Send + 'static>(&mut self, items: Vec<I>, work: impl Fn(I) -> T + Send + Sync + 'static) {
        if items.is_empty() {
            return;
        }
        self.pending += items.len() as u64;
        let shared = Arc::new((work, self.sender.clone()));
        // The caller wakes one thread, and that wakes the others. Waking them all would take the caller too long.
        rayon::spawn_fifo(move || {
            for item in items {
                let shared = shared.clone();
                // The search may have been dropped meanwhile, and then nobody wants the result.
                rayon::spawn_fifo(move || {
                    drop(shared.1.send(catch_unwind(AssertUnwindSafe(|| shared.0(item)))))
                });
            }
        });
    }

    /// The results that have come. If none has, it waits so long for one.
    pub fn take(&mut self, patience: Duration) -> Vec<T> {
        if self.pending == 0 {
            return Vec::new();
        }
        // If the caller is one of rayon's threads, all the others may be waiting too. So it works meanwhile.
        let began = Instant::now();
        while rayon::yield_now() == Some(Yield::Executed) && began.elapsed() < patience {}
        // A page has no other thread to wait for.
        let waits = !cfg!(target_family = "wasm");
        let first = waits.then(|| {
            self.results
                .recv_timeout(patience.saturating_sub(began.elapsed()))
                .ok()
        });
        let results = first.flatten().into_iter().chain(self.results.try_iter());
        let results: Vec<T> =
            (results.map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))).collect();
        self.pending -= results.len() as u64;
        results
    }
}
