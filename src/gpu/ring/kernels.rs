//! A ring's two textures, and the kernels that work on them.

use std::ops::{Range, RangeInclusive};

use bytemuck::Zeroable;
use dihedra_core::error::Result;
use dihedra_core::grid::{Soup, Space};
use dihedra_core::rule::{RingRule, Rule, XorRule};
use wgpu::BindingResource::{self, TextureView};

use super::page::Page;
use super::samples::{SAMPLE_BYTES, SampleBatch};
use crate::gpu::Gpu;
use crate::gpu::layouts::ring::{FOLD, LEVEL_STARTS, OWN_TEXELS, Ring, SAMPLES_BINDING};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::{extent, groups_for, view_of};
use crate::gpu::shader::Shader;
use crate::gpu::soup::soup_buffer;

/// Up to this many texels, one invocation runs many generations.
const SHORT: u32 = 8;

/// The generations of a pass in windows. The rest of a window keeps at least 129 cells on each side of its own, and a
/// type 2 sweep gains one on them at the ring's end. Fewer generations are quicker one at a time.
const WINDOWED_GENERATIONS: RangeInclusive<u64> = 4..=128;

/// Mesa's software driver silently ends a loop after 65,535 turns.
const MOST_GENERATIONS_PER_DISPATCH: u64 = 32_768;

/// One dispatch of a long ring's generation. `bindings` is indexed by the texture that is read.
struct Stage {
    pipeline: wgpu::ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
    groups: u32,
}

pub struct Kernels {
    gpu: Gpu,
    pub rule: RingRule,
    /// Whether it is closed, and has no dead ends.
    wraps: bool,
    ring: Ring,
    parameters: wgpu::Buffer,
    textures: [wgpu::Texture; 2],
    views: [wgpu::TextureView; 2],
    front: usize,
    /// Empty for a short ring.
    stages: Vec<Stage>,
    /// While this is set, stepping also takes its samples.
    pub samples: Option<SampleBatch>,
}

impl Kernels {
    pub fn new(gpu: &Gpu, rule: RingRule, space: Space) -> Self {
        let cells = space.area().size().width as u32;
        let number = if let RingRule::Elementary(number) = rule {
            number.into()
        } else {
            0
        };
        let ring = Ring {
            cells,
            texels: cells.div_ceil(128),
            number,
            ..Ring::zeroed()
        };
        let size = extent(ring.texels.min(FOLD), ring.texels.div_ceil(FOLD));
        let textures =
            [(); 2].map(|()| gpu.storage_texture("ring cells", wgpu::TextureFormat::Rgba32Uint, size));
        let views = textures.each_ref().map(|texture| view_of("ring cells", texture));

        let parameters = gpu.upload("ring parameters", &[ring]);
        let mut kernels = Self {
            gpu: gpu.clone(),
            rule,
            wraps: space.edges().wraps(),
            ring,
            parameters,
            textures,
            views,
            front: 0,
            stages: Vec::new(),
            samples: None,
        };
        if ring.texels > SHORT {
            kernels.stages = kernels.long_stages();
        }
        kernels
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn texture_bytes(&self) -> u64 {
        32 * u64::from(self.textures[0].width() * self.textures[0].height())
    }

    pub fn cost_per_generation(&self) -> f64 {
        self.stages.len() as f64 * self.gpu.profile.dispatch_cost + 16.0 * f64::from(self.ring.texels)
    }

    /// The most samples in one submission. A short ring takes many in a dispatch, and a long one only one.
    pub fn most_samples(&self) -> u64 {
        if self.stages.is_empty() { 1 << 16 } else { 256 }
    }

    /// Whether a generation needs a running XOR over the whole ring.
    fn scans(&self) -> bool {
        matches!(self.rule, RingRule::Xor(XorRule::OneLeft | XorRule::OneRight))
    }

    fn shader(&self, file: &'static str) -> Shader {
        Shader::new(file).with("PLANES", 1)
    }

    fn rule_shader(&self, file: &'static str) -> Shader {
        self.shader(file)
            .with("WRAPS", self.wraps)
            .with("SCAN", self.scans())
            .with(
                "LEFT",
                matches!(self.rule, RingRule::Xor(XorRule::OneLeft | XorRule::TwoLeft)),
            )
            .with("ELEMENTARY", matches!(self.rule, RingRule::Elementary(_)))
    }

    fn long_stages(&self) -> Vec<Stage> {
        let parities = self
            .gpu
            .work_buffer("ring parities", 4 * u64::from(LEVEL_STARTS[4]));
        let parameters = self.parameters.as_entire_binding();
        let parities = parities.as_entire_binding();
        let view = |side: usize| TextureView(&self.views[side]);
        let stage = |shader, invocations: u32, resources: [&[BindingResource]; 2]| {
            let pipeline = self.gpu.pipeline(shader);
            let bindings = resources.map(|resources| self.gpu.bind("long ring stage", &pipeline, resources));
            Stage {
                pipeline,
                bindings,
                groups: groups_for(invocations),
            }
        };
        let levels = if self.scans() {
            (self.ring.texels - 1).ilog(32) + 1
        } else {
            0
        };
        let scan = |level: u32| {
            let shader = self
                .shader("step/ring/scan.wgsl")
                .with("LEVEL", level)
                .with("LEAVES", level == 0);
            let resources = [0, 1].map(|read| [parameters.clone(), parities.clone(), view(read)]);
            let used = resources
                .each_ref()
                .map(|resources| &resources[..if level == 0 { 3 } else { 2 }]);
            stage(shader, self.ring.texels.div_ceil(32 << (5 * level)), used)
        };
        let resources = [0, 1].map(|read| [parameters.clone(), view(read), view(read ^ 1), parities.clone()]);
        let used = resources
            .each_ref()
            .map(|resources| &resources[..if self.scans() { 4 } else { 3 }]);
        let step = stage(
            self.rule_shader("step/ring/long.wgsl").with("LEVELS", levels),
            self.ring.texels,
            used,
        );
        (0..levels).map(scan).chain([step]).collect()
    }

    fn front(&self) -> BindingResource<'_> {
        TextureView(&self.views[self.front])
    }

