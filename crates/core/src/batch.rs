//! The plain values of a batch: many boards of one size, each stepped alone.

use crate::error::{Error, Result};

/// What chance does to a batch in each generation. The default is nothing.
///
/// Each draw depends only on the seed, the board's number, the cell and the generation. So every engine makes the same
/// cells, however the generations are divided among calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Randomness {
    /// The share of cells that are flipped after the rule has been applied. Under more than two states they are drawn
    /// again from all the states.
    pub noise: f64,
    /// The share of cells that the rule is applied to. The rest keep their state.
    pub update_share: f64,
    /// Chooses those cells.
    pub seed: u64,
}

impl Default for Randomness {
    fn default() -> Self {
        Self {
            noise: 0.0,
            update_share: 1.0,
            seed: 0,
        }
    }
}

impl Randomness {
    /// Whether any cell is flipped or drawn again.
    pub fn has_noise(self) -> bool {
        self.noise > 0.0
    }

    /// Whether any cell misses a generation.
    pub fn skips_cells(self) -> bool {
        self.update_share < 1.0
    }

    /// Whether chance has no effect.
    pub fn is_none(self) -> bool {
        !self.has_noise() && !self.skips_cells()
    }
}

/// Refuses a share that is not from 0 to 1. `what` names it.
pub fn check_share(what: &str, share: f64) -> Result<()> {
    match (0.0..=1.0).contains(&share) {
        true => Ok(()),
        false => Err(Error::input(format!("{what} is from 0 to 1, not {share}"))),
    }
}

/// How a board comes to repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The generations before the first one that comes again.
    pub transient: u64,
    /// The generations until it does.
    pub period: u64,
}

/// The cycle with this transient and period.
pub fn cycle(transient: u64, period: u64) -> Cycle {
    Cycle { transient, period }
}

/// The generations after which every board has repeated, or `limit` if one has no cycle.
pub fn generations_to_repeat(cycles: &[Option<Cycle>], limit: u64) -> u64 {
    let each = |cycle: &Option<Cycle>| cycle.map_or(limit, |cycle| cycle.transient + cycle.period);
    cycles.iter().map(each).max().unwrap_or(0)
}
