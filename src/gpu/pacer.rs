//! Cuts GPU work into submissions of a steady length, so that frames get in between them and no driver's
//! watchdog fires.
//!
//! Work is counted in rough units, about one row of a strip through one stage of Life. How many of them
//! fit a submission is learnt from the clock.

use std::time::{Duration, Instant};

use super::Gpu;
use super::recorder::Recorder;
use crate::error::Result;

/// What a dispatch costs before it does any work.
pub const DISPATCH_COST: f64 = 2_000.0;

const LEAST_ALLOWANCE: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Nobody is watching: long submissions, and counts only when they are needed.
    #[default]
    Batch,
    /// Frames are being drawn: short submissions, and counts that keep up with them.
    Watched,
}

struct Flight {
    submission: wgpu::SubmissionIndex,
    /// When it was submitted, if it has been waited for ever since.
    timed_from: Option<Instant>,
    work: f64,
}

pub struct Pacer {
    gpu: Gpu,
    pub pace: Pace,
    allowance: f64,
    flight: Option<Flight>,
}

impl Pacer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), pace: Pace::default(), allowance: 4.0 * LEAST_ALLOWANCE, flight: None }
    }

    fn slice(&self) -> Duration {
        Duration::from_millis(match self.pace {
            // A software adapter's threads stand idle for longer between submissions.
            Pace::Watched if self.gpu.is_software() => 12,
            Pace::Watched => 6,
            Pace::Batch => 60,
        })
    }

    /// The work that fits one submission.
    pub fn allowance(&self) -> f64 {
        self.allowance
    }

    /// Waits until `deadline` for the last submission, and says whether it is done.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let slice = self.slice();
        let Some(flight) = &mut self.flight else { return self.gpu.check().map(|()| true) };
        let done = self.gpu.wait(Some(&flight.submission), deadline)?;
        if let Some(start) = flight.timed_from.take() {
            let taken = start.elapsed();
            let fitting = flight.work * slice.div_duration_f64(taken);
            // An unfinished submission can only show that the allowance is too large, and a small one, whose
            // time is mostly overhead, only that it is too small.
            if taken > slice {
                self.allowance = fitting.max(self.allowance / 4.0).max(LEAST_ALLOWANCE).min(self.allowance);
            } else if done {
                self.allowance = fitting.clamp(self.allowance, self.allowance * 4.0);
            }
        }
        if done {
            self.flight = None;
        }
        Ok(done)
    }

    pub fn recorder(&self) -> Recorder {
        let mut recorder = Recorder::new(&self.gpu);
        recorder.allowance = self.allowance;
        recorder
    }

    pub fn submit(&mut self, recorder: Recorder) {
        let (work, timed_from) = (recorder.spent, Some(Instant::now()));
        self.flight = Some(Flight { submission: recorder.submit(), timed_from, work });
    }
}

pub fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
