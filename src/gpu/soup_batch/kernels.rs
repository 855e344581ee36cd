//! A batch's texture and buffers, and the order in which its kernels run on them.

use dihedra_core::grid::Soup;
use dihedra_core::rule::Rule;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::layout::{
    Layout, SLOTS_PER_SOUP, STATE_BYTES, STATE_TEXELS, STATES_PER_ROW, STEPS_PER_ROW, TILES,
};
use super::shapes::{BUCKETS, MOST_OVERHANG, MOST_SHAPES, ShapeTable};
use crate::gpu::Gpu;
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::{extent, view_of};
use crate::gpu::small_tiles::{stepping, tile_bytes, tile_shader, tile_texture};
use crate::gpu::soup::{for_soup, soup_buffer};
use crate::gpu::step::{Family, GateSet, RULE_DATA};

/// The passes of stepping between two looks at the soups' objects. It is even, so that the two launches of
/// the passes take turns.
const PASSES: usize = 8;

/// The shaders' bindings. The next launch follows [`LAUNCH`].
const TILES_BINDING: u32 = 0;
const STATES: u32 = 1;
const TABLE: u32 = 2;
const INPUT: u32 = 3;
const JOBS: u32 = 4;
const LAUNCH: u32 = 5;
const OUTPUT: u32 = 7;
const SOUP: u32 = 8;
const TEXELS: u32 = 9;
const STEPS: u32 = 10;
const REPORTS: u32 = 11;

pub struct Buffers {
    tiles: wgpu::TextureView,
    states: wgpu::Buffer,
    pub table: wgpu::Buffer,
    pub input: wgpu::Buffer,
    pub output: wgpu::Buffer,
    /// Only for a software adapter.
    state_texels: Option<wgpu::TextureView>,
    steps: wgpu::TextureView,
    reports: wgpu::TextureView,
    other_jobs: wgpu::Buffer,
}

impl Buffers {
    pub fn new(gpu: &Gpu, rule: &Rule, layout: &Layout) -> Self {
        let tiles = tile_texture(gpu, tile_bytes(rule), layout.slots_per_row, layout.texture_rows());
        let view = |label, format, width, rows: u64| {
            view_of(
                label,
                &gpu.storage_texture(label, format, extent(width, rows as u32)),
            )
        };
        let step_rows = (layout.soups * TILES).div_ceil(STEPS_PER_ROW.into());
        let state_texels = || {
            let rows = layout.soups.div_ceil(STATES_PER_ROW.into());
            view(
                "soups' states",
                TextureFormat::Rgba32Uint,
                STATES_PER_ROW * STATE_TEXELS,
                rows,
            )
        };
        Self {
            tiles: view_of("soups' tiles", &tiles),
            states: gpu.work_buffer("soups' states", layout.soups * STATE_BYTES),
            table: gpu.work_buffer("known shapes", ShapeTable::BYTES),
            input: gpu.work_buffer(
                "soups' input",
                (4 * layout.input_words() as u64).next_multiple_of(8),
            ),
            output: gpu.work_buffer("soups' output", 4 * layout.output_words() as u64),
            state_texels: (gpu.profile.reads_textures_faster
                && layout.gate_set == GateSet::Cpu
                && gpu.can_rewrite(TextureFormat::Rgba32Uint))
            .then(state_texels),
            steps: view("soups' steps", TextureFormat::R32Uint, STEPS_PER_ROW, step_rows),
            reports: view("soups' reports", TextureFormat::R32Uint, STEPS_PER_ROW, step_rows),
            other_jobs: gpu.work_buffer("soups' other jobs", layout.soups * TILES * 8),
        }
    }
}

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    /// With none, there is an invocation for each soup.
    launch: Option<wgpu::Buffer>,
}

/// One cycle: some passes of stepping, and a look at the objects.
pub struct Kernels {
    dispatches: Vec<Dispatch>,
    soups: u32,
}

