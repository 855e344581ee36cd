//! A texture to draw on where there is no window.

use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, Result};
use dihedra_core::view::Viewport;

use super::Target;
use crate::gpu::Gpu;
use crate::gpu::resources::{extent, view_of};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A texture to draw on where there is no window.
pub struct Canvas {
    gpu: Gpu,
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Canvas {
    /// The longest side. At 8 bytes a pixel, a square picture of counts then fits any adapter's binding.
    pub const MAX_SIDE: u32 = 4096;

    /// One of this many pixels.
    pub fn new(gpu: &Gpu, [width, height]: Viewport) -> Result<Self> {
        let side = Self::MAX_SIDE;
        if width.max(height) > side {
            return Err(Error::input(format!(
                "a picture is at most {side}x{side}, not {width}x{height}"
            )));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.allocate_picture(|| gpu.texture("canvas", FORMAT, extent(width, height), usage))?;
        Ok(Self {
            gpu: gpu.clone(),
            view: view_of("canvas", &texture),
            texture,
        })
    }

    /// It as the target of a frame.
    pub fn target(&self) -> Target<'_> {
        Target {
            view: &self.view,
            format: FORMAT,
        }
    }

    /// Waits for what was drawn, and returns it as RGBA, row by row.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        block_on(self.pixels_async())
    }

    /// As [`Self::pixels`], without blocking.
    pub async fn pixels_async(&self) -> Result<Vec<u8>> {
        self.gpu
            .read_texture(self.texture.as_image_copy(), self.texture.size())
            .await
    }
}
