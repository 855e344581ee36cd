//! Counts the blocks that were written or stepped, refreshes their densities, and marks what changed.

use dihedra_core::error::Result;
use dihedra_core::grid::Rect;

use super::slab_kernel::Stage;
use super::{Board, Purpose, Report, Work, new_version};
use crate::gpu::layouts::board::Marks;
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::BAND_ROWS;

/// A survey under way. The board must not change until it is all recorded.
pub struct Survey {
    work: Work,
    cost_per_part: f64,
}

impl Survey {
    /// A survey of the blocks that `round` planned. `cost` is that of the whole survey.
    pub fn after_round(
        board: &mut Board,
        round: Work,
        purpose: Purpose,
        cost: f64,
        parts: u32,
        recorder: &mut Recorder,
    ) -> Self {
        if parts != round.parts {
            board.divide_plan(Work { parts, ..round }, recorder);
        }
        Self {
            work: Work {
                parts,
                ..Work::new(purpose)
            },
            cost_per_part: cost / f64::from(parts),
        }
    }

    /// A survey of whatever is not yet counted.
    pub fn new(board: &mut Board, purpose: Purpose, cost: f64, parts: u32, recorder: &mut Recorder) -> Self {
        let work = Work {
            parts,
            ..Work::new(purpose)
        };
        board.plan_wanted(work, recorder);
        Self {
            work,
            cost_per_part: cost / f64::from(parts),
        }
    }

    pub fn compares(&self) -> bool {
        self.work.purpose == Purpose::Comparing as u32
    }

    pub fn is_begun(&self) -> bool {
        self.work.part > 0
    }

    /// Records as much as fits. Returns true once the whole survey is recorded.
    pub fn record(&mut self, board: &mut Board, recorder: &mut Recorder) -> bool {
        let compares = self.compares();
        while self.work.part < self.work.parts {
            if recorder.cuts_rounds && !recorder.can_afford(self.cost_per_part) {
                return false;
            }
            board.run_stage(
                Stage::Survey {
                    compares,
                    by_state: board.counts_states,
                },
                self.work,
                recorder,
            );
            recorder.spend_on_cells(self.cost_per_part);
            self.work.part += 1;
        }
        if self.work.parts > 1 {
            board
                .pool
                .slabs
                .iter()
                .for_each(|slab| recorder.copy_whole(&slab.densities, &slab.drawn_densities));
        }
        board.densities_version = new_version();
        board.is_counted = true;
        true
    }
}

impl Board {
    /// What a survey of this many bands costs, in the pacer's units.
    pub(in crate::gpu) fn survey_cost(&self, bands: u64, compares: bool) -> f64 {
        let states = if self.counts_states { self.state_pairs() } else { 0 };
        let cost_per_row =
            f64::from(self.rule.planes()) * if compares { 1.0 } else { 0.5 } + 0.5 * f64::from(1 + states);
        (bands * u64::from(BAND_ROWS)) as f64 * cost_per_row * self.gpu.profile.survey_cost
    }

    /// From now on a group rule's states are counted one by one, which makes a survey slower.
    pub(in crate::gpu) fn count_states(&mut self) {
        if self.state_pairs() > 0 && !std::mem::replace(&mut self.counts_states, true) {
            let mut recorder = Recorder::new(&self.gpu, "start counting states");
            let stage = Stage::MarkAll {
                live: true,
                changes: false,
                wants: true,
            };
            self.run_stage(stage, Work::new(Purpose::Counting), &mut recorder);
            recorder.submit();
            self.is_counted = false;
        }
    }

    /// Records a survey of what was written, in one part.
    pub(in crate::gpu) fn record_count(&mut self, recorder: &mut Recorder) {
        Survey::new(self, Purpose::Counting, 0.0, 1, recorder).record(self, recorder);
    }

    /// Counts what was written, and waits for it.
    pub async fn count(&mut self) -> Result<()> {
        let mut recorder = Recorder::new(&self.gpu, "count written cells");
        self.record_count(&mut recorder);
        let readback = self.request_report(&mut recorder);
        recorder.finish().await?;
        self.report = self.read_report(&readback)?;
        Ok(())
    }

    /// The tiles that had live cells at the last survey, in no order.
    pub async fn live_areas(&mut self) -> Result<Vec<Rect>> {
        self.fetch_map().await?;
        let marks = Readback::fetch(&self.gpu, &self.tables.marks, self.tables.marks.size()).await?;
        marks.read(|marks: &[Marks]| {
            let live = self
                .map
                .tiles()
                .filter(|&tile| marks[tile as usize].live_blocks != 0);
            live.map(|tile| self.map.area(self.map.key(tile))).collect()
        })
    }

    pub(in crate::gpu) fn request_report(&self, recorder: &mut Recorder) -> Readback {
        Readback::of(&self.tables.counters, recorder)
    }

    pub(in crate::gpu) fn read_report(&self, readback: &Readback) -> Result<Report> {
        Report::read(
            readback,
            if self.counts_states {
                usize::from(self.rule.states()) - 1
            } else {
                0
            },
        )
    }
}
