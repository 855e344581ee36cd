//! The frame loop, on any texture: the window runs it, and so does `bench --view`.
//!
//! A frame is the worker's latest picture of the cells, with the panels over it.

use std::time::Duration;

use dihedra::Gpu;
use dihedra_core::error::Result;
use dihedra_core::view::{Colour, PixelRect, Viewport};
use web_time::Instant;

use super::panels::Panels;
use crate::workbench::{FrameClock, FrameNeed, Platform, Workbench};

/// How long a frame waits for a new picture before it shows the old one: if the user is waiting for it, and if not.
const PATIENCE_FOR_ANSWER: Duration = Duration::from_millis(25);
const PATIENCE: Duration = Duration::from_millis(250);

/// While there is slow work, its progress is drawn this often.
const BETWEEN_PROGRESS_FRAMES: Duration = Duration::from_millis(200);

/// All that there is to draw.
pub struct Frame<'a> {
    pub(super) bench: &'a Workbench,
    pub(super) viewport: Viewport,
    /// Pixels to a point.
    pub(super) scale: f32,
    pub(super) background: Colour,
    /// Where a second tab is shown.
    pub(super) beside: Option<PixelRect>,
    pub(super) shapes: Vec<egui::ClippedPrimitive>,
    pub(super) textures: egui::TexturesDelta,
}

pub struct Screen {
    pub context: egui::Context,
    panels: Panels,
    pub clock: FrameClock,
    /// When the panels want to be drawn again, whatever the cells do.
    repaint_at: Option<Instant>,
    last_frame: Instant,
    has_asked_for_picture: bool,
    /// On a software adapter: the time that frames have taken from the simulation.
    pub spent_drawing: Duration,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            context: egui::Context::default(),
            panels: Panels::default(),
            clock: FrameClock::new(),
            repaint_at: Some(Instant::now()),
            last_frame: Instant::now(),
            has_asked_for_picture: false,
            spent_drawing: Duration::ZERO,
        }
    }
}

impl Screen {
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

    /// Lays out one frame, and has `paint` draw it.
    pub fn draw(
        &mut self,
        bench: &mut Workbench,
        input: egui::RawInput,
        viewport: Viewport,
        paint: impl FnOnce(Frame) -> Result<()>,
    ) -> Result<egui::PlatformOutput> {
        let began = Instant::now();
        self.last_frame = began;
        self.has_asked_for_picture = false;
        let asked = bench.pictures().new_one_asked();
        let picture_cost = bench.note_frame();
        let mut commands = Vec::new();
        let output = self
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
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let laid_out = began.elapsed();

        wait_on_software(bench)?;
        let drawing = Instant::now();
        let [red, green, blue, _] = self.context.global_style().visuals.panel_fill.to_array();
        paint(Frame {
            bench,
            viewport,
            scale: output.pixels_per_point,
            background: [red, green, blue],
            beside: self.panels.beside,
            shapes,
            textures: output.textures_delta,
        })?;
        wait_on_software(bench)?;
        bench.ease_view();
        if picture_cost.is_some() {
            bench.note_picture_shown();
        }
        let picture_cost = picture_cost.unwrap_or_default();
        self.spent_drawing += picture_cost + drawing.elapsed();
        // The picture was the frame's first part, so the time to the next frame counts from its start.
        if bench.gpu().is_none_or(Gpu::is_software) {
            self.clock
                .drew(began - picture_cost, picture_cost + laid_out + drawing.elapsed());
        } else {
            // With a card, only the worker's time for the picture slows the simulation.
            self.clock.drew(asked.unwrap_or(began), picture_cost);
        }
        Ok(output.platform_output)
    }
}

/// A software adapter draws in time that it takes from stepping. Waiting for it shows how much that is. A page's
/// frame cannot wait.
fn wait_on_software(bench: &Workbench) -> Result<()> {
    let Some(gpu) = bench.gpu() else { return Ok(()) };
    if Platform::IS_BROWSER {
        return gpu.check();
    }
    let longest = if gpu.is_software() {
        PATIENCE_FOR_ANSWER
    } else {
        Duration::ZERO
    };
    gpu.wait(None, Some(Instant::now() + longest)).map(drop)
}
