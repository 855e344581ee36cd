//! Describes a kernel that runs on one slab of a board: what it binds, and how many workgroups it takes.

use rustc_hash::FxHashMap;

use super::{Resource, Work};
use crate::gpu::Gpu;
use crate::gpu::shader::Shader;

#[derive(Clone)]
pub struct SlabKernel {
    /// The label of its bind groups.
    pub label: &'static str,
    pub pipeline: wgpu::ComputePipeline,
    pub resources: Vec<Resource>,
    /// How many bindings it has for reading every slab's front texture. It is 0 if the kernel reads only its
    /// own slab.
    pub all_fronts: u32,
    /// More buffers to bind, each with its binding number.
    pub extra: Vec<(u32, wgpu::Buffer)>,
}

impl SlabKernel {
    /// `resources` must be exactly those that the shader uses on the plane. On a bounded grid, the records
    /// and the hash table are left out.
    pub fn new(gpu: &Gpu, shader: Shader, resources: &[Resource]) -> Self {
        let exists = |resource: &Resource| {
            shader.is("PLANE") || ![Resource::Records, Resource::Table].contains(resource)
        };
        let resources = resources.iter().copied().filter(exists).collect();
        Self {
            label: shader.file(),
            pipeline: gpu.pipeline(shader),
            resources,
            all_fronts: 0,
            extra: Vec::new(),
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
    /// Marks the wanted bands as changed, so that the next `Spread` goes on from them.
    Widen,
    Claim,
    Spread,
    Gather,
    List {
        joins: bool,
    },
    Launch,
    /// `Claim` to `Launch` in one dispatch, for a round whose strips are single tiles.
    WholePlan,
    Survey {
        compares: bool,
        by_state: bool,
    },
    Sample {
        low_words: bool,
    },
    ClearTable,
    SortTiles,
    LinkTiles,
}

/// The workgroups of a dispatch.
#[derive(Clone, Copy)]
pub enum Workgroups {
    OneGroup,
    EveryTile,
    EveryBlock,
    /// One dispatch for all slabs.
    Seams,
    /// These three are indirect: the GPU's plan gives the number.
    ActiveTiles,
    Strips,
    Blocks,
}

/// The kernels, jobs and bind groups that a board has used. A `usize` in a key is a slab's number.
#[derive(Default)]
pub struct DispatchCache {
    pub stages: FxHashMap<Stage, SlabKernel>,
    pub jobs: FxHashMap<(usize, Work), wgpu::Buffer>,
    /// The key ends with which texture is the front.
    pub bindings: FxHashMap<(wgpu::ComputePipeline, usize, Work, usize), wgpu::BindGroup>,
}

impl DispatchCache {
    pub fn clear_bindings(&mut self) {
        self.jobs.clear();
        self.bindings.clear();
    }
}
