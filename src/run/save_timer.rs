//! When a run's or a search's checkpoint is next saved.

use std::time::Duration;

use web_time::Instant;

/// Says when a checkpoint is due, and which failures to save it are worth a message.
pub struct SaveTimer {
    every: Duration,
    due: Instant,
    is_failing: bool,
}

impl SaveTimer {
    /// The first save is due after one interval.
    pub fn new(every: Duration) -> Self {
        Self {
            every,
            due: Instant::now() + every,
            is_failing: false,
        }
    }

    /// Whether it is time to save.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Starts the next interval.
    pub fn note_success(&mut self) {
        *self = Self::new(self.every);
    }

    /// The next try waits a whole interval too. Returns whether this is the first of a row of failures, which is the
    /// only one that the user is told of.
    pub fn note_failure(&mut self) -> bool {
        self.due = Instant::now() + self.every;
        !std::mem::replace(&mut self.is_failing, true)
    }
}
