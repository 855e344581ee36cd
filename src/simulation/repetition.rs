//! Finds that a whole grid repeats, with any period, so that a far run can skip to its end.
//!
//! A round's survey sees only periods that divide a pass's depth. So a long run also pauses for a look now and then, and
//! compares the cells with those of a mark, which moves on after twice as many looks each time. That is Brent's method.

use std::time::Duration;

use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use crate::gpu::GridEngine;

/// The usual depths and the common periods all divide it.
const FIRST_STRIDE: u64 = 32 * 315;

/// A run with fewer strides to go has little to gain.
const FEWEST_STRIDES: u64 = 64;

/// The GPU idles during a look, so the stepping between two takes at least this long, and this many times the look.
const SHORTEST_STRIDE: Duration = Duration::from_millis(10);
const STEPPING_PER_LOOK: u32 = 10;

struct Mark {
    generation: u64,
    population: u128,
    digest: [u8; 32],
}

#[derive(Default)]
pub(super) struct Repetition {
    /// How often the stride has doubled.
    doublings: u32,
    next_look: Option<u64>,
    stepped: Duration,
    mark: Option<Mark>,
    looks: u64,
    next_marking: u64,
    /// Those since the mark. While none has come twice, the cells are not worth reading.
    populations: FxHashSet<u128>,
}

async fn digest(grid: &mut GridEngine) -> Result<[u8; 32]> {
    let mut hasher = Sha256::new();
    for areas in grid.occupied_async().await?.chunks(1024) {
        for patch in grid.read_async(areas).await? {
            hasher.update(bytemuck::cast_slice(&[patch.area().left, patch.area().top]));
            hasher.update(bytemuck::cast_slice(patch.words()));
        }
    }
    Ok(hasher.finalize().into())
}

impl Repetition {
    /// The generation at which a run to `target` should pause for a look, if any.
    pub fn next_look(&mut self, grid: &GridEngine, target: u64) -> Option<u64> {
        let (generation, stride) = (grid.generation(), FIRST_STRIDE << self.doublings);
        let is_far = target.saturating_sub(generation) / FEWEST_STRIDES >= stride;
        let pending = self.next_look.filter(|&look| look >= generation);
        let from_mark = (self.mark.as_ref()).map_or(0, |mark| generation.saturating_sub(mark.generation));
        self.next_look = (is_far && grid.could_use_a_period())
            .then(|| pending.unwrap_or(generation + (stride - from_mark % stride)));
        self.next_look
    }

    pub fn note_stepping(&mut self, time: Duration) {
        self.stepped += time;
    }

    /// Tells the grid its period, if this look shows one.
    pub async fn look(&mut self, grid: &mut GridEngine) -> Result<()> {
        let began = web_time::Instant::now();
        let (generation, population) = (grid.generation(), grid.last_count().population);
        (self.next_look, self.looks) = (None, self.looks + 1);
        let marks = !self.populations.insert(population) && self.looks >= self.next_marking;
        if marks || (self.mark.as_ref()).is_some_and(|mark| mark.population == population) {
            let digest = digest(grid).await?;
            if let Some(mark) = self
                .mark
                .as_ref()
                .filter(|mark| mark.digest == digest && mark.generation < generation)
            {
                grid.note_period(generation - mark.generation);
            } else if marks {
                self.mark = Some(Mark {
                    generation,
                    population,
                    digest,
                });
                self.next_marking = 2 * self.looks;
                self.populations.clear();
            }
        }
        let is_short =
            std::mem::take(&mut self.stepped) < SHORTEST_STRIDE.max(STEPPING_PER_LOOK * began.elapsed());
        self.doublings += u32::from(is_short);
        Ok(())
    }
}