impl Kernels {
    pub fn new(
        gpu: &Gpu,
        rule: &Rule,
        soup: &Soup,
        is_given: bool,
        max_period: u64,
        layout: &Layout,
        buffers: &Buffers,
    ) -> Self {
        let shader = |file| {
            tile_shader(gpu, file, rule, layout.slots_per_row)
                .with("SLOTS_PER_SOUP", SLOTS_PER_SOUP)
                .with("STATE_IN_TEXTURE", buffers.state_texels.is_some())
                .with("STATE_TEXELS", STATE_TEXELS)
                .with("STATES_PER_ROW", STATES_PER_ROW)
                .with("STEPS_PER_ROW", STEPS_PER_ROW)
                .with("MOST_SHAPES", MOST_SHAPES)
                .with("BUCKETS", BUCKETS)
                .with("MOST_OVERHANG", MOST_OVERHANG)
                .with("MAX_PERIOD", max_period)
        };
        let Family {
            shader: step, data, ..
        } = stepping(gpu, shader("soup_batch/step.wgsl"), rule, layout.gate_set);
        let rule_data = data.map(|data| gpu.upload("rule data", &data));
        let tidy = for_soup(shader("soup_batch/tidy.wgsl"), Some(soup)).with("GIVEN", is_given);
        let [plan, choose, look_up, judge] = [
            "soup_batch/plan.wgsl",
            "soup_batch/choose.wgsl",
            "soup_batch/look_up.wgsl",
            "soup_batch/judge.wgsl",
        ]
        .map(|file| gpu.pipeline(shader(file)));
        let [step, tidy] = [step, tidy].map(|shader| gpu.pipeline(shader));

        // Each starts as no workgroups at all, so the first cycle runs nothing but its last three dispatches.
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let [even, odd, looks, tidyings] = [(); 4].map(|()| gpu.buffer("soups' launch", 16, usage));
        let soup = soup_buffer(gpu, rule, Some(soup));
        // A buffer or a texture has the same number in every kernel that uses it.
        let resource = |number: u32| match number {
            TILES_BINDING => Some(BindingResource::TextureView(&buffers.tiles)),
            STATES => Some(buffers.states.as_entire_binding()),
            TABLE => Some(buffers.table.as_entire_binding()),
            INPUT => Some(buffers.input.as_entire_binding()),
            JOBS => Some(buffers.other_jobs.as_entire_binding()),
            OUTPUT => Some(buffers.output.as_entire_binding()),
            SOUP => Some(soup.as_entire_binding()),
            TEXELS => buffers.state_texels.as_ref().map(BindingResource::TextureView),
            STEPS => Some(BindingResource::TextureView(&buffers.steps)),
            REPORTS => Some(BindingResource::TextureView(&buffers.reports)),
            _ => rule_data.as_ref().map(wgpu::Buffer::as_entire_binding),
        };
        // A kernel for tiles runs from one launch. One for soups fills a launch, and resets the next.
        let dispatch = |pipeline: &wgpu::ComputePipeline, launches: &[&wgpu::Buffer], numbers: &[u32]| {
            let bound = numbers
                .iter()
                .filter_map(|&number| Some((number, resource(number)?)));
            let bound = bound.chain((LAUNCH..).zip(launches.iter().map(|launch| launch.as_entire_binding())));
            Dispatch {
                pipeline: pipeline.clone(),
                bindings: gpu.bind_numbered("soup batch", pipeline, bound),
                launch: (launches.len() == 1).then(|| launches[0].clone()),
            }
        };
        let mut dispatches = Vec::new();
        for [now, next] in [[&even, &odd], [&odd, &even]].into_iter().cycle().take(PASSES) {
            dispatches.extend([
                dispatch(&step, &[now], &[TILES_BINDING, STEPS, REPORTS, RULE_DATA]),
                dispatch(
                    &plan,
                    &[next, now],
                    &[STATES, TEXELS, TABLE, INPUT, STEPS, REPORTS],
                ),
            ]);
        }
        dispatches.extend([
            dispatch(&choose, &[&looks, &tidyings], &[STATES, TEXELS, TABLE, JOBS]),
            dispatch(&look_up, &[&looks], &[TILES_BINDING, STATES, TABLE, JOBS]),
            dispatch(
                &judge,
                &[&tidyings, &looks],
                &[STATES, TEXELS, TABLE, INPUT, JOBS, OUTPUT],
            ),
            dispatch(
                &tidy,
                &[&tidyings],
                &[TILES_BINDING, STATES, INPUT, JOBS, OUTPUT, SOUP],
            ),
        ]);
        Self {
            dispatches,
            soups: layout.soups as u32,
        }
    }

    pub fn record_cycle(&self, recorder: &mut Recorder) {
        for Dispatch {
            pipeline,
            bindings,
            launch,
        } in &self.dispatches
        {
            match launch {
                Some(launch) => recorder.dispatch_indirect(pipeline, bindings, launch, 0),
                None => recorder.dispatch(pipeline, bindings, [self.soups.div_ceil(64), 1]),
            }
        }
    }
}
