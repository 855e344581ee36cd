//! The window's swap chain.

use std::sync::Arc;

use dihedra::Gpu;
use dihedra::render::Target;
use dihedra_core::error::{Error, Result};
use dihedra_core::view::Viewport;
use winit::window::Window;

use super::frame_painter::FramePainter;
use super::screen::Frame;

/// Lays a frame out, and hands it to a function that draws it.
pub type LayOut<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Frame) -> Result<()>) -> Result<()>;

/// What frames are drawn on.
pub trait Canvas {
    /// In pixels, of itself and of any texture.
    fn longest_side(&self) -> u32;

    /// Calls `lay_out`, unless it cannot take a frame now.
    fn draw(&mut self, window: &Arc<Window>, viewport: Viewport, lay_out: LayOut) -> Result<()>;
}

pub struct Surface {
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    gpu: Gpu,
    painter: FramePainter,
}

pub fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(window.clone()).map_err(|cause| {
        // If there is no driver at all, say that instead.
        Gpu::adapters(instance)
            .err()
            .unwrap_or(Error::failed(format!("cannot draw on the window: {cause}")))
    })
}

impl Surface {
    pub fn new(instance: wgpu::Instance, gpu: &Gpu, surface: wgpu::Surface<'static>) -> Result<Self> {
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config =
            config.ok_or_else(|| Error::failed(format!("{} cannot draw on this window", gpu.info().name)))?;
        let capabilities = surface.get_capabilities(&gpu.adapter);
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        // The surface lists the format that suits it best first.
        let format = capabilities.formats.iter().find(|format| plain.contains(format));
        config.format = format.copied().unwrap_or(config.format);
        // Frames are paced by the clock, so waiting for the display would only take time from the simulation.
        let mailbox = capabilities.present_modes.contains(&wgpu::PresentMode::Mailbox);
        config.present_mode = if mailbox {
            wgpu::PresentMode::Mailbox
        } else {
            wgpu::PresentMode::Fifo
        };
        Ok(Self {
            instance,
            surface,
            gpu: gpu.clone(),
            painter: FramePainter::new(gpu, config.format),
            config,
            is_configured: false,
        })
    }

    /// The texture to draw the next frame on, or nothing if the surface cannot give one now.
    fn acquire(&mut self, window: &Arc<Window>, viewport: Viewport) -> Result<Option<wgpu::SurfaceTexture>> {
        let gpu = &self.gpu;
        use wgpu::CurrentSurfaceTexture as Current;
        if !std::mem::replace(&mut self.is_configured, true)
            || [self.config.width, self.config.height] != viewport
        {
            [self.config.width, self.config.height] = viewport;
            gpu.without_submissions(|| self.surface.configure(&gpu.device, &self.config));
        }
        gpu.check()?;
        match self.surface.get_current_texture() {
            Current::Success(texture) => return Ok(Some(texture)),
            Current::Suboptimal(texture) => {
                self.is_configured = false;
                return Ok(Some(texture));
            }
            Current::Timeout | Current::Occluded => {}
            Current::Outdated | Current::Validation => self.is_configured = false,
            Current::Lost => {
                self.surface = create_surface(&self.instance, window)?;
                self.is_configured = false;
            }
        }
        gpu.check().map(|()| None)
    }
}

impl Canvas for Surface {
    fn longest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    fn draw(&mut self, window: &Arc<Window>, viewport: Viewport, lay_out: LayOut) -> Result<()> {
        let mut texture = self.acquire(window, viewport)?;
        let Some(view) = texture.as_ref().map(|texture| {
            texture.texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("window"),
                ..Default::default()
            })
        }) else {
            return Ok(());
        };
        let target = Target {
            view: &view,
            format: self.config.format,
        };
        lay_out(&mut |frame| {
            self.painter.paint(frame, target)?;
            window.pre_present_notify();
            texture
                .take()
                .into_iter()
                .for_each(|texture| self.gpu.queue.present(texture));
            Ok(())
        })
    }
}
