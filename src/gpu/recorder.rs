//! The plumbing that every kernel needs: buffers, bindings, commands and read-backs.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use crate::error::{Error, Result};

impl Gpu {
    pub(super) fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer that kernels write and that can be copied both ways.
    pub(super) fn work_buffer(&self, size: u64) -> wgpu::Buffer {
        self.buffer(
            size,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        )
    }

    /// A buffer of `items`, for use as storage, uniforms or vertices.
    pub(super) fn upload<T: Pod>(&self, items: &[T]) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::VERTEX;
        let buffer = self.buffer(size_of_val(items) as u64, usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// Kernels write it as a storage texture, and read it as a sampled one.
    pub(super) fn storage_texture(&self, format: wgpu::TextureFormat, size: wgpu::Extent3d) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.texture(
            format,
            size,
            Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        )
    }

    pub(super) fn texture(
        &self,
        format: wgpu::TextureFormat,
        size: wgpu::Extent3d,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// Binds `resources` as numbers 0, 1, 2 and so on.
    pub(super) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        self.bind_numbered(layout, (0..).zip(resources.iter().cloned()))
    }

    pub(super) fn bind_numbered<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl Iterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// Fetches a rectangle of texels, row by row with no padding.
    pub(super) fn read_texture(
        &self,
        from: wgpu::TexelCopyTextureInfo,
        size: wgpu::Extent3d,
    ) -> Result<Vec<u8>> {
        let row = size.width * from.texture.format().block_copy_size(None).unwrap_or(4);
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: None,
        };
        let mut recorder = Recorder::new(self);
        let readback = Readback::new(
            u64::from(pitch) * u64::from(size.height),
            &mut recorder,
            |encoder, buffer| {
                encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
            },
        );
        self.wait(Some(&recorder.submit()), None)?;
        readback.read(|bytes: &[u8]| {
            bytes
                .chunks(pitch as usize)
                .map(|line| &line[..row as usize])
                .collect::<Vec<_>>()
                .concat()
        })
    }
}

pub fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}

pub fn texels_at(texture: &wgpu::Texture, x: u32, y: u32, z: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x, y, z },
        ..texture.as_image_copy()
    }
}

/// Recording more than this would keep the host from its next look at the results for too long.
const MOST_DISPATCHES: u32 = 1024;

/// Commands for one submission. Dispatches in a row share a compute pass, which is dear to begin.
pub struct Recorder {
    pub gpu: Gpu,
    // Declared before the encoder, which it must not outlive.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    dispatches: u32,
    /// The passes that have ended with a [receipt](super::receipts), and whether other commands came after.
    passes: u32,
    owes_receipt: bool,
    /// The buffers to be read back, and the count of receipts before this submission, once that is known.
    readbacks: Vec<wgpu::Buffer>,
    earlier_passes: Arc<OnceLock<u32>>,
    /// The work that this submission may hold, and holds so far, in the [`Pacer`](super::pacer)'s units.
    pub allowance: f64,
    pub spent: f64,
    /// The part of that which is not the dispatches' own overhead.
    pub spent_on_cells: f64,
    /// Whether a round that takes more than the allowance has to be cut.
    pub cuts_rounds: bool,
}

