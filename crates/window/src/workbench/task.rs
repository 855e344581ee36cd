//! Work that another thread is doing: how far it is, and a way to stop it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use dihedra::{Error, Progress, Result};
use dihedra_core::blocking::give_way;
use web_time::Instant;

/// Clones are the same task. The window keeps one, and the thread that does the work another.
#[derive(Clone)]
pub struct Task(Arc<State>);

struct State {
    title: String,
    began: Instant,
    percent: AtomicU32,
    is_cancelled: AtomicBool,
    is_finished: AtomicBool,
}

impl Task {
    pub fn new(title: impl Into<String>) -> Self {
        Self(Arc::new(State {
            title: title.into(),
            began: Instant::now(),
            percent: AtomicU32::new(0),
            is_cancelled: AtomicBool::new(false),
            is_finished: AtomicBool::new(false),
        }))
    }

    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// The time since the user asked for it.
    pub fn age(&self) -> Duration {
        self.0.began.elapsed()
    }

    /// Nothing until the work has said how far it is.
    pub fn percent(&self) -> Option<u32> {
        Some(self.0.percent.load(Ordering::Relaxed)).filter(|&percent| percent > 0)
    }

    /// Notes the `share` that is done, from 0 to 1. Fails once the task is cancelled, which ends the work.
    pub fn report(&self, share: f64) -> Result<()> {
        give_way();
        self.0
            .percent
            .fetch_max((100.0 * share.min(1.0)) as u32, Ordering::Relaxed);
        if self.is_cancelled() {
            Err(Error::failed("cancelled"))
        } else {
            Ok(())
        }
    }

    /// For a call of the library that makes up the first `share` of the task.
    pub fn progress(&self, share: f64) -> Progress {
        let task = self.clone();
        Progress::new(move |done| match task.report(share * done) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        })
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::Relaxed)
    }

    /// What the window says of a task that stopped because it was cancelled.
    pub fn cancelled_notice(&self) -> String {
        format!("{}: cancelled.", self.title())
    }

    /// Call it after sending the task's events, so that whoever finds it finished can also receive them.
    pub fn finish(&self) {
        self.0.is_finished.store(true, Ordering::Release);
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished.load(Ordering::Acquire)
    }
}
