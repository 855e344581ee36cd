//! Draws a frame with the GPU: the pictures of the cells, and the panels over them.

use dihedra::render::Target;
use dihedra::{Gpu, Renderer};
use dihedra_core::error::Result;

use super::screen::Frame;

pub struct FramePainter {
    gpu: Gpu,
    painter: egui_wgpu::Renderer,
    renderer: Renderer,
}

impl FramePainter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        // Flat colours need no dithering, which a software adapter would pay for at every pixel.
        let options = egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        };
        Self {
            gpu: gpu.clone(),
            painter: egui_wgpu::Renderer::new(&gpu.device, format, options),
            renderer: Renderer::new(gpu),
        }
    }

    /// Submits the frame, and does not wait for it.
    pub fn paint(&mut self, mut frame: Frame, target: Target) -> Result<()> {
        for (id, changes) in frame.textures.set.drain() {
            for change in &changes {
                self.painter
                    .update_texture(&self.gpu.device, &self.gpu.queue, id, change);
            }
        }
        let freed: Vec<_> = frame.textures.free.drain().collect();
        self.draw_cells(&frame, target)?;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: frame.viewport,
            pixels_per_point: frame.scale,
        };
        self.draw_panels(&frame.shapes, &screen, target);
        freed.iter().for_each(|id| self.painter.free_texture(id));
        Ok(())
    }

    fn draw_cells(&mut self, frame: &Frame, target: Target) -> Result<()> {
        let (bench, stage) = (frame.bench, frame.bench.views().stage());
        let (own, other) = (bench.palette(), bench.other_palette());
        // The first pass also fills the rest of the window.
        let mut around = Some(frame.background);
        for (area, picture, camera) in bench.placed_pictures(frame.beside) {
            let palette = other
                .as_ref()
                .filter(|_| Some(area) == frame.beside)
                .unwrap_or(&own);
            let picture = picture.on_gpu().map(|picture| (picture, camera));
            self.renderer
                .show_picture(picture, area, stage.viewport, palette, around.take(), target)?;
        }
        match around {
            Some(_) => self
                .renderer
                .show_picture(None, stage.free, stage.viewport, &own, around, target),
            None => Ok(()),
        }
    }

    fn draw_panels(
        &mut self,
        shapes: &[egui::ClippedPrimitive],
        screen: &egui_wgpu::ScreenDescriptor,
        target: Target,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor {
            label: Some("panels"),
        });
        let uploads = self
            .painter
            .update_buffers(device, queue, &mut encoder, shapes, screen);
        self.painter.render(
            &mut Target::begin_pass(&[target], &mut encoder, wgpu::LoadOp::Load),
            shapes,
            screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