impl Recorder {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pass: None,
            encoder: gpu
                .device
                .create_command_encoder(&wgpu::CommandEncoderDescriptor::default()),
            dispatches: 0,
            passes: 0,
            owes_receipt: true,
            readbacks: Vec::new(),
            earlier_passes: Arc::default(),
            allowance: f64::INFINITY,
            spent: 0.0,
            spent_on_cells: 0.0,
            cuts_rounds: true,
        }
    }

    pub fn spend_on_cells(&mut self, cost: f64) {
        self.spent += cost;
        self.spent_on_cells += cost;
    }

    pub fn is_full(&self) -> bool {
        self.spent >= self.allowance || self.dispatches >= MOST_DISPATCHES
    }

    /// Whether there is room for most of `cost`. There always is while little else has been recorded.
    pub fn can_afford(&self, cost: f64) -> bool {
        cost == 0.0
            || !self.is_full()
                && (self.spent < self.allowance / 2.0 || self.spent + cost / 2.0 < self.allowance)
    }

    fn pass(&mut self) -> &mut wgpu::ComputePass<'static> {
        self.pass.get_or_insert_with(|| {
            self.encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor::default())
                .forget_lifetime()
        })
    }

    fn end_pass(&mut self) {
        if let Some(mut pass) = self.pass.take() {
            self.gpu.pass_counter().add_one(&mut pass);
            self.passes += 1;
            self.owes_receipt = false;
        }
    }

    /// Ends with a receipt for all that has been recorded.
    fn add_receipt(&mut self) {
        if self.owes_receipt {
            self.pass();
        }
        self.end_pass();
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.end_pass();
        self.owes_receipt = true;
        &mut self.encoder
    }

    pub fn copy_whole(&mut self, from: &wgpu::Buffer, to: &wgpu::Buffer) {
        self.encoder().copy_buffer_to_buffer(from, 0, to, 0, from.size());
    }

    /// Call this between two kernels that write the same texels with no read between. DX12 gives a texture a
    /// barrier only when its use changes.
    pub fn order_writes(&mut self, texture: &wgpu::Texture) {
        let transition = wgpu::TextureTransition {
            texture,
            selector: None,
            state: wgpu::TextureUses::RESOURCE,
        };
        self.encoder()
            .transition_resources(std::iter::empty(), std::iter::once(transition));
    }

    fn pass_with(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
    ) -> &mut wgpu::ComputePass<'static> {
        self.dispatches += 1;
        let pass = self.pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        groups: [u32; 2],
    ) {
        self.pass_with(pipeline, bindings)
            .dispatch_workgroups(groups[0], groups[1], 1);
    }

    /// Dispatches as many workgroups as an earlier kernel has put at `offset` in `launches`.
    pub fn dispatch_indirect(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        launches: &wgpu::Buffer,
        offset: u64,
    ) {
        self.pass_with(pipeline, bindings)
            .dispatch_workgroups_indirect(launches, offset);
    }

    /// Dispatches with bindings that are used this once.
    pub fn run(&mut self, pipeline: &wgpu::ComputePipeline, resources: &[BindingResource], groups: u32) {
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), resources);
        self.dispatch(pipeline, &bindings, [groups, 1]);
    }

    pub fn submit(mut self) -> wgpu::SubmissionIndex {
        self.add_receipt();
        let (submission, earlier_passes) = self.gpu.submit_counted(self.encoder.finish(), self.passes);
        self.earlier_passes.get_or_init(|| earlier_passes);
        // A failure shows when the range is asked for.
        self.readbacks
            .iter()
            .for_each(|buffer| buffer.map_async(wgpu::MapMode::Read, .., drop));
        submission
    }
}

/// A buffer that the host can read once the submission that requested it is done.
pub struct Readback {
    gpu: Gpu,
    /// The data, and after it the GPU's count of receipts.
    buffer: wgpu::Buffer,
    earlier_passes: Arc<OnceLock<u32>>,
    own_passes: u32,
}

impl Readback {
    fn new(
        size: u64,
        recorder: &mut Recorder,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let gpu = recorder.gpu.clone();
        let buffer = gpu.buffer(size + 4, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        recorder.add_receipt();
        copy(&mut recorder.encoder, &buffer);
        recorder
            .encoder
            .copy_buffer_to_buffer(&gpu.pass_counter().buffer, 0, &buffer, size, 4);
        recorder.readbacks.push(buffer.clone());
        Self {
            gpu,
            buffer,
            earlier_passes: recorder.earlier_passes.clone(),
            own_passes: recorder.passes,
        }
    }

    pub fn of(source: &wgpu::Buffer, recorder: &mut Recorder) -> Self {
        Self::of_start(source, source.size(), recorder)
    }

    /// Reading it only shows that the work has run.
    pub fn of_nothing(recorder: &mut Recorder) -> Self {
        Self::new(0, recorder, |_, _| {})
    }

    fn of_start(source: &wgpu::Buffer, size: u64, recorder: &mut Recorder) -> Self {
        Self::new(size, recorder, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size)
        })
    }

    /// The first `size` bytes of `source`, waited for.
    pub fn fetch(gpu: &Gpu, source: &wgpu::Buffer, size: u64) -> Result<Self> {
        let mut recorder = Recorder::new(gpu);
        let readback = Self::of_start(source, size, &mut recorder);
        gpu.wait(Some(&recorder.submit()), None).map(|_| readback)
    }

    /// Fails if any work that was submitted before it did not run.
    pub fn read<T: Pod, R>(&self, with: impl FnOnce(&[T]) -> R) -> Result<R> {
        let mapped = self.buffer.get_mapped_range(..);
        let mapped =
            mapped.map_err(|cause| Error::failed(format!("could not read from the GPU: {cause}")))?;
        let (data, receipts) = mapped.split_at(mapped.len() - 4);
        let expected = self
            .earlier_passes
            .get()
            .map(|earlier| earlier.wrapping_add(self.own_passes));
        if Some(bytemuck::pod_read_unaligned(receipts)) != expected {
            return Err(self.gpu.lose("some of the work that it was given did not run"));
        }
        Ok(with(bytemuck::cast_slice(data)))
    }
}
