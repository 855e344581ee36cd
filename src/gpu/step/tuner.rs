//! Tries a few other kernels on the real work of a long run, and keeps the fastest.
//!
//! Every kernel gives the same cells, so a trial is part of the run and no work is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use super::kernel::{Layout, StepKernel};
use super::self_check::SelfCheck;
use super::{Trials, Tuning};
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
    check: SelfCheck,
}

impl Tuner {
    pub fn new(gpu: &Gpu, check: SelfCheck) -> Self {
        Self::after(gpu.profile.tuning_delay, check)
    }

    pub fn after(work: Duration, check: SelfCheck) -> Self {
        Self {
            phase: Phase::Waiting(work),
            check,
        }
    }

    #[cfg(feature = "internals")]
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

    /// Returns the kernel for the next round, and true if tuning is over and this is the fastest.
    pub fn next(&mut self, board: &Board, present: Tuning) -> (Tuning, bool) {
        match &mut self.phase {
            Phase::Waiting(left) if left.is_zero() => {
                self.phase = Phase::Preparing(prepare(board, present, self.check))
            }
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

fn prepare(board: &Board, present: Tuning, check: SelfCheck) -> Preparation {
    let gpu = board.gpu.clone();
    let rule = board.stepped_rule();
    let layout = Layout::of(board);
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let is_stopped = is_cancelled.clone();
    let thread = std::thread::spawn(move || {
        let is_ready = |tuning| {
            let kernel = StepKernel::new(&gpu, &rule, layout, tuning);
            // Some drivers compile a kernel only when it first runs.
            matches!(check.find_fault(&gpu, &rule, &kernel), Ok(None))
                && check.small_run(&gpu, &rule, &kernel).is_ok()
        };
        let mut trials = present.neighbours(&gpu, &rule);
        trials.retain(|tuning| !is_stopped.load(Ordering::Relaxed) && is_ready(tuning));
        trials
    });
    Preparation {
        thread: Some(thread),
        is_cancelled,
    }
}
