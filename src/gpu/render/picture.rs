//! A picture with one texel for each cell or block.
//!
//! It stays on the GPU, so one thread can draw it and another can show it at any zoom.

use dihedra_core::error::Result;
use dihedra_core::view::{Camera, Viewport};

use super::target::Target;
use crate::gpu::Gpu;
use crate::gpu::resources::{extent, view_of};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A picture on the GPU, with one texel for each cell or block. Clones share the texels.
#[derive(Clone)]
pub struct Picture {
    gpu: Gpu,
    pub(super) view: wgpu::TextureView,
    pub(super) camera: Camera,
    /// Whether it is to be enlarged with a glow.
    pub(super) glows: bool,
}

impl Picture {
    /// One to be drawn through `camera`, which has a pixel for each block. It takes over the texture of the `old`
    /// one if that has the same size.
    pub(crate) fn new(gpu: &Gpu, camera: Camera, old: Option<Self>) -> Result<Self> {
        Self::in_format(gpu, camera, old, FORMAT)
    }

    /// One for all that `camera` sees, with sides of at least `least`.
    pub(crate) fn behind(gpu: &Gpu, camera: &Camera, least: Viewport, old: Option<Self>) -> Result<Self> {
        Self::new(
            gpu,
            camera.blocks_behind(least, gpu.device.limits().max_texture_dimension_2d),
            old,
        )
    }

    pub(super) fn in_format(
        gpu: &Gpu,
        camera: Camera,
        old: Option<Self>,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        if let Some(old) = old.filter(|old| old.camera.viewport == camera.viewport) {
            return Ok(Self {
                camera,
                glows: false,
                ..old
            });
        }
        let [width, height] = camera.viewport;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture =
            gpu.allocate_picture(|| gpu.texture("picture", format, extent(width, height), usage))?;
        Ok(Self {
            gpu: gpu.clone(),
            view: view_of("picture", &texture),
            camera,
            glows: false,
        })
    }

    pub(super) fn target(&self) -> Target<'_> {
        Target {
            view: &self.view,
            format: self.view.texture().format(),
        }
    }

    /// Whether it was drawn on this device.
    pub fn is_on(&self, gpu: &Gpu) -> bool {
        self.gpu.is_same_as(gpu)
    }
}
