//! Runs a kernel on a board's slabs. Pipelines and bind groups are cached, so a round creates none.

use super::job::{LAUNCH_BYTES, class_starts};
use super::slab_kernel::{SlabKernel, Stage, Workgroups};
use super::{Board, Key, Resource, Work};
use crate::gpu::layouts::board::{ALL_FRONTS, Job, Launch};
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::groups_for;
use crate::gpu::shader::Shader;
use crate::gpu::tile::BLOCKS;

const KEPT_BINDINGS: usize = 4096;

/// Two numbers below 65,536 in one word, which `halves` in `common/tile.wgsl` unpacks.
pub fn halves(low: i32, high: i32) -> u32 {
    low as u32 | (high as u32) << 16
}

impl Board {
    /// Uploads the job for this work on one slab.
    pub(in crate::gpu) fn job(&self, slab: usize, work: Work) -> wgpu::Buffer {
        let [columns, rows] = self.map.tiles_between_edges().map(|tiles| tiles.unwrap_or(0));
        let first = self.map.used(Key { x: 0, y: 0 });
        let last = self.map.used(Key {
            x: columns - 1,
            y: rows - 1,
        });
        let job = Job {
            shape: self.pool.shape.bits(),
            tiles: self.pool.capacity(),
            first_tile: slab as u32 * self.pool.shape.slab_tiles(),
            slab_tiles: self.pool.slabs[slab].tiles,
            columns: columns as u32,
            rows: rows as u32,
            wraps: self.space().edges().wraps().into(),
            used_columns: halves(first.columns.start, last.columns.end),
            used_rows: halves(first.rows.start, last.rows.end),
            table_entries: self.tables.table_entries,
            work,
            class_starts: class_starts(self.pool.slabs[slab].tiles),
        };
        self.gpu.upload("job", &[job])
    }

    fn compile(&self, stage: Stage) -> SlabKernel {
        use Resource::*;
        let planning = |file| self.shader(file).with("PLANS", true).with("RELINKS", true);
        let one_stage = |flag| planning("plan/stages.wgsl").with(flag, true);
        let on_any_board = |flag| {
            Shader::new("plan/stages.wgsl")
                .with("PLANS", true)
                .with(flag, true)
        };
        let (shader, resources): (Shader, &[Resource]) = match stage {
            Stage::MarkAll { live, changes, wants } => (
                self.shader("board/mark_all.wgsl")
                    .with("LIVE", live)
                    .with("CHANGES", changes)
                    .with("WANTS", wants),
                &[Job, Records, Marks, ActiveTiles],
            ),
            Stage::Widen => (
                self.shader("board/mark_all.wgsl")
                    .with("WANTED", true)
                    .with("CHANGES", true),
                &[Job, Records, Marks, ActiveTiles],
            ),
            Stage::Claim => (one_stage("CLAIMS"), &[Job, Records, Marks, Counters, Plan, Table]),
            Stage::Spread => (
                one_stage("SPREADS"),
                &[Job, Records, Marks, ActiveTiles, Counters, Plan, Table],
            ),
            Stage::Gather => (
                on_any_board("GATHERS"),
                &[Job, ActiveTiles, Counters, Plan, Launches],
            ),
            Stage::List { joins: true } => (
                one_stage("LISTS").with("JOINS", true),
                &[Job, Records, Marks, ActiveTiles, Counters, Plan],
            ),
            Stage::List { joins: false } => {
                (on_any_board("LISTS"), &[Job, Marks, ActiveTiles, Counters, Plan])
            }
            Stage::Launch => (on_any_board("LAUNCHES"), &[Job, Plan, Launches]),
            Stage::WholePlan => (
                ["SPREADS", "GATHERS", "LISTS", "LAUNCHES"].into_iter().fold(
                    one_stage("FUSED").with("CLAIMS", self.is_plane()),
                    |shader, stage| shader.with(stage, true),
                ),
                &[Job, Records, Marks, ActiveTiles, Counters, Plan, Launches, Table],
            ),
            Stage::Survey { compares, by_state } => {
                let shader = self
                    .cell_shader("board/survey.wgsl")
                    .with("READS_STORAGE", self.gpu.profile.reads_storage_faster)
                    .with("COMPARE", compares)
                    .with("BY_STATE", by_state);
                let always = [
                    Job,
                    Marks,
                    ActiveTiles,
                    Counters,
                    Plan,
                    Front,
                    Densities,
                    DrawnDensities,
                ];
                let resources = always
                    .into_iter()
                    .chain(compares.then_some(Earlier))
                    .chain(by_state.then_some(StateCounts));
                let shader = shader.with("STATE_PAIRS", self.state_pairs());
                return SlabKernel::new(&self.gpu, shader, &resources.collect::<Vec<_>>());
            }
            Stage::Sample { low_words } => return self.sample_kernel(low_words),
            Stage::ClearTable => (
                planning("plane/rebuild.wgsl").with("CLEAR", true),
                &[Job, Counters, Table],
            ),
            Stage::SortTiles => (
                planning("plane/rebuild.wgsl").with("SORT", true),
                &[Job, Records, Marks, Counters, Table],
            ),
            Stage::LinkTiles => (planning("plane/rebuild.wgsl"), &[Job, Records, Table]),
        };
        SlabKernel::new(&self.gpu, shader, resources)
    }

