//! Runs a kernel on one slab of a board. Pipelines and bindings are kept, so a round makes no new ones.

use rustc_hash::FxHashMap;

use super::{Board, Work};
use crate::gpu::Gpu;
use crate::gpu::recorder::Recorder;
use crate::gpu::shader::Shader;

const KEPT_BINDINGS: usize = 4096;

/// The first of the bindings that hold every slab's front texture.
const ALL_FRONTS: u32 = 16;

/// What a kernel can bind. The numbers are the bindings in the shaders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    Job = 0,
    Records = 1,
    Marks = 2,
    Awake = 3,
    Counters = 4,
    Plan = 5,
    Launches = 6,
    Table = 7,
    Front = 9,
    /// The back texture, to be read and to be written.
    Earlier = 10,
    Written = 11,
    Densities = 12,
    DrawnDensities = 13,
    StateCounts = 14,
}

#[derive(Clone)]
pub struct SlabKernel {
    pub pipeline: wgpu::ComputePipeline,
    pub resources: Vec<Resource>,
    /// The bindings that it has for the slabs' front textures.
    pub all_fronts: u32,
    /// A buffer of its own, with its binding.
    pub extra: Option<(u32, wgpu::Buffer)>,
}

impl SlabKernel {
    /// `resources` are just those that the shader uses on the plane. A bounded grid has no records or table.
    pub fn new(gpu: &Gpu, shader: Shader, resources: &[Resource]) -> Self {
        let exists = |resource: &Resource| {
            shader.is("PLANE") || ![Resource::Records, Resource::Table].contains(resource)
        };
        let resources = resources.iter().copied().filter(exists).collect();
        Self {
            pipeline: gpu.pipeline(shader),
            resources,
            all_fronts: 0,
            extra: None,
        }
    }
}

/// The board's own kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    MarkAll {
        live: bool,
        changes: bool,
        wants: bool,
    },
    Claim,
    Spread,
    Gather,
    List {
        joins: bool,
    },
    Launch,
    /// All five of those, for a round that joins no tiles.
    WholePlan,
    Survey {
        compares: bool,
        by_state: bool,
    },
    ClearTable,
    SortTiles,
    LinkTiles,
}

/// The workgroups of a dispatch.
#[derive(Clone, Copy)]
pub enum Over {
    OneGroup,
    EveryTile,
    /// As the plan says.
    AwakeTiles,
    Strips,
    Blocks,
}

#[derive(Default)]
pub struct Kept {
    stages: FxHashMap<Stage, SlabKernel>,
    jobs: FxHashMap<(usize, Work), wgpu::Buffer>,
    /// Also by which texture is the front.
    bindings: FxHashMap<(wgpu::ComputePipeline, usize, Work, usize), wgpu::BindGroup>,
}

impl Kept {
    pub fn forget_bindings(&mut self) {
        self.jobs.clear();
        self.bindings.clear();
    }
}

