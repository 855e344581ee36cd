//! Kernels that are timed against each other, during a run or in a sweep.

use std::time::Duration;

use dihedra_core::rule::Rule;

use super::Tuning;
use crate::gpu::Gpu;

/// A kernel and its speed.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// The kernel.
    pub tuning: Tuning,
    /// Its work a second. The best timing counts, because noise only ever slows one down.
    pub rate: f64,
    timings: u32,
}

/// In the order in which they were added.
#[derive(Default)]
pub struct Trials(Vec<Trial>);

impl Trials {
    /// Whether the kernel is new here, and worth trying.
    pub fn would_take(&self, tuning: Tuning, gpu: &Gpu, rule: &Rule) -> bool {
        self.0.iter().all(|trial| trial.tuning != tuning) && tuning.is_worth_trying(gpu, rule)
    }

    pub fn add(&mut self, tuning: Tuning) {
        self.0.push(Trial {
            tuning,
            rate: 0.0,
            timings: 0,
        });
    }

    pub fn note_timing(&mut self, tuning: Tuning, work: f64, time: Duration) {
        for trial in self.0.iter_mut().filter(|trial| trial.tuning == tuning) {
            trial.rate = trial.rate.max(work / time.as_secs_f64());
            trial.timings += 1;
        }
    }

    /// The first kernel that has fewer than so many timings.
    pub fn next_to_time(&self, timings: u32) -> Option<Tuning> {
        let trial = self.0.iter().find(|trial| trial.timings < timings);
        trial.map(|trial| trial.tuning)
    }

    /// The fastest first.
    pub fn ranked(&self) -> Vec<Trial> {
        let mut ranked = self.0.clone();
        ranked.sort_by(|a, b| b.rate.total_cmp(&a.rate));
        ranked
    }

    /// The first kernel, unless another is more than `margin` times as fast.
    pub fn winner(&self, margin: f64) -> Option<Tuning> {
        let (first, fastest) = (*self.0.first()?, self.ranked()[0]);
        Some(
            if fastest.rate > margin * first.rate {
                fastest
            } else {
                first
            }
            .tuning,
        )
    }
}