    /// Runs a short ring whole, or a long one in windows. Only a short one takes its own samples.
    fn run_short(&self, ring: Ring, page: Option<BindingResource>, recorder: &mut Recorder) {
        let has_windows = ring.texels > SHORT;
        let samples = self.samples.as_ref().filter(|_| !has_windows);
        let shader = self
            .rule_shader("step/ring/short.wgsl")
            .with("TEXELS", ring.texels.min(SHORT))
            .with("WINDOWS", has_windows)
            .with("KEEP", page.is_some())
            .with("SAMPLES", samples.is_some());
        let ring = samples.map_or(ring, |batch| batch.parameters(ring));
        let parameters = self.gpu.upload("ring parameters", &[ring]);
        let resources = [
            parameters.as_entire_binding(),
            self.front(),
            TextureView(&self.views[self.front ^ 1]),
        ];
        let samples = samples.map(|batch| (SAMPLES_BINDING, batch.buffer.as_entire_binding()));
        let resources = (0..).zip(resources.into_iter().chain(page)).chain(samples);
        let pipeline = self.gpu.pipeline(shader);
        let bindings = self.gpu.bind_numbered("short ring", &pipeline, resources);
        let lanes = if has_windows {
            ring.texels.div_ceil(OWN_TEXELS)
        } else {
            1
        };
        recorder.dispatch(&pipeline, &bindings, [groups_for(lanes), 1]);
    }

    /// Runs a long ring for up to `generations`, but not past a sample. Returns how many it made.
    fn run_long(&self, generations: u64, recorder: &mut Recorder) -> u64 {
        let to_sample =
            (self.samples.as_ref()).map_or(u32::MAX, |batch| batch.parameters(self.ring).to_sample);
        let generations = generations.min(to_sample.into()).min(*WINDOWED_GENERATIONS.end());
        if WINDOWED_GENERATIONS.contains(&generations) && !self.scans() {
            let ring = Ring {
                generations: generations as u32,
                ..self.ring
            };
            self.run_short(ring, None, recorder);
            return generations;
        }
        for stage in &self.stages {
            recorder.dispatch(&stage.pipeline, &stage.bindings[self.front], [stage.groups, 1]);
        }
        1
    }

    /// Call this after a short ring's dispatch, which has taken its own samples.
    fn end_short(&mut self, generations: u64) {
        self.front ^= 1;
        if let Some(batch) = &mut self.samples {
            batch.pass(generations);
        }
    }

    /// Takes the sample that is due now that `generations` have been made, which pass no other.
    pub fn sample_after(&mut self, generations: u64, recorder: &mut Recorder) {
        let Some(batch) = &mut self.samples else { return };
        let ring = batch.parameters(self.ring);
        if batch.pass(generations) {
            let buffer = batch.buffer.clone();
            let parameters = self.gpu.upload("ring parameters", &[ring]);
            self.count_into(&buffer, &parameters, recorder);
        }
    }