    /// Binds the kernel's resources for one slab, and `more` buffers, each with its binding number.
    pub(in crate::gpu) fn bind(
        &self,
        kernel: &SlabKernel,
        slab: usize,
        job: &wgpu::Buffer,
        more: &[(u32, &wgpu::Buffer)],
    ) -> wgpu::BindGroup {
        let pool = &self.pool;
        let tables = &self.tables;
        let own = &self.pool.slabs[slab];
        let seams = || {
            self.seams
                .as_ref()
                .expect("only a grid with seams has such a kernel")
        };
        let resource = |&resource: &Resource| {
            let buffer = match resource {
                Resource::Front => return (resource as u32, pool.front(slab)),
                Resource::Earlier | Resource::Written => return (resource as u32, pool.back(slab)),
                Resource::Job => job,
                Resource::Records => &tables.records,
                Resource::Marks => &tables.marks,
                Resource::ActiveTiles => &tables.active_tiles,
                Resource::Counters => &tables.counters,
                Resource::Table => &tables.table,
                Resource::Plan => &own.plan,
                Resource::Launches => &own.launches,
                Resource::Densities => &own.densities,
                Resource::DrawnDensities => &own.drawn_densities,
                Resource::StateCounts => &own.state_counts,
                Resource::SeamPlan => &seams().plan,
                Resource::SeamCells => &seams().cells,
                Resource::Summaries => own.summaries.as_ref().expect("samples are prepared"),
                Resource::Samples => self.samples.as_ref().expect("samples are prepared"),
            };
            (resource as u32, buffer.as_entire_binding())
        };
        let front = |slab: u32| {
            (
                ALL_FRONTS + slab,
                pool.front((slab as usize).min(pool.slabs.len() - 1)),
            )
        };
        let buffers = more
            .iter()
            .copied()
            .chain(kernel.extra.iter().map(|(binding, buffer)| (*binding, buffer)));
        let buffers = buffers.map(|(binding, buffer)| (binding, buffer.as_entire_binding()));
        let numbered = kernel
            .resources
            .iter()
            .map(resource)
            .chain((0..kernel.all_fronts).map(front))
            .chain(buffers);
        self.gpu.bind_numbered(kernel.label, &kernel.pipeline, numbered)
    }

    /// Runs a kernel on each slab in turn.
    pub(in crate::gpu) fn run(
        &mut self,
        kernel: &SlabKernel,
        work: Work,
        workgroups: Workgroups,
        recorder: &mut Recorder,
    ) {
        if self.dispatch_cache.bindings.len() > KEPT_BINDINGS {
            self.dispatch_cache.clear_bindings();
        }
        let slabs = if matches!(workgroups, Workgroups::Seams) {
            1
        } else {
            self.pool.slabs.len()
        };
        for slab in 0..slabs {
            let key = (kernel.pipeline.clone(), slab, work, self.pool.front);
            if !self.dispatch_cache.bindings.contains_key(&key) {
                let job = self
                    .dispatch_cache
                    .jobs
                    .get(&(slab, work))
                    .cloned()
                    .unwrap_or_else(|| self.job(slab, work));
                let bindings = self.bind(kernel, slab, &job, &[]);
                self.dispatch_cache.jobs.insert((slab, work), job);
                self.dispatch_cache.bindings.insert(key.clone(), bindings);
            }
            let bindings = &self.dispatch_cache.bindings[&key];
            let own = &self.pool.slabs[slab];
            let mut planned = |launch: Launch| {
                recorder.dispatch_indirect(
                    &kernel.pipeline,
                    bindings,
                    &own.launches,
                    LAUNCH_BYTES * launch as u64,
                )
            };
            match workgroups {
                Workgroups::ActiveTiles => planned(Launch::Tiles),
                Workgroups::Strips => planned(Launch::Strips),
                Workgroups::Blocks => planned(Launch::Blocks),
                Workgroups::OneGroup => recorder.dispatch(&kernel.pipeline, bindings, [1, 1]),
                Workgroups::Seams => {
                    let groups = self.seams.as_ref().map_or(0, |seams| seams.workgroups);
                    recorder.dispatch(&kernel.pipeline, bindings, [groups, 1]);
                }
                Workgroups::EveryTile => {
                    recorder.dispatch(&kernel.pipeline, bindings, [groups_for(own.tiles), 1])
                }
                Workgroups::EveryBlock => {
                    recorder.dispatch(&kernel.pipeline, bindings, [groups_for(own.tiles), BLOCKS as u32])
                }
            }
            recorder.spent += self.gpu.profile.dispatch_cost;
        }
    }

    pub(super) fn run_stage(&mut self, stage: Stage, work: Work, recorder: &mut Recorder) {
        let workgroups = match stage {
            Stage::Gather | Stage::Launch | Stage::WholePlan => Workgroups::OneGroup,
            Stage::MarkAll { .. }
            | Stage::Widen
            | Stage::ClearTable
            | Stage::SortTiles
            | Stage::LinkTiles => Workgroups::EveryTile,
            Stage::Claim | Stage::Spread | Stage::List { .. } => Workgroups::ActiveTiles,
            Stage::Survey { .. } => Workgroups::Blocks,
            Stage::Sample { .. } => Workgroups::EveryBlock,
        };
        let kernel = self
            .dispatch_cache
            .stages
            .remove(&stage)
            .unwrap_or_else(|| self.compile(stage));
        self.run(&kernel, work, workgroups, recorder);
        self.dispatch_cache.stages.insert(stage, kernel);
    }
}
