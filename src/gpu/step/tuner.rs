//! Tries a few other kernels on the real work of a long run, and keeps the fastest.
//!
//! Every kernel gives the same cells, so a trial is part of the run and no work is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use dihedra_core::blocking::{block_on, may_block};
use dihedra_core::error::Result;
use dihedra_core::rule::Rule;

use super::kernel::{Layout, StepKernel};
use super::self_check::{find_fault, small_run};
use super::{Trial, Trials, Tuning};
use crate::gpu::{Board, Gpu};

/// The submissions that each kernel is timed on.
const TIMINGS: u32 = 3;

/// The first kernel stays unless another is this much faster.
const MARGIN: f64 = 1.03;

/// A thread that compiles and checks the candidates, so that the run need not wait for them.
struct Preparation {
    thread: Option<JoinHandle<Trials>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Drop for Preparation {
    /// A driver may crash if the process ends while it is compiling.
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

enum Phase {
    /// Waiting for this much more stepping, because a short run would not make up for the time spent
    /// compiling.
    Waiting(Duration),
    Preparing(Preparation),
    Timing(Trials),
}

pub struct Tuner {
    phase: Phase,
}

impl Tuner {
    pub fn new(gpu: &Gpu) -> Self {
        Self::after(gpu.profile.tuning_delay)
    }

    pub fn after(work: Duration) -> Self {
        Self {
            phase: Phase::Waiting(work),
        }
    }

    #[cfg(test)]
    pub fn is_waiting(&self) -> bool {
        matches!(self.phase, Phase::Waiting(_))
    }

    /// Records that a submission of `tuning` did `work`, in bands times generations, in `time`.
    pub fn note_timing(&mut self, tuning: Tuning, work: f64, time: Duration) {
        match &mut self.phase {
            Phase::Waiting(left) => *left = left.saturating_sub(time),
            Phase::Preparing(_) => {}
            Phase::Timing(trials) => {
                trials.note_timing(tuning, work, time);
            }
        }
    }

    /// Once the run is long enough, has the candidates compiled and checked. For a blocking caller a thread does that.
    /// A future starts no thread, so its run waits.
    pub async fn prepare_if_due(&mut self, board: &Board, present: Tuning) {
        if !matches!(self.phase, Phase::Waiting(Duration::ZERO)) {
            return;
        }
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let trials = checked_trials(
            board.gpu.clone(),
            board.stepped_rule(),
            Layout::of(board),
            present,
            is_cancelled.clone(),
        );
        self.phase = if may_block().await {
            let thread = std::thread::Builder::new().spawn(|| block_on(trials).unwrap_or_default());
            Phase::Preparing(Preparation {
                thread: thread.ok(),
                is_cancelled,
            })
        } else {
            Phase::Timing(trials.await.unwrap_or_default())
        };
    }

    /// Returns the kernel for the next round, and true if tuning is over and this is the fastest.
    pub fn next(&mut self, present: Tuning) -> (Tuning, bool) {
        match &mut self.phase {
            Phase::Waiting(_) => {}
            Phase::Preparing(preparation) => {
                if let Some(thread) = preparation.thread.take_if(|thread| thread.is_finished()) {
                    self.phase = Phase::Timing(thread.join().unwrap_or_default());
                }
            }
            Phase::Timing(trials) => {
                return match trials.next_to_time(TIMINGS) {
                    Some(tuning) => (tuning, false),
                    None => (trials.winner(MARGIN).unwrap_or(present), true),
                };
            }
        }
        (present, false)
    }
}

/// `present` and its neighbours, less any that fails its check.
async fn checked_trials(
    gpu: Gpu,
    rule: Rule,
    layout: Layout,
    present: Tuning,
    is_cancelled: Arc<AtomicBool>,
) -> Result<Trials> {
    let mut trials = Trials::default();
    for Trial { tuning, .. } in present.neighbours(&gpu, &rule).ranked() {
        if is_cancelled.load(Ordering::Relaxed) {
            break;
        }
        let kernel = StepKernel::new(&gpu, &rule, layout, tuning);
        // Some drivers compile a kernel only when it first runs.
        if matches!(find_fault(&gpu, &rule, &kernel).await, Ok(None))
            && small_run(&gpu, &rule, &kernel).await.is_ok()
        {
            trials.add(tuning);
        }
    }
    Ok(trials)
}
