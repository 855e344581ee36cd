//! One round: a plan, some passes over what it lists, and then a survey. Recording can pause after any
//! dispatch, and go on in the next submission.

use super::kernel::StepKernel;
use crate::gpu::Board;
use crate::gpu::board::{Purpose, Survey, Work, Workgroups};
use crate::gpu::recorder::Recorder;

/// A grid that is busy all over is stepped for at least this many generations between surveys.
pub const BUSY_ROUND: u64 = 384;

pub struct Round {
    pub kernel: StepKernel,
    pub work: Work,
    /// The number of bands that it is expected to step.
    bands: u64,
    pub passes_left: u64,
    has_made_a_pass: bool,
}

/// Into how many dispatches to split work of this cost. It is a power of two, so that few different jobs are
/// cached.
pub fn parts_for(cost: f64, recorder: &Recorder) -> u32 {
    if recorder.cuts_rounds {
        ((cost / recorder.allowance).ceil() as u32)
            .clamp(1, 1 << 16)
            .next_power_of_two()
    } else {
        1
    }
}

impl Round {
    /// Records the kernels that make the round's plan.
    pub fn plan(
        board: &mut Board,
        kernel: StepKernel,
        work: Work,
        bands: u64,
        passes: u64,
        recorder: &mut Recorder,
    ) -> Self {
        board.plan_round(work, recorder);
        Self {
            kernel,
            work,
            bands,
            passes_left: passes,
            has_made_a_pass: false,
        }
    }

    /// Records passes while there is room and `generations` allows, and pauses after `to_sample` generations.
    /// Returns the generations that they make, and whether the round is over.
    pub fn record(
        &mut self,
        board: &mut Board,
        generations: u64,
        to_sample: u64,
        recorder: &mut Recorder,
    ) -> (u64, bool) {
        let depth = u64::from(self.work.depth);
        let cost = self.bands as f64 * self.kernel.band_cost(self.work.depth);
        let mut made = 0;
        while self.passes_left > 0 && generations - made >= depth {
            if to_sample - made < depth {
                return (made, to_sample > made);
            }
            let parts = if self.work.part == 0 {
                parts_for(cost, recorder)
            } else {
                self.work.parts
            };
            let is_cut = recorder.cuts_rounds || made >= BUSY_ROUND;
            if is_cut && !recorder.can_afford(cost / f64::from(parts) + 1.0) {
                return (made, false);
            }
            if parts != self.work.parts {
                self.work.parts = parts;
                board.divide_plan(self.work, recorder);
            }
            if let Some((_, seams)) = self.kernel.seams.as_ref().filter(|_| self.work.part == 0) {
                board.run(seams, self.work, Workgroups::Seams, recorder);
            }
            board.run(&self.kernel.compiled, self.work, Workgroups::Strips, recorder);
            recorder.spend_on_cells(cost / f64::from(parts));
            self.work.part = (self.work.part + 1) % parts;
            if self.work.part == 0 {
                board.flip();
                self.work.parity ^= self.work.depth % 2 * u32::from(board.stepped_rule().alternates());
                made += depth;
                self.passes_left -= 1;
                self.has_made_a_pass = true;
            }
        }
        (made, true)
    }

    /// The survey that ends the round. It compares the textures if `wants_changes`, and they are a pass apart.
    pub fn survey(self, board: &mut Board, wants_changes: bool, recorder: &mut Recorder) -> Survey {
        let compares = wants_changes && self.has_made_a_pass && self.work.part == 0;
        let purpose = if compares {
            Purpose::Comparing
        } else {
            Purpose::AssumingChange
        };
        let cost = board.survey_cost(self.bands, compares);
        Survey::after_round(
            board,
            Work { part: 0, ..self.work },
            purpose,
            cost,
            parts_for(cost, recorder),
            recorder,
        )
    }
}