    pub fn step(&mut self, mut generations: u64, recorder: &mut Recorder) {
        while generations > 0 {
            if self.stages.is_empty() {
                // With samples, a generation can take three turns of the kernel's loops.
                let now = generations
                    .min(MOST_GENERATIONS_PER_DISPATCH / if self.samples.is_some() { 2 } else { 1 });
                self.run_short(
                    Ring {
                        generations: now as u32,
                        ..self.ring
                    },
                    None,
                    recorder,
                );
                self.end_short(now);
                generations -= now;
            } else {
                let now = self.run_long(generations, recorder);
                self.front ^= 1;
                self.sample_after(now, recorder);
                generations -= now;
            }
        }
    }

    /// The parameters and the texture for each slab that holds some of the page's `rows`.
    fn slabs_of<'a>(&self, page: &'a mut Page, rows: Range<u32>) -> Vec<(Ring, BindingResource<'a>)> {
        let slabs = page.note_written(rows.clone());
        let pool = &page.board().pool;
        let ring = |slab: usize| Ring {
            row: rows.start,
            generations: rows.len() as u32,
            shape: pool.shape.bits(),
            slab: slab as u32,
            ..self.ring
        };
        slabs.map(|slab| (ring(slab), pool.front(slab))).collect()
    }

    /// Copies the ring to one row of the page.
    pub fn keep(&self, page: &mut Page, row: u32, recorder: &mut Recorder) {
        let pipeline = self.gpu.pipeline(self.shader("step/ring/keep.wgsl"));
        for (ring, slab) in self.slabs_of(page, row..row + 1) {
            let parameters = self.gpu.upload("ring parameters", &[ring]);
            recorder.run(
                &pipeline,
                &[parameters.as_entire_binding(), self.front(), slab],
                groups_for(ring.texels),
            );
        }
    }

    /// Steps the ring, and copies each new generation to the page, starting at `row`.
    pub fn step_onto(&mut self, page: &mut Page, row: u32, generations: u32, recorder: &mut Recorder) {
        if self.stages.is_empty() {
            for (ring, slab) in self.slabs_of(page, row..row + generations) {
                self.run_short(ring, Some(slab), recorder);
            }
            return self.end_short(generations.into());
        }
        for row in row..row + generations {
            self.step(1, recorder);
            self.keep(page, row, recorder);
        }
    }

    fn count_into(&self, samples: &wgpu::Buffer, parameters: &wgpu::Buffer, recorder: &mut Recorder) {
        let resources = [
            (0, parameters.as_entire_binding()),
            (1, self.front()),
            (SAMPLES_BINDING, samples.as_entire_binding()),
        ];
        let pipeline = self.gpu.pipeline(self.shader("step/ring/count.wgsl"));
        let bindings = self
            .gpu
            .bind_numbered("count a ring", &pipeline, resources.into_iter());
        recorder.dispatch(
            &pipeline,
            &bindings,
            [groups_for(self.ring.texels.div_ceil(32)), 1],
        );
    }

    /// The first word is the population.
    pub fn count(&self, recorder: &mut Recorder) -> Readback {
        let sample = self.gpu.work_buffer("ring population", SAMPLE_BYTES);
        self.count_into(&sample, &self.parameters, recorder);
        Readback::of(&sample, recorder)
    }

    /// Clears the ring, and fills the cells of `span` from the soup.
    pub fn fill(&self, soup: Option<&Soup>, span: Range<i32>) {
        let soup = soup_buffer(&self.gpu, &Rule::Ring(self.rule), soup);
        let span = self.gpu.upload("soup span", &[span.start, span.end, 0, 0]);
        let resources = [
            self.parameters.as_entire_binding(),
            self.front(),
            soup.as_entire_binding(),
            span.as_entire_binding(),
        ];
        let mut recorder = Recorder::new(&self.gpu, "fill a ring");
        recorder.run(
            &self.gpu.pipeline(self.shader("step/ring/fill.wgsl")),
            &resources,
            groups_for(self.ring.texels),
        );
        recorder.submit();
    }

    pub async fn read(&self) -> Result<Vec<u128>> {
        let texture = &self.textures[self.front];
        let bytes = self
            .gpu
            .read_texture(texture.as_image_copy(), texture.size())
            .await?;
        Ok(bytemuck::pod_collect_to_vec(
            &bytes[..16 * self.ring.texels as usize],
        ))
    }

    pub fn write(&self, words: &[u128]) {
        let texture = &self.textures[self.front];
        let mut words = words.to_vec();
        words.resize((texture.width() * texture.height()) as usize, 0);
        self.gpu.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(&words),
            texture.size(),
        );
    }
}
