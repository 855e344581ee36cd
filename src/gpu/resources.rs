//! Creates buffers, textures and bind groups. Each takes a label, which wgpu and the driver quote in errors.

use bytemuck::Pod;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use super::layouts::common::WORKGROUP_LANES;

/// A compute or render pipeline. wgpu derives its layout from the shader, which uses only group 0.
pub trait Pipeline {
    fn layout(&self) -> wgpu::BindGroupLayout;
}

impl Pipeline for wgpu::ComputePipeline {
    fn layout(&self) -> wgpu::BindGroupLayout {
        self.get_bind_group_layout(0)
    }
}

impl Pipeline for wgpu::RenderPipeline {
    fn layout(&self) -> wgpu::BindGroupLayout {
        self.get_bind_group_layout(0)
    }
}

impl Gpu {
    pub(super) fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.create(|| {
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(label),
                size,
                usage,
                mapped_at_creation: false,
            })
        })
    }

    /// A buffer that kernels write and that can be copied both ways.
    pub(super) fn work_buffer(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(
            label,
            size,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        )
    }

    /// A buffer of `items`, for use as storage, uniforms or vertices.
    pub(super) fn upload<T: Pod>(&self, label: &str, items: &[T]) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::VERTEX;
        let buffer = self.buffer(label, size_of_val(items) as u64, usage | BufferUsages::COPY_DST);
        self.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// The write happens before the next submission.
    pub(super) fn write_buffer(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        self.make_room_to_write(bytes);
        self.queue.write_buffer(buffer, offset, bytes);
    }

    /// As [`Self::write_buffer`], for a rectangle of texels that `bytes` holds row by row, with no padding.
    pub(super) fn write_texture(
        &self,
        corner: wgpu::TexelCopyTextureInfo,
        bytes: &[u8],
        size: wgpu::Extent3d,
    ) {
        self.make_room_to_write(bytes);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size.width * corner.texture.format().block_copy_size(None).unwrap_or(4)),
            rows_per_image: None,
        };
        self.queue.write_texture(corner, bytes, layout, size);
    }

    /// Kernels write it as a storage texture, and read it as a sampled one.
    pub(super) fn storage_texture(
        &self,
        label: &str,
        format: wgpu::TextureFormat,
        size: wgpu::Extent3d,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.texture(
            label,
            format,
            size,
            Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        )
    }

    pub(super) fn texture(
        &self,
        label: &str,
        format: wgpu::TextureFormat,
        size: wgpu::Extent3d,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        #[cfg(any(test, feature = "sabotage"))]
        let size = self.shared.sabotage.texture_size(size, &self.device.limits());
        self.create(|| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage,
                view_formats: &[],
            })
        })
    }

    /// Binds `resources` as numbers 0, 1, 2 and so on.
    pub(super) fn bind(
        &self,
        label: &str,
        pipeline: &impl Pipeline,
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        self.bind_numbered(label, pipeline, (0..).zip(resources.iter().cloned()))
    }

    pub(super) fn bind_numbered<'a>(
        &self,
        label: &str,
        pipeline: &impl Pipeline,
        resources: impl Iterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &pipeline.layout(),
            entries: &entries,
        })
    }
}

/// A view of all of a 2-D texture.
pub fn view_of(label: &str, texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some(label),
        ..Default::default()
    })
}

/// The workgroups of a kernel that has one of these items for each lane.
pub fn groups_for(items: u32) -> u32 {
    items.div_ceil(WORKGROUP_LANES)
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
