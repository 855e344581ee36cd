//! The frame loop, on any texture: the window runs it, and so does `bench --view`.

use std::time::{Duration, Instant};

use super::Panels;
use crate::error::Result;
use crate::gpu::{Gpu, Renderer, Target};
use crate::view::Viewport;
use crate::workbench::{FrameClock, Workbench};

/// The longest that the simulation keeps events waiting.
const TURN: Duration = Duration::from_millis(12);

pub struct Screen {
    gpu: Gpu,
    pub context: egui::Context,
    painter: egui_wgpu::Renderer,
    renderer: Renderer,
    panels: Panels,
    pub clock: FrameClock,
    /// When the panels want to be drawn again, whatever the cells do.
    repaint_at: Option<Instant>,
    /// On a software adapter: the time that frames have taken from the simulation.
    pub spent_drawing: Duration,
}

impl Screen {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        // Flat colours need no dithering, which a software adapter would pay for at every pixel.
        let options = egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        };
        Self {
            gpu: gpu.clone(),
            context: egui::Context::default(),
            painter: egui_wgpu::Renderer::new(&gpu.device, format, options),
            renderer: Renderer::new(gpu),
            panels: Panels::default(),
            clock: FrameClock::new(),
            repaint_at: Some(Instant::now()),
            spent_drawing: Duration::ZERO,
        }
    }

    pub fn repaint(&mut self) {
        self.repaint_at = Some(Instant::now());
    }

    /// When the next frame is due, if anything is waiting to be drawn.
    pub fn next_frame(&self, bench: &Workbench) -> Option<Instant> {
        let wanted = if bench.wants_frame() {
            Some(Instant::now())
        } else {
            self.repaint_at
        };
        let wanted = wanted.filter(|_| bench.is_presentable());
        let is_answer = bench.owes_answer() || self.repaint_at.is_some_and(|time| time <= Instant::now());
        wanted.map(|wanted| wanted.max(self.clock.next_frame(bench.is_short_of_time(), is_answer)))
    }

    /// Gives the simulation the time until the next frame, or a turn's worth.
    pub fn work(&self, bench: &mut Workbench) {
        let turn = Instant::now() + TURN;
        bench.work(self.next_frame(bench).map_or(turn, |frame| frame.min(turn)));
    }

    /// Draws one frame, and calls `present` once it is submitted.
    pub fn draw(
        &mut self,
        bench: &mut Workbench,
        input: egui::RawInput,
        viewport: Viewport,
        target: Target,
        present: impl FnOnce(),
    ) -> Result<egui::PlatformOutput> {
        let began = Instant::now();
        bench.frame_drawn();
        let mut commands = Vec::new();
        let mut output = self
            .context
            .run_ui(input, |ui| commands.extend(self.panels.show(ui, bench, viewport)));
        let delay = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay)
            .min();
        self.repaint_at = delay
            .filter(|&delay| delay < Duration::from_secs(3600))
            .map(|delay| began + delay);
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.painter.update_texture(device, queue, id, change));
        }
        let freed: Vec<_> = output.textures_delta.free.drain().collect();
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);

        // A CPU that stands in for the GPU pays for the drawing out of the simulation's time, so it is timed.
        let laid_out = began.elapsed();
        self.gpu.wait(None, (!self.gpu.is_software()).then_some(began))?;
        let drawing = Instant::now();
        self.draw_cells(bench, target)?;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: viewport,
            pixels_per_point: output.pixels_per_point,
        };
        self.draw_panels(&shapes, &screen, target);
        freed.iter().for_each(|id| self.painter.free_texture(id));
        present();
        self.gpu.wait(None, (!self.gpu.is_software()).then_some(began))?;
        self.clock.drew(began, laid_out + drawing.elapsed());
        self.spent_drawing += drawing.elapsed();

        commands.into_iter().for_each(|command| bench.apply(command));
        Ok(output.platform_output)
    }

    fn draw_cells(&mut self, bench: &Workbench, target: Target) -> Result<()> {
        let scene = bench.scene();
        self.renderer
            .draw_layers(&scene.world.layers(), &scene.camera, &bench.palette(), target)?;
        let (stage, [red, green, blue, _]) = (
            bench.stage(),
            self.context.global_style().visuals.panel_fill.to_array(),
        );
        self.renderer
            .fill_around(stage.free, stage.viewport, [red, green, blue], target)
    }

    fn draw_panels(
        &mut self,
        shapes: &[egui::ClippedPrimitive],
        screen: &egui_wgpu::ScreenDescriptor,
        target: Target,
    ) {
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self
            .painter
            .update_buffers(device, queue, &mut encoder, shapes, screen);
        self.painter.render(
            &mut target.begin_pass(&mut encoder, wgpu::LoadOp::Load),
            shapes,
            screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
