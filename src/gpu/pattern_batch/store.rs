//! The texture of slots that holds small tiles, and the kernels that write, read and step them.

use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::memory::bytes_text;
use dihedra_core::rule::Rule;
use wgpu::{BindingResource, TextureFormat};

use super::lattice::Job;
use crate::gpu::Gpu;
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::{extent, view_of};
use crate::gpu::small_tiles::{stepping, tile_bytes, tile_shader, tile_texture};
use crate::gpu::step::{Family, RULE_DATA};

const WORKGROUP: usize = 64;

/// The slots in one row of either texture. With eight planes, that is the widest texture that every adapter
/// allows.
const SLOTS_PER_ROW: u32 = 128;

/// There is never more than one job for each slot, so the two textures grow together.
struct Textures {
    tiles: wgpu::Texture,
    jobs: wgpu::Texture,
    tiles_view: wgpu::TextureView,
    jobs_view: wgpu::TextureView,
}

impl Textures {
    fn new(gpu: &Gpu, tile_bytes: u32, rows: u32) -> Self {
        let tiles = tile_texture(gpu, tile_bytes, SLOTS_PER_ROW, rows);
        let jobs = gpu.storage_texture(
            "small tile jobs",
            TextureFormat::Rgba32Uint,
            extent(SLOTS_PER_ROW * 3, rows),
        );
        Self {
            tiles_view: view_of("small tiles", &tiles),
            jobs_view: view_of("small tile jobs", &jobs),
            tiles,
            jobs,
        }
    }
}

pub struct Store {
    gpu: Gpu,
    tile_bytes: u32,
    textures: Textures,
    step: wgpu::ComputePipeline,
    rule_data: Option<wgpu::Buffer>,
    upload: wgpu::ComputePipeline,
    download: wgpu::ComputePipeline,
}

impl Store {
    pub fn new(gpu: &Gpu, rule: &Rule) -> Self {
        let shader = |file| tile_shader(gpu, file, rule, SLOTS_PER_ROW);
        let Family {
            shader: step, data, ..
        } = stepping(gpu, shader("pattern_batch/step.wgsl"), rule, gpu.profile.gate_set);
        let transfer =
            |upload: bool| gpu.pipeline(shader("pattern_batch/transfer.wgsl").with("UPLOAD", upload));
        let tile_bytes = tile_bytes(rule);
        Self {
            gpu: gpu.clone(),
            tile_bytes,
            textures: Textures::new(gpu, tile_bytes, 1),
            step: gpu.pipeline(step),
            rule_data: data.map(|data| gpu.upload("rule data", &data)),
            upload: transfer(true),
            download: transfer(false),
        }
    }

    pub fn make_room(&mut self, recorder: &mut Recorder, slots: u64) -> Result<()> {
        let old = &self.textures.tiles;
        let needed = slots.div_ceil(SLOTS_PER_ROW.into());
        if needed <= old.height().into() {
            return Ok(());
        }
        // No more than 65,535 workgroups fit a dispatch.
        let by_adapter = self.gpu.device.limits().max_texture_dimension_2d.min(1 << 14);
        let row_bytes = u64::from(SLOTS_PER_ROW * (self.tile_bytes + size_of::<Job>() as u32));
        let most = (self.gpu.capacity.memory.unwrap_or(u64::MAX) / row_bytes).min(by_adapter.into());
        let rows = (2 * needed).min(most);
        let allocate = || {
            block_on(async {
                Ok(self
                    .gpu
                    .allocate_within_budget(rows * row_bytes, || {
                        Textures::new(&self.gpu, self.tile_bytes, rows as u32)
                    })
                    .await)
            })
            .ok()?
        };
        let Some(new) = (needed <= most).then(allocate).flatten() else {
            let held = bytes_text((u64::from(old.height()).max(most.min(needed)) * row_bytes).into());
            return Err(Error::new(
                ErrorKind::OutOfMemory,
                format!("out of memory: the soups have outgrown {held}"),
            ));
        };
        log::info!(
            "the pattern batch has grown to {} slots",
            rows * u64::from(SLOTS_PER_ROW)
        );
        recorder.encoder().copy_texture_to_texture(
            old.as_image_copy(),
            new.tiles.as_image_copy(),
            old.size(),
        );
        self.textures = new;
        Ok(())
    }

    /// Uploads tiles into `slots`. `rows` holds each tile's rows in turn.
    pub fn write(&self, recorder: &mut Recorder, slots: &[u32], rows: &[u16]) {
        if !slots.is_empty() {
            let list = self.gpu.upload("small tile slots", slots);
            let packed = self.gpu.upload("uploaded small tiles", rows);
            self.run(
                recorder,
                &self.upload,
                slots.len(),
                list.as_entire_binding(),
                &packed,
            );
        }
    }

    /// Requests the rows of each tile in turn, or nothing if `slots` is empty.
    pub fn read(&self, recorder: &mut Recorder, slots: &[u32]) -> Option<Readback> {
        (!slots.is_empty()).then(|| {
            let packed = self.gpu.work_buffer(
                "downloaded small tiles",
                slots.len() as u64 * u64::from(self.tile_bytes),
            );
            self.run(
                recorder,
                &self.download,
                slots.len(),
                self.gpu.upload("small tile slots", slots).as_entire_binding(),
                &packed,
            );
            Readback::of(&packed, recorder)
        })
    }

    /// Runs the jobs, if there are any, and requests a report for each. Pads the list with jobs that write an
    /// empty tile to slot 0.
    pub fn step(&self, recorder: &mut Recorder, jobs: &mut Vec<Job>) -> Option<Readback> {
        (!jobs.is_empty()).then(|| {
            let lanes = jobs.len().next_multiple_of(WORKGROUP);
            jobs.resize(lanes.next_multiple_of(SLOTS_PER_ROW as usize), Job::default());
            self.gpu.write_texture(
                self.textures.jobs.as_image_copy(),
                bytemuck::cast_slice(jobs),
                extent(self.textures.jobs.width(), jobs.len() as u32 / SLOTS_PER_ROW),
            );
            let reports = self
                .gpu
                .work_buffer("small tile reports", (lanes * size_of::<u32>()) as u64);
            self.run(
                recorder,
                &self.step,
                lanes,
                BindingResource::TextureView(&self.textures.jobs_view),
                &reports,
            );
            Readback::of(&reports, recorder)
        })
    }

    fn run(
        &self,
        recorder: &mut Recorder,
        kernel: &wgpu::ComputePipeline,
        lanes: usize,
        list: BindingResource<'_>,
        data: &wgpu::Buffer,
    ) {
        let resources = [
            BindingResource::TextureView(&self.textures.tiles_view),
            list,
            data.as_entire_binding(),
        ];
        let rule_data = self.rule_data.iter().filter(|_| *kernel == self.step);
        let numbered = (0..)
            .zip(resources)
            .chain(rule_data.map(|data| (RULE_DATA, data.as_entire_binding())));
        let bindings = self.gpu.bind_numbered("small tiles", kernel, numbered);
        recorder.dispatch(kernel, &bindings, [lanes.div_ceil(WORKGROUP) as u32, 1]);
    }
}
