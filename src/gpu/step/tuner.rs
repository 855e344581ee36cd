//! Tries a few other kernels on the real work of a long run, and keeps the fastest.
//!
//! Every kernel gives the same cells, so a trial is part of the run and no work is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use dihedra_core::rule::Rule;

use super::kernel::{Layout, StepKernel};
use super::self_check::SelfCheck;
use super::{Tuning, Variant};
use crate::gpu::profile::Compiler;
use crate::gpu::{Board, Gpu};

/// The submissions that each kernel is timed on. The best counts, because noise only ever slows one down.
const TIMINGS: u32 = 3;

/// The first kernel stays unless another is this much faster.
const MARGIN: f64 = 1.03;

/// An oscillator is skipped only if its period divides the depth, so no other depths are tried.
const DEPTHS: [u32; 6] = [2, 4, 8, 16, 24, 32];

struct Trial {
    tuning: Tuning,
    timings: u32,
    /// Bands times generations a second.
    rate: f64,
}

/// A thread that compiles and checks the candidates, so that the run need not wait for them.
struct Preparation {
    thread: Option<JoinHandle<Vec<Tuning>>>,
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
    Timing(Vec<Trial>),
}

pub struct Tuner {
    phase: Phase,
    check: SelfCheck,
}

impl Tuning {
    /// This kernel, and those that differ from it in one parameter and are worth trying.
    fn neighbours(self, gpu: &Gpu, rule: &Rule) -> Vec<Self> {
        let Self {
            depth,
            unroll,
            span,
            lanes,
            ..
        } = self;
        let shallower = DEPTHS.into_iter().rfind(|&other| other < depth);
        let deeper = DEPTHS.into_iter().find(|&other| other > depth);
        let mut tunings: Vec<_> = shallower
            .into_iter()
            .chain(deeper)
            .map(|depth| Self { depth, ..self })
            .collect();
        if self.is_block() {
            let other = if self.variant == Variant::Shuffle {
                Variant::Blocks
            } else {
                Variant::Shuffle
            };
            tunings.push(Self {
                variant: other,
                lanes: lanes.min(other.most_lanes(gpu, rule)),
                ..self
            });
            tunings.extend([span / 2, span * 2].map(|span| Self { span, ..self }));
            tunings.extend([unroll / 2, unroll * 2].map(|unroll| Self { unroll, ..self }));
            tunings.push(Self {
                lanes: lanes / 2,
                ..self
            });
        } else {
            tunings.push(Self {
                unroll: if unroll == 1 { 2 } else { 1 },
                ..self
            });
        }
        let mut kept = vec![self];
        for tuning in tunings {
            if !kept.contains(&tuning) && tuning.is_worth_trying(gpu, rule) {
                kept.push(tuning);
            }
        }
        kept
    }

    /// Whether the kernel is valid and small enough. One far larger than the default spills registers, and an
    /// unknown compiler may never finish it.
    pub fn is_worth_trying(self, gpu: &Gpu, rule: &Rule) -> bool {
        let default = Self::for_variant(gpu, rule, self.variant).words_per_turn();
        let is_small_enough = self.words_per_turn()
            <= match (gpu.profile.compiler, self.is_block()) {
                (Compiler::Unknown, _) | (Compiler::SmallCard, true) => 2 * default + 4,
                (_, true) => default * 3 / 2,
                (_, false) => 4 * default,
            };
        // A subgroup must fit its workgroup.
        let holds_a_subgroup = self.variant != Variant::Shuffle || self.lanes >= gpu.info().subgroup_max_size;
        is_small_enough && holds_a_subgroup && self.check(gpu, rule).is_ok()
    }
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
                for trial in trials.iter_mut().filter(|trial| trial.tuning == tuning) {
                    trial.rate = trial.rate.max(work / time.as_secs_f64());
                    trial.timings += 1;
                }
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
                    let trial = |tuning| Trial {
                        tuning,
                        timings: 0,
                        rate: 0.0,
                    };
                    self.phase =
                        Phase::Timing(thread.join().unwrap_or_default().into_iter().map(trial).collect());
                }
            }
            Phase::Timing(trials) => {
                if let Some(trial) = trials.iter().find(|trial| trial.timings < TIMINGS) {
                    return (trial.tuning, false);
                }
                let score =
                    |(index, trial): &(usize, &Trial)| trial.rate * if *index == 0 { MARGIN } else { 1.0 };
                let best = trials
                    .iter()
                    .enumerate()
                    .max_by(|a, b| score(a).total_cmp(&score(b)));
                return (best.map_or(present, |(_, trial)| trial.tuning), true);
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
        let is_ready = |&tuning: &Tuning| {
            let kernel = StepKernel::new(&gpu, &rule, layout, tuning);
            // Some drivers compile a kernel only when it first runs.
            matches!(check.find_fault(&gpu, &rule, &kernel), Ok(None))
                && check.small_run(&gpu, &rule, &kernel).is_ok()
        };
        let tunings = present.neighbours(&gpu, &rule).into_iter();
        tunings
            .take_while(|_| !is_stopped.load(Ordering::Relaxed))
            .filter(is_ready)
            .collect()
    });
    Preparation {
        thread: Some(thread),
        is_cancelled,
    }
}
