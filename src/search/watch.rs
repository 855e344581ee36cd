//! Decides from a soup's population when its cells are worth a look.
//!
//! Only the look can call a soup settled, so a wrong guess here costs time and never a wrong count. The
//! guesses do fix the generations that a census records, so they are part of its format.

use super::Recipe;
use super::cycle::MAX_PERIOD;
use crate::gpu::PatternBatch;

/// The longest period of the population that is noticed, in rounds.
const REMEMBERED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Objects of up to this period are looked for. Young soups get a low one, which is quick to rule out.
    Hopeful {
        max_period: u64,
    },
    /// The soup has reached the limit on generations.
    TooOld,
    TooLarge,
}

#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub generation: u64,
    /// The latest first.
    populations: [u32; REMEMBERED],
    /// For each distance in rounds, how many populations in a row have equalled the one that far before.
    repeats: [u32; REMEMBERED],
    next_look: u64,
}

impl Watch {
    pub fn after_round(&mut self, population: u64, recipe: &Recipe) -> Option<Look> {
        self.generation += PatternBatch::ROUND;
        if population > recipe.max_population {
            return Some(Look::TooLarge);
        }
        if self.generation >= recipe.max_generations {
            return Some(Look::TooOld);
        }
        let mut is_regular = population == 0;
        for (distance, (repeats, &earlier)) in (1..).zip(self.repeats.iter_mut().zip(&self.populations)) {
            *repeats = (*repeats + 1) * u32::from(earlier == population as u32);
            is_regular |= *repeats >= distance + 2;
        }
        self.populations.copy_within(..REMEMBERED - 1, 1);
        self.populations[0] = population as u32;
        (is_regular && self.generation >= self.next_look).then(|| {
            self.next_look = self.generation + (self.generation / 16).max(32);
            Look::Hopeful {
                max_period: (self.generation / 8).clamp(32, MAX_PERIOD),
            }
        })
    }
}
