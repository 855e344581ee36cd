//! Decides from a soup's populations when to check whether it has settled, and whether it may be growing steadily.
//! `soup_batch/watch.wgsl` decides the first in the same way on the GPU.
//!
//! Only that check can call a soup settled, so a wrong guess here costs time but never gives a wrong count. A
//! census records the generation of each check, so a change to the guesses needs a new version of its format.

use std::collections::VecDeque;

use dihedra_core::rule::Rule;

use crate::gpu::soup_batch::{FIRST_BLIND_CHECK, ROUND, ROUNDS_PER_CYCLE, SENT_ROUNDS};

/// The longest period of the population that is noticed, in rounds.
const LONGEST_PERIOD: usize = 32;

/// How many rounds must repeat earlier ones, if the population is steady and if it is not.
const STEADY_ROUNDS: usize = 6;
const REPEATED_ROUNDS: usize = 8;

/// How many of the last rounds must follow a trend.
const TREND_ROUNDS: usize = 64;

/// Whether some period adds as many cells as the one before it, in each of the last rounds. Running a soup on takes the
/// host up to a second, and this spares it the replicators. A young soup has no `populations`, and may be growing.
pub fn may_grow_steadily(populations: &[u8]) -> bool {
    let gain = |ago: usize, period: usize| populations[ago].wrapping_sub(populations[ago + period]);
    let fits = |period| (0..TREND_ROUNDS).all(|ago| gain(ago, period) == gain(ago + period, period));
    populations.is_empty() || (1..=(SENT_ROUNDS - TREND_ROUNDS) / 2).any(fits)
}

pub struct PopulationHistory {
    is_wide: bool,
    rounds: u64,
    /// The lowest bytes of the populations, the latest first.
    populations: VecDeque<u8>,
    next_check: u64,
}

impl PopulationHistory {
    pub fn new(rule: &Rule) -> Self {
        Self {
            is_wide: rule.as_wide().is_some(),
            rounds: 0,
            populations: vec![0; SENT_ROUNDS + ROUNDS_PER_CYCLE as usize].into(),
            next_check: 0,
        }
    }

    pub fn generation(&self) -> u64 {
        self.rounds * ROUND
    }

    /// The populations that the GPU would send with the soup, if it gave it up now.
    pub fn as_sent(&self) -> Vec<u8> {
        let is_old = self.rounds >= self.populations.len() as u64;
        let whole_cycles = self
            .populations
            .iter()
            .skip((self.rounds % ROUNDS_PER_CYCLE) as usize);
        whole_cycles
            .take(if is_old { SENT_ROUNDS } else { 0 })
            .copied()
            .collect()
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
        let is_blind = self.is_wide && self.rounds >= FIRST_BLIND_CHECK && self.rounds.is_power_of_two();
        let is_due = population == 0 || is_blind || (1..=LONGEST_PERIOD).any(repeats);
        if is_due {
            self.next_check = self.rounds + self.rounds / 16;
        }
        is_due
    }
}
