//! Records the kernels that mark changed tiles, and those that plan from the marks what to step and count.
//!
//! ```text
//! changed bands ─ claim, spread ─▶ wanted bands ─ gather, list, launch ─▶ strips ─ passes ─▶ cells
//!       ▲                                                 └─────────────▶ blocks ─┐          │
//!       └───────────────────────────────── survey ◀───────────────────────────────┴──────────┘
//! ```

use dihedra_core::error::Result;

use super::pool::Slab;
use super::slab_kernel::{SlabKernel, Stage};
use super::{Board, Plan, Purpose, Resource, UsedPart, Work};
use crate::gpu::layouts::board::{EDITS_BINDING, Edit};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::groups_for;
use crate::gpu::tile::BAND_ROWS;

/// The most tiles that are planned in a single workgroup. Its loops then stay far below lavapipe's limit of
/// 65,535 turns.
const MOST_FUSED_TILES: u32 = 4096;

/// A bit for each group of `size` that the range touches.
fn groups_of(range: std::ops::Range<i32>, size: u32) -> u32 {
    let below = |group: u32| (1_u64 << group) - 1;
    if range.is_empty() {
        0
    } else {
        (below((range.end as u32).div_ceil(size)) & !below(range.start as u32 / size)) as u32
    }
}

impl Board {
    /// The edit that marks `part` of a tile as written.
    pub(in crate::gpu) fn edit_of(&self, tile: u32, part: UsedPart) -> Edit {
        let key = self.map.key(tile);
        Edit {
            key: bytemuck::cast([key.x, key.y]),
            tile,
            bands: groups_of(part.rows, BAND_ROWS),
            columns: groups_of(part.columns, 16),
            padding: 0,
        }
    }

    pub(in crate::gpu) fn mark_edits(&mut self, edits: &[Edit], recorder: &mut Recorder) {
        let shader = self.shader("board/mark_edits.wgsl").with("RELINKS", true);
        let kernel = SlabKernel::new(
            &self.gpu,
            shader,
            &[Resource::Records, Resource::Marks, Resource::ActiveTiles],
        );
        for edits in edits.chunks(1 << 20) {
            let list = self.gpu.upload("edits", edits);
            // This kernel binds no job, so the buffer passed for one is ignored.
            let bindings = self.bind(&kernel, 0, &list, &[(EDITS_BINDING, &list)]);
            recorder.dispatch(&kernel.pipeline, &bindings, [groups_for(edits.len() as u32), 1]);
        }
        self.note_writing();
    }

    /// Marks every tile as changed and uncounted, after the whole front texture has been replaced.
    pub(super) fn mark_all_written(&mut self, recorder: &mut Recorder) {
        let stage = Stage::MarkAll {
            live: false,
            changes: true,
            wants: true,
        };
        self.run_stage(stage, Work::new(Purpose::Counting), recorder);
        self.note_writing();
    }

    /// Marks every block with live cells as changed. The board must be counted.
    pub(in crate::gpu) fn mark_live_as_changed(&mut self, recorder: &mut Recorder) {
        let counting = Work::new(Purpose::Counting);
        self.run_stage(
            Stage::MarkAll {
                live: true,
                changes: true,
                wants: false,
            },
            counting,
            recorder,
        );
        self.run_stage(Stage::Gather, counting, recorder);
    }

    /// Plans passes over the bands within `work.reach` cells of a change, for which the board must be
    /// counted. A reach of 0 plans all of a bounded grid instead.
    pub(in crate::gpu) fn plan_round(&mut self, mut work: Work, recorder: &mut Recorder) {
        if work.reach == 0 {
            self.run_stage(
                Stage::MarkAll {
                    live: false,
                    changes: false,
                    wants: true,
                },
                work,
                recorder,
            );
        } else {
            if self.is_plane() {
                self.prepare_directory(recorder);
            }
            // A change spreads only to the next tile, so a long range takes several hops.
            let hop = Work {
                reach: self.map.reach(),
                ..work
            };
            while work.reach > hop.reach {
                self.spread(hop, recorder);
                self.run_stage(Stage::Widen, hop, recorder);
                self.run_stage(Stage::Gather, Work::new(Purpose::Counting), recorder);
                work.reach -= hop.reach;
            }
            if self.plans_in_one_dispatch(work) {
                return self.run_stage(Stage::WholePlan, work, recorder);
            }
            self.spread(work, recorder);
        }
        self.plan_wanted(work, recorder);
    }

    fn spread(&mut self, work: Work, recorder: &mut Recorder) {
        if self.is_plane() {
            self.run_stage(Stage::Claim, work, recorder);
        }
        self.run_stage(Stage::Spread, work, recorder);
    }

    /// A software adapter wakes its threads for each dispatch, which takes longer than planning a small board.
    fn plans_in_one_dispatch(&self, work: Work) -> bool {
        let is_small = self.pool.slabs.len() == 1 && self.pool.capacity() <= MOST_FUSED_TILES;
        self.gpu.profile.plans_in_one_dispatch && is_small && !work.joins_tiles()
    }

    /// Plans the bands that are already marked as wanted.
    pub(super) fn plan_wanted(&mut self, work: Work, recorder: &mut Recorder) {
        self.run_stage(Stage::Gather, work, recorder);
        self.run_stage(
            Stage::List {
                joins: work.joins_tiles(),
            },
            work,
            recorder,
        );
        self.divide_plan(work, recorder);
    }

    /// Sizes the plan's dispatches for `work.parts`.
    pub(in crate::gpu) fn divide_plan(&mut self, work: Work, recorder: &mut Recorder) {
        self.run_stage(Stage::Launch, work, recorder);
    }

    /// Waits for the latest plan of each slab.
    pub(in crate::gpu) async fn plans(&self) -> Result<Vec<Plan>> {
        let mut recorder = Recorder::new(&self.gpu, "read the plans");
        let request = |slab: &Slab| Readback::of_start(&slab.plan, size_of::<Plan>() as u64, &mut recorder);
        let readbacks: Vec<_> = self.pool.slabs.iter().map(request).collect();
        recorder.finish().await?;
        readbacks
            .iter()
            .map(|plan| plan.read(|plans: &[Plan]| plans[0]))
            .collect()
    }
}
