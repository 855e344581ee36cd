//! Decides from a soup's populations when to read its cells and check whether it has settled.
//! `soup_batch/history.wgsl` decides the same on the GPU.
//!
//! Only that check can call a soup settled, so a wrong guess here costs time but never gives a wrong count. A
//! census records the generation of each check, so a change to the guesses needs a new version of its format.

use dihedra_core::analysis::MAX_PERIOD;

use super::recipe::Recipe;
use crate::gpu::PatternBatch;

/// The longest period of the population that is noticed, in rounds.
const KEPT_ROUNDS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckReason {
    /// Objects of up to this period are looked for. Young soups get a low one, which is quick to rule out.
    LooksPeriodic {
        max_period: u64,
    },
    /// The soup has reached the limit on generations.
    TooOld,
    TooLarge,
}

impl CheckReason {
    /// For a soup that is due for a check.
    pub fn of(generation: u64, population: u64, recipe: &Recipe) -> Self {
        if population > recipe.max_population {
            Self::TooLarge
        } else if generation >= recipe.max_generations {
            Self::TooOld
        } else {
            Self::LooksPeriodic {
                max_period: (generation / 8).clamp(32, MAX_PERIOD),
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct PopulationHistory {
    pub generation: u64,
    /// The latest first.
    populations: [u32; KEPT_ROUNDS],
    /// For each distance in rounds, how many populations in a row have equalled the one that far before.
    repeats: [u32; KEPT_ROUNDS],
    next_check: u64,
}

impl PopulationHistory {
    pub fn after_round(&mut self, population: u64, recipe: &Recipe) -> Option<CheckReason> {
        self.generation += PatternBatch::ROUND;
        let reason = CheckReason::of(self.generation, population, recipe);
        if matches!(reason, CheckReason::TooLarge | CheckReason::TooOld) {
            return Some(reason);
        }
        let mut is_regular = population == 0;
        for (distance, (repeats, &earlier)) in (1..).zip(self.repeats.iter_mut().zip(&self.populations)) {
            *repeats = (*repeats + 1) * u32::from(earlier == population as u32);
            is_regular |= *repeats >= distance + 2;
        }
        self.populations.copy_within(..KEPT_ROUNDS - 1, 1);
        self.populations[0] = population as u32;
        (is_regular && self.generation >= self.next_check).then(|| {
            self.next_check = self.generation + (self.generation / 16).max(32);
            reason
        })
    }
}
