//! The plumbing that every kernel needs: buffers, bindings, commands and read-backs.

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
        self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A buffer of `items`, for use as storage, uniforms or vertices.
    pub(super) fn upload<T: Pod>(&self, items: &[T]) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::VERTEX;
        let buffer = self.buffer(size_of_val(items) as u64, usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    pub(super) fn storage_texture(&self, format: wgpu::TextureFormat, size: wgpu::Extent3d) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.texture(format, size, Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST)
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
        let entry = |(resource, binding): (&_, u32)| wgpu::BindGroupEntry {
            binding,
            resource: Clone::clone(resource),
        };
        let entries: Vec<_> = resources.iter().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Fetches a rectangle of texels, row by row with no padding.
    pub(super) fn read_texture(
        &self,
        from: wgpu::TexelCopyTextureInfo,
        size: wgpu::Extent3d,
    ) -> Result<Vec<u8>> {
        let row = size.width * from.texture.format().block_copy_size(None).unwrap_or(4);
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = Readback::new(self, u64::from(pitch) * u64::from(size.height));
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(pitch), rows_per_image: None };
        let mut recorder = Recorder::new(self);
        let to = wgpu::TexelCopyBufferInfo { buffer: &readback.0, layout };
        recorder.encoder().copy_texture_to_buffer(from, to, size);
        readback.request(&mut recorder);
        self.wait(Some(&recorder.submit()), None)?;
        readback.read(|bytes: &[u8]| {
            bytes.chunks(pitch as usize).map(|line| &line[..row as usize]).collect::<Vec<_>>().concat()
        })
    }
}

pub fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

pub fn texels_at(texture: &wgpu::Texture, x: u32, y: u32, z: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..texture.as_image_copy() }
}

/// Commands for one submission. Dispatches in a row share a compute pass, which is dear to begin.
pub struct Recorder {
    pub gpu: Gpu,
    // Declared before the encoder, which it must not outlive.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    /// The work that this submission may hold, and holds so far, in the [`Pacer`](super::pacer)'s units.
    pub allowance: f64,
    pub spent: f64,
}

impl Recorder {
    pub fn new(gpu: &Gpu) -> Self {
        let encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        Self { gpu: gpu.clone(), pass: None, encoder, allowance: f64::INFINITY, spent: 0.0 }
    }

    pub fn is_full(&self) -> bool {
        self.spent >= self.allowance
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        &mut self.encoder
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        groups: [u32; 2],
    ) {
        let pass = self.pass.get_or_insert_with(|| {
            self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()).forget_lifetime()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(groups[0], groups[1], 1);
    }

    /// Dispatches with bindings that are used this once.
    pub fn run(&mut self, pipeline: &wgpu::ComputePipeline, resources: &[BindingResource], groups: u32) {
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), resources);
        self.dispatch(pipeline, &bindings, [groups, 1]);
    }

    pub fn submit(mut self) -> wgpu::SubmissionIndex {
        self.pass = None;
        self.gpu.queue.submit([self.encoder.finish()])
    }
}

/// A buffer that the host can read once the submission that requested it is done.
pub struct Readback(wgpu::Buffer);

impl Readback {
    pub fn new(gpu: &Gpu, size: u64) -> Self {
        Self(gpu.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST))
    }

    pub fn of(source: &wgpu::Buffer, recorder: &mut Recorder) -> Self {
        let readback = Self::new(&recorder.gpu, source.size());
        recorder.encoder().copy_buffer_to_buffer(source, 0, &readback.0, 0, None);
        readback.request(recorder);
        readback
    }

    fn request(&self, recorder: &mut Recorder) {
        // A failure shows when the range is asked for.
        recorder.encoder().map_buffer_on_submit(&self.0, wgpu::MapMode::Read, .., drop);
    }

    pub fn read<T: Pod, R>(&self, with: impl FnOnce(&[T]) -> R) -> Result<R> {
        let mapped = self.0.get_mapped_range(..);
        let mapped =
            mapped.map_err(|cause| Error::failed(format!("could not read from the GPU: {cause}")))?;
        Ok(with(bytemuck::cast_slice(&mapped)))
    }
}
