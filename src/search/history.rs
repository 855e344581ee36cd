//! Decides from a soup's populations when to check whether it has settled. `soup_batch/watch.wgsl` decides the same on
//! the GPU.
//!
//! Only that check can call a soup settled, so a wrong guess here costs time but never gives a wrong count. A
//! census records the generation of each check, so a change to the guesses needs a new version of its format.

use std::collections::VecDeque;

use crate::gpu::soup_batch::{ROUND, ROUNDS_PER_CYCLE};

/// The longest period of the population that is noticed, in rounds.
const LONGEST_PERIOD: usize = 32;

/// How many rounds must repeat earlier ones, if the population is steady and if it is not.
const STEADY_ROUNDS: usize = 6;
const REPEATED_ROUNDS: usize = 8;

pub struct PopulationHistory {
    rounds: u64,
    /// The lowest bytes of the populations, the latest first.
    populations: VecDeque<u8>,
    next_check: u64,
}

impl PopulationHistory {
    pub fn new() -> Self {
        Self {
            rounds: 0,
            populations: vec![0; LONGEST_PERIOD + REPEATED_ROUNDS].into(),
            next_check: 0,
        }
    }

    pub fn generation(&self) -> u64 {
        self.rounds * ROUND
    }

    /// Returns whether the soup is due for a check.
    pub fn after_round(&mut self, population: u64) -> bool {
        self.rounds += 1;
        self.populations.pop_back();
        self.populations.push_front(population as u8);
        if !self.rounds.is_multiple_of(ROUNDS_PER_CYCLE) || self.rounds < self.next_check {
            return false;
        }
        let repeats = |period: usize| {
            let rounds = if period == 1 {
                STEADY_ROUNDS
            } else {
                REPEATED_ROUNDS
            };
            (0..rounds).all(|ago| self.populations[ago] == self.populations[ago + period])
        };
        let is_due = population == 0 || (1..=LONGEST_PERIOD).any(repeats);
        if is_due {
            self.next_check = self.rounds + self.rounds / 16;
        }
        is_due
    }
}
