//! Waits for the GPU. Nothing else in the library waits for it, or polls the device.
//!
//! | who waits | how |
//! | --- | --- |
//! | a blocking call | sleeps in `Device::poll` |
//! | a future in a browser | is woken by a callback |
//! | a future elsewhere | polls the device, which calls the callbacks, and yields if they have not all run |

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use dihedra_core::blocking::{block_on, may_block};
use dihedra_core::error::Result;
use web_time::Instant;

use super::Gpu;
use super::device::locked;

/// How wgpu 30 panics if a wait times out just as another thread finds all the work done.
const OVERTAKEN_WAIT: &str = "If the queue is empty, the current submission index";

/// wgpu's `poll` panics on a lost device, and on `OVERTAKEN_WAIT`. [`Gpu::wait`] catches both, so a panic
/// hook should not print them.
pub fn is_handled_poll_panic(panic: &PanicHookInfo<'_>) -> bool {
    panic.payload_as_str().is_some_and(|message| {
        message.starts_with("Error in Device::poll") || message.starts_with(OVERTAKEN_WAIT)
    })
}

pub fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

/// Commands that the queue has been given.
pub struct Submission {
    pub(super) index: wgpu::SubmissionIndex,
    /// The callbacks of its read-backs, if it has any.
    pub(super) readbacks: Option<Callbacks>,
}

/// Counts the callbacks that wgpu has yet to call, and wakes the task that waits for them.
#[derive(Clone, Default)]
pub(super) struct Callbacks(Arc<Mutex<(usize, Option<Waker>)>>);

/// A callback owns one, and drops it when it has run.
pub(super) struct Ticket(Callbacks);

impl Callbacks {
    pub fn ticket(&self) -> Ticket {
        locked(&self.0).0 += 1;
        Ticket(self.clone())
    }

    /// If they have not, the next one wakes `waker`.
    fn have_run(&self, waker: &Waker) -> bool {
        let mut state = locked(&self.0);
        state.1 = (state.0 > 0).then(|| waker.clone());
        state.0 == 0
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = locked(&self.0.0);
        state.0 -= 1;
        let waker = state.1.take();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Gpu {
    /// Waits until `deadline` for one submission, or for all of them. Returns whether the work is done. With a
    /// deadline that has passed, it only looks. A browser has no timer here, so a later one may be overrun.
    pub async fn wait_async(
        &self,
        submission: Option<&Submission>,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        self.check_async().await?;
        let is_done = self.work_done(submission, deadline).await?;
        self.check_async().await.map(|()| is_done)
    }

    /// Blocks for [`Self::wait_async`].
    pub fn wait(&self, submission: Option<&Submission>, deadline: Option<Instant>) -> Result<bool> {
        block_on(self.wait_async(submission, deadline))
    }

    /// Returns the device's first error, if it has had one.
    pub async fn check_async(&self) -> Result<()> {
        // A device that is being lost first rejects work, and reports the loss only once its queue is empty.
        // Wait for that, so that the error names the real cause.
        if self.faults.may_become_loss() {
            self.work_done(None, None).await?;
        }
        self.faults.first()
    }

    /// Blocks for [`Self::check_async`].
    pub fn check(&self) -> Result<()> {
        block_on(self.check_async()).or_else(|_| self.faults.first())
    }

    async fn work_done(&self, submission: Option<&Submission>, deadline: Option<Instant>) -> Result<bool> {
        let readbacks = submission.and_then(|submission| submission.readbacks.clone());
        let may_block = may_block().await;
        #[cfg(test)]
        assert!(
            !(may_block && self.profile.is_in_browser),
            "a test has blocked in a browser"
        );
        if may_block && !self.profile.is_in_browser {
            let is_done = self.poll(wgpu::PollType::Wait {
                submission_index: submission.map(|submission| submission.index.clone()),
                timeout: deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
            })?;
            // Another thread's poll may have taken the callbacks, and be about to call them.
            while is_done && readbacks.as_ref().is_some_and(|own| !own.have_run(Waker::noop())) {
                std::thread::yield_now();
                self.collect_finished()?;
            }
            return Ok(is_done);
        }
        let callbacks = readbacks.unwrap_or_else(|| {
            let callbacks = Callbacks::default();
            let ticket = callbacks.ticket();
            self.queue.on_submitted_work_done(move || drop(ticket));
            callbacks
        });
        poll_fn(|context| {
            self.collect_finished()?;
            let is_done = callbacks.have_run(context.waker());
            if is_done || is_past(deadline) {
                return Poll::Ready(Ok(is_done));
            }
            if !self.profile.is_in_browser {
                context.waker().wake_by_ref();
            }
            Poll::Pending
        })
        .await
    }

    /// Has wgpu call the callbacks of the finished submissions, and free their buffers. It does not wait.
    pub(super) fn collect_finished(&self) -> Result<()> {
        if !self.profile.is_in_browser {
            self.poll(wgpu::PollType::Poll)?;
        }
        self.faults.loss()
    }

    /// Returns whether the work is done.
    fn poll(&self, wait: wgpu::PollType) -> Result<bool> {
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(Ok(_)) => Ok(true),
            Ok(Err(wgpu::PollError::Timeout)) => Ok(false),
            Ok(Err(cause)) => Err(self.lose(cause)),
            Err(panic)
                if panic
                    .downcast_ref::<String>()
                    .is_some_and(|message| message.starts_with(OVERTAKEN_WAIT)) =>
            {
                Ok(false)
            }
            Err(_) => Err(self.lose("it stopped answering")),
        }
    }
}
