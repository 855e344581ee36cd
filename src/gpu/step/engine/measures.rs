//! What benchmarks and tests ask of the engine about its own work.

use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
#[cfg(test)]
use {
    crate::gpu::readback::Readback,
    crate::gpu::step::{kernels::Kernels, tuner::Tuner},
    crate::gpu::tile::BAND_ROWS,
    std::time::Duration,
};

use super::GridEngine;
use crate::gpu::recorder::Recorder;
use crate::gpu::step::kernel::PassFigures;
use crate::gpu::step::schedule::Task;

impl GridEngine {
    /// What a pass over all of a bounded grid does. From then on the engine skips nothing.
    pub async fn pass_figures(&mut self) -> Result<Option<PassFigures>> {
        if self.board.is_plane() || self.rule().as_wide().is_some() {
            return Ok(None);
        }
        self.skip_nothing();
        self.step_async(0).await?;
        self.checked_kernel(u64::MAX).await?;
        let mut recorder = Recorder::new(&self.board.gpu, "plan a measured pass");
        let round = self.schedule.plan_round(&mut self.board, u64::MAX, &mut recorder);
        let round = round.expect("its kernel has been checked");
        recorder.submit();
        let (kernel, depth) = (round.kernel.clone(), round.work.depth);
        self.schedule.task = Some(Task::Step(Box::new(round)));
        let figures = kernel.figures(&self.board.plans().await?, depth, self.space());
        self.step_async(0).await.map(|()| Some(figures))
    }

    /// How many rows of 128 cells the latest round stepped.
    #[cfg(test)]
    pub fn stepped_rows(&self) -> u64 {
        u64::from(self.board.report.counters.listed_bands * BAND_ROWS)
    }

    /// Lets the tuner start after this much work.
    #[cfg(test)]
    pub fn tune_after(&mut self, work: Duration) {
        self.schedule.tuner = self.schedule.tuner.take().map(|_| Tuner::after(work));
    }

    #[cfg(test)]
    pub fn is_waiting_to_tune(&self) -> bool {
        self.schedule.tuner.as_ref().is_some_and(Tuner::is_waiting)
    }

    /// Makes one pass over a bounded grid. Returns the turns that its lanes made, and the texels that they stored.
    #[cfg(test)]
    pub async fn tally_a_pass(&mut self) -> Result<[u32; 2]> {
        self.skip_nothing();
        let gpu = self.board.gpu.clone();
        let tallies = self.board.gpu.work_buffer("tallies", 8);
        let tallying = self.checked_kernel(u64::MAX).await?.tallying(&gpu, &tallies);
        let kernels = std::mem::replace(&mut self.schedule.kernels, Kernels::only(&self.board, &tallying));
        self.step_async(self.depth().into()).await?;
        self.schedule.kernels = kernels;
        Readback::fetch(&gpu, &tallies, 8)
            .await?
            .read(|tallies: &[u32]| [tallies[0], tallies[1]])
    }
}
