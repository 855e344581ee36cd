//! The frame loop, on any texture: the window runs it, and so does `bench --view`.
//!
//! A frame is the worker's latest picture of the cells, with the panels over it.

use std::time::{Duration, Instant};

use dihedra::render::Target;
use dihedra::{Gpu, Renderer};
use dihedra_core::error::Result;
use dihedra_core::view::Viewport;

use super::panels::Panels;
use crate::workbench::{FrameClock, FrameNeed, Workbench};

/// How long a frame waits for a new picture before it shows the old one: if the user is waiting for it, and if not.
const PATIENCE_FOR_ANSWER: Duration = Duration::from_millis(25);
const PATIENCE: Duration = Duration::from_millis(250);

/// While there is slow work, its progress is drawn this often.
const BETWEEN_PROGRESS_FRAMES: Duration = Duration::from_millis(200);

pub struct Screen {
    gpu: Gpu,
    pub context: egui::Context,
    painter: egui_wgpu::Renderer,
    renderer: Renderer,
    panels: Panels,
    pub clock: FrameClock,
    /// When the panels want to be drawn again, whatever the cells do.
    repaint_at: Option<Instant>,
    last_frame: Instant,
    has_asked_for_picture: bool,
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
            last_frame: Instant::now(),
            has_asked_for_picture: false,
            spent_drawing: Duration::ZERO,
        }
    }

    pub fn repaint(&mut self) {
        self.repaint_at = Some(Instant::now());
    }

    /// Whether the user is waiting for the next frame to show what they did.
    fn is_answer(&self, bench: &Workbench) -> bool {
        bench.screen().frame_need() == FrameNeed::Answer
            || self.repaint_at.is_some_and(|time| time <= Instant::now())
    }

    /// When the next frame is due, if anything is waiting to be drawn.
    pub fn frame_due(&self, bench: &Workbench) -> Option<Instant> {
        let pictures = bench.pictures();
        let needs_picture = pictures.asked().is_none() && !pictures.is_up_to_date(&bench.wanted_picture());
        let has_changed = needs_picture || bench.screen().frame_need() != FrameNeed::None;
        let progress = bench.is_busy().then(|| self.last_frame + BETWEEN_PROGRESS_FRAMES);
        let wanted = [has_changed.then_some(self.last_frame), self.repaint_at, progress]
            .into_iter()
            .flatten()
            .min()?;
        let is_short_of_time = !bench.status().playback.is_caught_up;
        Some(wanted.max(self.clock.next_frame(is_short_of_time, self.is_answer(bench))))
    }

    /// When to call [`Self::draw`], or this again. It asks for the picture once a frame is due, and the frame then
    /// waits for that a short while.
    pub fn prepare_frame(&mut self, bench: &mut Workbench) -> Option<Instant> {
        if bench.pictures().is_new() {
            return Some(self.last_frame);
        }
        let due = self.frame_due(bench)?;
        if due > Instant::now() {
            return Some(due);
        }
        let may_differ =
            bench.work().has_unfinished_work() || !bench.pictures().is_up_to_date(&bench.wanted_picture());
        if may_differ && !self.has_asked_for_picture && bench.pictures().asked().is_none() {
            self.has_asked_for_picture = true;
            bench.ask_for_picture();
        }
        let patience = if self.is_answer(bench) {
            PATIENCE_FOR_ANSWER
        } else {
            PATIENCE
        };
        Some(bench.pictures().asked().map_or(due, |asked| asked + patience))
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
        self.last_frame = began;
        self.has_asked_for_picture = false;
        let asked = bench.pictures().new_one_asked();
        let picture_cost = bench.note_frame();
        let mut commands = Vec::new();
        let mut output = self
            .context
            .run_ui(input, |ui| commands.extend(self.panels.show(ui, bench, viewport)));
        commands.into_iter().for_each(|command| bench.apply(command));
        let delay = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay)
            .min();
        self.repaint_at = delay
            .filter(|&delay| delay < Duration::from_secs(3600))
            .map(|delay| began + delay);
        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                self.painter
                    .update_texture(&self.gpu.device, &self.gpu.queue, id, change);
            }
        }
        let freed: Vec<_> = output.textures_delta.free.drain().collect();
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let laid_out = began.elapsed();

        self.wait_on_software()?;
        let drawing = Instant::now();
        self.draw_cells(bench, target)?;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: viewport,
            pixels_per_point: output.pixels_per_point,
        };
        self.draw_panels(&shapes, &screen, target);
        freed.iter().for_each(|id| self.painter.free_texture(id));
        present();
        self.wait_on_software()?;
        bench.ease_view();
        if picture_cost.is_some() {
            bench.note_picture_shown();
        }
        let picture_cost = picture_cost.unwrap_or_default();
        self.spent_drawing += picture_cost + drawing.elapsed();
        // The picture was the frame's first part, so the time to the next frame counts from its start.
        if self.gpu.is_software() {
            self.clock
                .drew(began - picture_cost, picture_cost + laid_out + drawing.elapsed());
        } else {
            // With a card, only the worker's time for the picture slows the simulation.
            self.clock.drew(asked.unwrap_or(began), picture_cost);
        }
        Ok(output.platform_output)
    }

    /// A software adapter draws in time that it takes from stepping. Waiting for it shows how much that is.
    fn wait_on_software(&self) -> Result<()> {
        let longest = if self.gpu.is_software() {
            PATIENCE_FOR_ANSWER
        } else {
            Duration::ZERO
        };
        self.gpu.wait(None, Some(Instant::now() + longest)).map(drop)
    }

    fn draw_cells(&mut self, bench: &Workbench, target: Target) -> Result<()> {
        let stage = bench.views().stage();
        let [red, green, blue, _] = self.context.global_style().visuals.panel_fill.to_array();
        let picture = bench.pictures().to_show(&bench.wanted_picture());
        let palette = &bench.palette();
        self.renderer.show_picture(
            picture,
            stage.free,
            stage.viewport,
            palette,
            Some([red, green, blue]),
            target,
        )?;
        if let Some(((_, camera), (area, beside))) =
            picture.zip(self.panels.beside.zip(bench.pictures().beside()))
        {
            self.renderer.show_picture(
                Some((beside, camera)),
                area,
                stage.viewport,
                bench.other_palette().as_ref().unwrap_or(palette),
                None,
                target,
            )?;
        }
        match bench.minimap().zip(bench.pictures().minimap()) {
            Some(((area, camera), picture)) => self.renderer.show_picture(
                Some((picture, camera)),
                area,
                stage.viewport,
                palette,
                None,
                target,
            ),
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
