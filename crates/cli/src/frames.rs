//! `dihedra bench --view`: the window's own frame loop, panels and all, drawn to a texture.

use std::fmt;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use dihedra::render::Canvas;
use dihedra::simulation::Simulation;
use dihedra::{Gpu, Grid};
use dihedra_core::error::{Error, Result};
use dihedra_core::view::Viewport;
use dihedra_window::app::{FramePainter, Screen};
use dihedra_window::workbench::{Command, EngineFactory, Folders, Launch, Stage, Workbench};
use serde::Serialize;

/// How many frames are timed when no generations are.
const PAUSED_FRAMES: usize = 200;

pub struct Frames {
    bench: Workbench,
    screen: Screen,
    painter: FramePainter,
    gpu: Gpu,
    canvas: Canvas,
    viewport: Viewport,
    /// From the start of each frame until the GPU has drawn it.
    times: (Sender<Duration>, Receiver<Duration>),
    drawn: usize,
    pub spent: Duration,
    /// Keeps the user's own settings out of the measurement.
    _home: tempfile::TempDir,
}

#[derive(Serialize)]
pub struct FrameFigures {
    frames: usize,
    frames_per_second: f64,
    frame_ms_p50: f64,
    frame_ms_p99: f64,
    drawing_seconds: Option<f64>,
}

impl fmt::Display for FrameFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} frames, {:.1} a second; a frame takes {:.2} ms at the median and {:.2} ms at the 99th percentile.",
            self.frames, self.frames_per_second, self.frame_ms_p50, self.frame_ms_p99
        )
    }
}

impl AsMut<Simulation> for Frames {
    fn as_mut(&mut self) -> &mut Simulation {
        self.grid().simulation_mut()
    }
}

impl Frames {
    pub fn grid(&mut self) -> &mut Grid {
        let document = self.bench.worker().world().grid();
        &mut document.expect("rings are refused before this").grid
    }

    pub fn new(factory: EngineFactory, mut launch: Launch, viewport: Viewport) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let gpu = factory.backend.open_gpu()?.clone();
        let canvas = Canvas::new(&gpu, viewport)?;
        let folders = Folders {
            config: home.path().into(),
            data: home.path().into(),
        };
        let painter = FramePainter::new(&gpu, canvas.target().format);
        launch.paused = true;
        let thread = std::thread::current();
        let bench = Workbench::new(factory, launch, folders, Stage::bare(viewport), move || {
            thread.unpark()
        })?;
        let mut frames = Self {
            bench,
            screen: Screen::default(),
            painter,
            gpu,
            canvas,
            viewport,
            times: channel(),
            drawn: 0,
            spent: Duration::ZERO,
            _home: home,
        };
        frames.as_mut().prepare_for_timing(0)?;
        frames.bench.apply(Command::Fit);
        // The first frames lay out the panels and compile the shaders.
        for _ in 0..8 {
            frames.bench.settle()?;
            frames.frame()?;
        }
        frames.take_times()?;
        frames.screen.spent_drawing = Duration::ZERO;
        Ok(frames)
    }

    /// Fails if the window would show an error.
    fn update(&mut self) -> Result<()> {
        self.bench.update()?;
        let failure = self.bench.screen().notice().filter(|notice| notice.is_error);
        failure.map_or(Ok(()), |notice| Err(Error::failed(notice.text.clone())))
    }

    /// The view is dragged a pixel back and forth, so that every frame is a new one.
    fn frame(&mut self) -> Result<()> {
        let began = Instant::now();
        self.bench
            .pan_pixels([[1, 0], [0, 1], [-1, 0], [0, -1]][self.drawn % 4]);
        self.bench.ask_for_picture();
        while self.bench.pictures().asked().is_some() {
            std::thread::park();
            self.update()?;
        }
        let size = egui::vec2(self.viewport[0] as f32, self.viewport[1] as f32);
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            ..Default::default()
        };
        let gpu = self.gpu.clone();
        let times = self.times.0.clone();
        let time_it = || {
            gpu.queue
                .on_submitted_work_done(move || times.send(began.elapsed()).unwrap_or_default())
        };
        self.screen.draw(&mut self.bench, input, self.viewport, |frame| {
            self.painter
                .paint(frame, self.canvas.target())
                .map(|()| time_it())
        })?;
        self.drawn += 1;
        // During a run the window does not wait for its frames, so neither does this.
        let is_running = !self.bench.status().playback.is_caught_up;
        gpu.wait(None, is_running.then_some(began)).map(drop)
    }

    fn take_times(&mut self) -> Result<Vec<Duration>> {
        // With the worker stopped, no other thread can be about to call one of the callbacks.
        self.bench.worker();
        self.gpu.wait(None, None)?;
        self.drawn = 0;
        Ok(self.times.1.try_iter().collect())
    }

    pub fn pan_paused(&mut self) -> Result<()> {
        let began = Instant::now();
        (0..PAUSED_FRAMES).try_for_each(|_| self.frame())?;
        self.spent += began.elapsed();
        Ok(())
    }

    pub fn run_to(&mut self, generation: u64) -> Result<()> {
        let began = Instant::now();
        self.bench.apply(Command::GoTo(generation.into()));
        while self.bench.is_busy() || !self.bench.status().playback.is_caught_up {
            match self
                .screen
                .frame_due(&self.bench)
                .map(|due| due.saturating_duration_since(Instant::now()))
            {
                Some(Duration::ZERO) => self.frame()?,
                Some(wait) => std::thread::park_timeout(wait),
                None => std::thread::park(),
            }
            self.update()?;
        }
        self.spent += began.elapsed();
        Ok(())
    }

    pub fn figures(&mut self) -> Result<FrameFigures> {
        if self.drawn == 0 {
            self.frame()?;
        }
        let mut times = self.take_times()?;
        times.sort_unstable();
        let drawing = self
            .gpu
            .is_software()
            .then_some(self.screen.spent_drawing.as_secs_f64());
        let [p50, p99] = [50, 99].map(|percent| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e3);
        Ok(FrameFigures {
            frames: times.len(),
            frames_per_second: times.len() as f64 / self.spent.as_secs_f64(),
            frame_ms_p50: p50,
            frame_ms_p99: p99,
            drawing_seconds: drawing,
        })
    }
}