impl Board {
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
                &[Job, Records, Marks, Awake],
            ),
            Stage::Claim => (one_stage("CLAIMS"), &[Job, Records, Marks, Counters, Plan, Table]),
            Stage::Spread => (
                one_stage("SPREADS"),
                &[Job, Records, Marks, Awake, Counters, Plan, Table],
            ),
            Stage::Gather => (on_any_board("GATHERS"), &[Job, Awake, Counters, Plan, Launches]),
            Stage::List { joins: true } => (
                one_stage("LISTS").with("JOINS", true),
                &[Job, Records, Marks, Awake, Counters, Plan],
            ),
            Stage::List { joins: false } => (on_any_board("LISTS"), &[Job, Marks, Awake, Counters, Plan]),
            Stage::Launch => (on_any_board("LAUNCHES"), &[Job, Plan, Launches]),
            Stage::WholePlan => (
                ["SPREADS", "GATHERS", "LISTS", "LAUNCHES"].into_iter().fold(
                    one_stage("FUSED").with("CLAIMS", self.is_plane()),
                    |shader, stage| shader.with(stage, true),
                ),
                &[Job, Records, Marks, Awake, Counters, Plan, Launches, Table],
            ),
            Stage::Survey { compares, by_state } => {
                let shader = self
                    .cell_shader("board/survey.wgsl")
                    .with("READS_STORAGE", self.gpu.is_lavapipe())
                    .with("COMPARE", compares)
                    .with("BY_STATE", by_state);
                let always = [
                    Job,
                    Marks,
                    Awake,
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

    /// The kernel's resources for one slab, and `more` of the caller's own.
    pub(in crate::gpu) fn bind(
        &self,
        kernel: &SlabKernel,
        slab: usize,
        job: &wgpu::Buffer,
        more: &[(u32, &wgpu::Buffer)],
    ) -> wgpu::BindGroup {
        let (pool, tables, own) = (&self.pool, &self.tables, &self.pool.slabs[slab]);
        let resource = |&resource: &Resource| {
            let buffer = match resource {
                Resource::Front => return (resource as u32, pool.front(slab)),
                Resource::Earlier | Resource::Written => return (resource as u32, pool.back(slab)),
                Resource::Job => job,
                Resource::Records => &tables.records,
                Resource::Marks => &tables.marks,
                Resource::Awake => &tables.awake,
                Resource::Counters => &tables.counters,
                Resource::Table => &tables.table,
                Resource::Plan => &own.plan,
                Resource::Launches => &own.launches,
                Resource::Densities => &own.densities,
                Resource::DrawnDensities => &own.drawn_densities,
                Resource::StateCounts => &own.state_counts,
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
        self.gpu
            .bind_numbered(&kernel.pipeline.get_bind_group_layout(0), numbered)
    }

    /// Runs a kernel on each slab in turn.
    pub(in crate::gpu) fn run(
        &mut self,
        kernel: &SlabKernel,
        work: Work,
        over: Over,
        recorder: &mut Recorder,
    ) {
        if self.kept.bindings.len() > KEPT_BINDINGS {
            self.kept.forget_bindings();
        }
        for slab in 0..self.pool.slabs.len() {
            let key = (kernel.pipeline.clone(), slab, work, self.pool.front);
            if !self.kept.bindings.contains_key(&key) {
                let job = self
                    .kept
                    .jobs
                    .get(&(slab, work))
                    .cloned()
                    .unwrap_or_else(|| self.job(slab, work));
                let bindings = self.bind(kernel, slab, &job, &[]);
                self.kept.jobs.insert((slab, work), job);
                self.kept.bindings.insert(key.clone(), bindings);
            }
            let (bindings, own) = (&self.kept.bindings[&key], &self.pool.slabs[slab]);
            let mut planned = |launch: u64| {
                recorder.dispatch_indirect(&kernel.pipeline, bindings, &own.launches, 16 * launch)
            };
            match over {
                Over::AwakeTiles => planned(0),
                Over::Strips => planned(1),
                Over::Blocks => planned(2),
                Over::OneGroup => recorder.dispatch(&kernel.pipeline, bindings, [1, 1]),
                Over::EveryTile => recorder.dispatch(&kernel.pipeline, bindings, [own.tiles.div_ceil(64), 1]),
            }
            recorder.spent += self.gpu.dispatch_cost();
        }
    }

    pub(super) fn run_stage(&mut self, stage: Stage, work: Work, recorder: &mut Recorder) {
        let over = match stage {
            Stage::Gather | Stage::Launch | Stage::WholePlan => Over::OneGroup,
            Stage::MarkAll { .. } | Stage::ClearTable | Stage::SortTiles | Stage::LinkTiles => {
                Over::EveryTile
            }
            Stage::Claim | Stage::Spread | Stage::List { .. } => Over::AwakeTiles,
            Stage::Survey { .. } => Over::Blocks,
        };
        let kernel = self
            .kept
            .stages
            .remove(&stage)
            .unwrap_or_else(|| self.compile(stage));
        self.run(&kernel, work, over, recorder);
        self.kept.stages.insert(stage, kernel);
    }
}
