//! A drawn view that stays on the GPU, so that one thread can draw it and another can show it.

use crate::gpu::Gpu;
use crate::gpu::resources::{extent, view_of};
use crate::view::Camera;

use super::target::Target;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Clones share the pixels.
#[derive(Clone)]
pub struct Picture {
    gpu: Gpu,
    pub(super) view: wgpu::TextureView,
    pub(super) camera: Camera,
}

impl Picture {
    /// One to be drawn through `camera`. It takes over the texture of the `old` one if that has the same size.
    pub fn new(gpu: &Gpu, camera: Camera, old: Option<Self>) -> Self {
        if let Some(old) = old.filter(|old| old.camera.viewport == camera.viewport) {
            return Self { camera, ..old };
        }
        let [width, height] = camera.viewport;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = gpu.texture("picture", FORMAT, extent(width, height), usage);
        Self {
            gpu: gpu.clone(),
            view: view_of("picture", &texture),
            camera,
        }
    }

    pub fn target(&self) -> Target<'_> {
        Target {
            view: &self.view,
            format: FORMAT,
        }
    }

    pub fn is_on(&self, gpu: &Gpu) -> bool {
        self.gpu.is_same_as(gpu)
    }
}
