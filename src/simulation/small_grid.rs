//! Steps a small grid as a batch of one board, for as long as that is measured to be faster.
//!
//! A grid's kernels start a pass for every few generations, which is most of the time for so few cells. A batch's makes
//! thousands in one. The cells stay on the grid between stints, so everything else works as for any grid.

use std::time::Duration;

use dihedra_core::engine::{Engine, read_states, write_states};
use dihedra_core::error::{ErrorKind, Result};
use web_time::Instant;

use super::auto::Rate;
use crate::gpu::batch::{Filling, GpuBoards, unreported};
use crate::gpu::{Gpu, GridEngine};

/// A larger board is too much for the one workgroup that would step it.
const MOST_CELLS: u128 = 300 * 300;

/// Fewer generations take no longer than moving the cells there and back.
const FEWEST_GENERATIONS: u64 = 512;

/// Between these, a batch's stint lasts until the caller's deadline.
const SHORTEST_STINT: Duration = Duration::from_millis(10);
const LONGEST_STINT: Duration = Duration::from_millis(100);

/// The batch's kernel is compiled only for a run that would otherwise take this many seconds.
const WORTH_COMPILING: f64 = 0.3;

/// The grid gets one part of the time in this many, so that it is timed and can find that the cells have settled.
const BATCH_TURNS: f64 = 20.0;

/// Enough generations to time a grid, and for it to notice that it has settled.
const GRID_STINT: u64 = 1920;

pub(super) struct SmallGrid {
    gpu: Gpu,
    boards: Option<GpuBoards>,
    /// Each engine's speed, and the seconds that it has had.
    grid: (Rate, f64),
    batch: (Rate, f64),
    /// The batch's seconds at which the grid next has a stint, and the generations of that stint so far.
    next_grid_stint: f64,
    grid_stint_so_far: u64,
    /// Whether the batch has proved slower, or has failed.
    is_given_up: bool,
}

impl SmallGrid {
    /// Nothing unless a batch could be faster.
    pub fn beside(grid: &GridEngine, gpu: &Gpu) -> Option<Self> {
        let is_small = grid.space().size().is_some_and(|size| size.cells() <= MOST_CELLS);
        (is_small && GpuBoards::can_run(gpu, &[grid.rule()], grid.space())).then(|| Self {
            gpu: gpu.clone(),
            boards: None,
            grid: Default::default(),
            batch: Default::default(),
            next_grid_stint: 0.0,
            grid_stint_so_far: 0,
            is_given_up: false,
        })
    }

    /// The same, with nothing measured, for a grid whose rule has changed.
    pub fn renewed(self, grid: &GridEngine) -> Option<Self> {
        Self::beside(grid, &self.gpu)
    }

    #[cfg(test)]
    pub fn has_stepped(&self) -> bool {
        self.batch.1 > 0.0
    }

    /// As `Engine::advance`.
    pub async fn advance(
        &mut self,
        grid: &mut GridEngine,
        target: u64,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        loop {
            let left = target.saturating_sub(grid.generation());
            if left < FEWEST_GENERATIONS || self.is_given_up || grid.is_sampling() {
                return grid.advance_async(target, deadline).await;
            }
            if let skipped @ 1.. = grid.skippable_generations(left) {
                grid.step_async(skipped).await?;
                continue;
            }
            let turn = deadline.map_or(LONGEST_STINT, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            });
            let expected = self.grid.1 + left as f64 / self.grid.0.per_second();
            if self.grid.0.is_known() && expected >= WORTH_COMPILING && self.batch.1 < self.next_grid_stint {
                let rate = self.batch.0.per_second().max(self.grid.0.per_second());
                let affordable = rate * turn.clamp(SHORTEST_STINT, LONGEST_STINT).as_secs_f64();
                self.batch_stint(grid, (affordable as u64).clamp(1, left)).await?;
            } else if !self.grid_stint(grid, left, deadline).await? {
                return Ok(false);
            }
            if grid.generation() < target && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(false);
            }
        }
    }

    /// Returns whether it ended before the deadline.
    async fn grid_stint(
        &mut self,
        grid: &mut GridEngine,
        left: u64,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        let generations = left.min(GRID_STINT - self.grid_stint_so_far);
        let (began, first) = (Instant::now(), grid.generation());
        let is_over = grid.advance_async(first + generations, deadline).await?;
        let (made, time) = (grid.generation() - first, began.elapsed());
        self.grid.0.note(made, time);
        self.grid.1 += time.as_secs_f64();
        self.grid_stint_so_far += made;
        if self.grid_stint_so_far >= GRID_STINT {
            self.grid_stint_so_far = 0;
            self.next_grid_stint = self.batch.1 + BATCH_TURNS * GRID_STINT as f64 / self.grid.0.per_second();
        }
        Ok(is_over)
    }

    async fn batch_stint(&mut self, grid: &mut GridEngine, generations: u64) -> Result<()> {
        grid.step_async(0).await?;
        let (began, area, first) = (Instant::now(), grid.space().area(), grid.generation());
        let mut cells = read_states(grid, area).await?;
        let is_first = self.boards.is_none();
        match self.stepped(grid, &mut cells, generations).await {
            Err(error) if error.kind() != ErrorKind::DeviceLost => {
                log::warn!("the grid is not stepped as a batch: {error}");
                self.is_given_up = true;
                return Ok(());
            }
            stepped => stepped?,
        }
        // The write covers every tile, so it waits for nothing until it is submitted.
        grid.set_generation(first + generations);
        write_states(grid, area, &cells).await?;
        grid.step_async(0).await?;
        let time = began.elapsed();
        // The first stint is mostly compiling.
        if is_first {
            log::info!("the grid is stepped as a batch from generation {first}");
        } else {
            self.batch.0.note(generations, time);
            self.batch.1 += time.as_secs_f64();
        }
        self.is_given_up = self.batch.0.is_known() && self.batch.0.per_second() < self.grid.0.per_second();
        Ok(())
    }

    async fn stepped(&mut self, grid: &mut GridEngine, cells: &mut [u8], generations: u64) -> Result<()> {
        let boards = match self.boards.take() {
            Some(boards) => boards,
            None => GpuBoards::new(&self.gpu, &[grid.rule()], grid.space(), 1, false).await?,
        };
        let boards = self.boards.insert(boards);
        boards.fill(Filling::Cells(cells), &unreported).await?;
        boards.generation = grid.generation();
        boards.step(generations, &unreported).await?;
        boards.read(0, cells, &unreported).await
    }
}
