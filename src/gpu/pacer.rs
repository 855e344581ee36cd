//! Splits GPU work into submissions of a steady duration, so that frames can be drawn between them and no
//! driver's watchdog fires. Two are kept in the queue, so the GPU runs one while the host reads the other's
//! results.
//!
//! Work is counted in rough units: one unit is about one row of a tile through one generation of Life. The
//! pacer times the submissions to find how many units fit in one.

use std::collections::VecDeque;
use std::time::Duration;

use dihedra_core::error::Result;
use web_time::Instant;

use super::Gpu;
use super::recorder::Recorder;
use super::waiting::{Submission, is_past};

const MOST_PENDING: usize = 2;

/// Who is waiting on the run, which decides how long a submission may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Only the result matters. A call may overrun its deadline by a submission, and on a software adapter,
    /// which has no watchdog, a submission is a whole round.
    #[default]
    Batch,
    /// Someone follows the progress or may stop the run, so submissions stay under a tenth of a second.
    Attended,
    /// Frames are being drawn: short submissions, and counts that keep up with them.
    Watched,
}

/// A submission whose result has not been read yet.
struct Pending<T> {
    submission: Submission,
    work: f64,
    /// The GPU began it between these two times.
    began: [Instant; 2],
    /// The last time that it was known to be running.
    running: Instant,
    result: T,
}

/// `T` is a value that is stored with each submission, and returned when that is done.
pub struct Pacer<T> {
    gpu: Gpu,
    /// The label of each submission.
    label: &'static str,
    pub pace: Pace,
    /// How long the caller has said that it can do without an answer.
    pub turn: Duration,
    /// Units of work a second.
    rate: f64,
    pending: VecDeque<Pending<T>>,
}

impl<T> Pacer<T> {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        // Start with a rate that even a slow adapter reaches. The first timings raise it.
        let rate = 2_000.0 * gpu.profile.dispatch_cost;
        Self {
            gpu: gpu.clone(),
            label,
            pace: Pace::default(),
            turn: Duration::ZERO,
            rate,
            pending: VecDeque::new(),
        }
    }

    fn submission_time(&self) -> Duration {
        let times = &self.gpu.profile.submission_times;
        Duration::from_millis(match self.pace {
            Pace::Batch => times.batch,
            Pace::Attended => times.attended,
            Pace::Watched => {
                (self.turn.as_millis() as u64).clamp(*times.watched.start(), *times.watched.end())
            }
        })
    }

    /// The work that fits one submission.
    pub fn allowance(&self) -> f64 {
        (self.rate * self.submission_time().as_secs_f64()).max(20.0 * self.gpu.profile.dispatch_cost)
    }

    pub fn has_room(&self) -> bool {
        self.pending.len() < MOST_PENDING
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn recorder(&self) -> Recorder {
        let mut recorder = Recorder::new(&self.gpu, self.label);
        recorder.allowance = self.allowance();
        recorder.cuts_rounds = self.pace != Pace::Batch || self.gpu.profile.has_watchdog;
        recorder
    }

    pub fn submit(&mut self, recorder: Recorder, result: T) {
        let work = recorder.spent;
        let now = Instant::now();
        self.pending.push_back(Pending {
            submission: recorder.submit(),
            work,
            began: [now; 2],
            running: now,
            result,
        });
    }

    /// Waits until `deadline` for the oldest submission, and gives its result if it is done.
    pub async fn wait(&mut self, deadline: Option<Instant>) -> Result<Option<T>> {
        Ok(self
            .wait_and_measure(deadline, |result| Ok((result, 1.0)))
            .await?
            .map(|(result, _)| result))
    }

    /// As [`Self::wait`], for work whose cost was only an estimate. `read` returns its result, and the real
    /// cost divided by the estimate. This returns that result, and an upper bound on the time that the
    /// submission took.
    pub async fn wait_and_measure<R>(
        &mut self,
        deadline: Option<Instant>,
        read: impl FnOnce(T) -> Result<(R, f64)>,
    ) -> Result<Option<(R, Duration)>> {
        let Some(oldest) = self.pending.front_mut() else {
            return self.gpu.check_async().await.map(|()| None);
        };
        let deadline = deadline.filter(|_| self.pace != Pace::Batch || is_past(deadline));
        let asked = Instant::now();
        let is_done = self.gpu.wait_async(Some(&oldest.submission), deadline).await?;
        let now = Instant::now();
        // A wait that returns at once says nothing of when the work ended.
        if !is_done || now - asked > Duration::from_micros(200) {
            oldest.running = now;
        }
        let Some(oldest) = self.pending.pop_front_if(|_| is_done) else {
            return Ok(None);
        };
        if let Some(next) = self.pending.front_mut() {
            next.began = [next.began[0].max(oldest.running), now];
        }
        let (result, share) = read(oldest.result)?;
        let times = [
            oldest.running.saturating_duration_since(oldest.began[1]),
            now - oldest.began[0],
        ];
        self.update_rate(oldest.work * share, times);
        Ok(Some((result, times[1])))
    }

    /// Corrects the rate, given that `work` took at least `shortest` and at most `longest`.
    fn update_rate(&mut self, work: f64, [shortest, longest]: [Duration; 2]) {
        // A short submission is mostly overhead, and so can only show that the rate is too low.
        if shortest > self.submission_time() {
            self.rate = (work / shortest.as_secs_f64()).clamp(self.rate / 4.0, self.rate);
        }
        self.rate = (work / longest.as_secs_f64().max(1e-6)).clamp(self.rate, self.rate * 4.0);
    }
}
