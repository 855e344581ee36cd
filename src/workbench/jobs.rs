//! Slow work on other threads, so that the window stays live.

use std::thread::JoinHandle;

use super::Workbench;
use crate::error::{Error, Result};

/// What a finished job does with its result.
type Ending = Box<dyn FnOnce(&mut Workbench) + Send>;

#[derive(Default)]
pub struct Jobs(Vec<JoinHandle<Result<Ending>>>);

impl Jobs {
    pub fn start<E>(&mut self, work: impl FnOnce() -> Result<E> + Send + 'static)
    where
        E: FnOnce(&mut Workbench) + Send + 'static,
    {
        self.0.push(std::thread::spawn(|| {
            work().map(|ending| Box::new(ending) as Ending)
        }));
    }

    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }
}

/// A film or a submission that is under way is not cut off by quitting.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|job| drop(job.join()));
    }
}

impl Workbench {
    pub fn is_busy(&self) -> bool {
        self.jobs.is_busy()
    }

    /// Ends the finished jobs. A slow one holds up no other, so answers can come out of order.
    pub(super) fn collect_jobs(&mut self) {
        while let Some(index) = self.jobs.0.iter().position(JoinHandle::is_finished) {
            let ending = self
                .jobs
                .0
                .remove(index)
                .join()
                .unwrap_or_else(|_| Err(Error::failed("the work broke off")));
            let ended = ending.map(|ending| ending(self));
            self.report(ended);
            self.changed = true;
        }
        let kept = self.recovery.failure();
        self.report(kept);
    }
}
