//! `dihedra bench`

use clap::Args;
use dihedra::checks::{Checked, run_checked};
use dihedra::kernels::Tuning;
use dihedra::run::Run;
use dihedra::simulation::{Request, Start};
use dihedra::{Backend, Error, Grid, Result};
use dihedra_core::engine::{checksum, generation_after};
use dihedra_core::grid::Size;
use dihedra_core::view::{Look, Viewport};
use dihedra_window::workbench::{EngineFactory, Launch};
use serde::Serialize;

use super::console::{json_text, print, run_progress, say_notices};
use super::flags::{Tune, What, Where, count, generation_count, viewport, without_hashlife};
use super::frames::{FrameFigures, Frames};
use super::summary::Summary;
use super::sweep::sweep;

const DEFAULT_SIZE: Size = Size::new(4096, 4096);

/// Time a run, and check its result against the reference
///
/// Starts from a soup unless given a pattern, and on a bounded grid does all the work on every cell.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra bench --rule D3 --json\n  dihedra bench --size 16384 --view 1280x720\n  \
                        dihedra bench --sweep"
)]
#[command(mut_arg("engine", without_hashlife))]
pub struct Bench {
    /// How many generations to time
    #[arg(long, value_name = "N", default_value_t = 1024, allow_hyphen_values = true)]
    #[arg(value_parser = generation_count)]
    gens: u64,
    /// Time the window's whole frame loop at this size, with the grid fitted; with --gens 0, panning alone
    #[arg(long, value_name = "WxH", value_parser = viewport, conflicts_with_all = ["repeat", "sweep"])]
    view: Option<Viewport>,
    /// The look of those frames: plain, or a list of age, activity, trails, envelope and glow [default: plain]
    #[arg(long, requires = "view")]
    look: Option<Look>,
    /// Run this many times, and report the fastest
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(1..=u32::MAX))]
    repeat: u32,
    /// Verify the shaders, then time the kernels within five minutes, and remember the fastest
    #[arg(long, conflicts_with_all = ["gens", "kernel", "depth", "strip", "unroll", "span", "lanes", "gates", "engine"])]
    sweep: bool,
    /// Have the reference repeat the whole run on a bounded grid, and not just the end of it at two spots
    #[arg(long)]
    check_all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    tune: Tune,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    frames: Option<FrameFigures>,
    checksum: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<u32>,
    kernel: String,
    words_per_turn: Option<u32>,
    kept_share: Option<f64>,
    bytes_per_word: Option<f64>,
    lanes: Option<u64>,
    texture_bytes: Option<u64>,
    checked_cells: u64,
    checked_generations: u64,
}

impl Report {
    fn new(summary: Summary, checksum: u32, checked: Checked, grid: &mut Grid) -> Result<Self> {
        let simulation = grid.simulation_mut();
        let kernel = simulation.kernel_name();
        let figures = simulation.pass_figures()?;
        Ok(Self {
            summary,
            frames: None,
            checksum: format!("{checksum:08x}"),
            repeats: None,
            kernel,
            words_per_turn: simulation.tuning().map(Tuning::words_per_turn),
            kept_share: figures.map(|figures| figures.kept_share),
            bytes_per_word: figures.map(|figures| figures.bytes_per_word),
            lanes: figures.map(|figures| figures.lanes),
            texture_bytes: simulation.texture_bytes(),
            checked_cells: checked.cells,
            checked_generations: checked.generations,
        })
    }

    fn text(&self) -> String {
        let frames = self.frames.as_ref().map(|frames| format!("\n{frames}"));
        let agreement = (self.checked_generations > 0).then(|| {
            format!(
                " The reference agrees on {} cells over the last {} generations.",
                self.checked_cells, self.checked_generations
            )
        });
        let [frames, agreement] = [frames, agreement].map(Option::unwrap_or_default);
        format!(
            "{}{frames}\nKernel: {}.{agreement}",
            self.summary.text, self.kernel
        )
    }
}

/// A run that skips nothing, with the kernels for so many generations compiled.
fn timed_run(backend: &Backend, start: &mut Start, generations: u64) -> Result<Run> {
    let mut grid = backend.load(start)?;
    grid.simulation_mut().prepare_for_timing(generations)?;
    Run::new(grid, None, None)
}

impl Bench {
    fn request(&self) -> Result<Request> {
        let request = self.what.request(&self.place)?;
        Ok(Request {
            seed: request.seed.or(request.source.is_none().then_some(1)),
            ..request
        })
    }

    pub fn execute(self) -> Result<()> {
        let kernel = self.tune.choice();
        if self.sweep {
            let backend = self.place.unopened(kernel);
            return sweep(
                backend.open_gpu()?,
                &self.request()?,
                kernel.from_table,
                self.json,
            );
        }
        let backend = self.place.backend(kernel)?;
        let report = match self.view {
            Some(viewport) => self.time_frames(backend, viewport)?,
            None => self.time_steps(&backend)?,
        };
        print(if self.json {
            json_text(&report)
        } else {
            report.text()
        })
    }

    fn time_steps(&self, backend: &Backend) -> Result<Report> {
        let mut start = self.request()?.resolve(DEFAULT_SIZE)?;
        say_notices(&start.notices);
        if self.repeat > 1 && start.is_streamed() {
            return Err(Error::input("a snapshot is read only once; leave out --repeat"));
        }
        let last = generation_after(start.generation, self.gens)?;
        let mut run = timed_run(backend, &mut start, self.gens)?;
        let mut progress = run_progress(self.gens);
        let checked = run_checked(&mut run, self.gens, self.check_all, |run, target| {
            run.go_to(target, &mut progress)
        })?;
        let expected = checksum(run.as_mut())?;
        let mut fastest = run.spent();
        for _ in 1..self.repeat {
            // Two large grids may not fit at once.
            drop(run);
            run = timed_run(backend, &mut start, 0)?;
            run.go_to(last, &mut progress)?;
            if checksum(run.as_mut())? != expected {
                return Err(Error::failed(
                    "wrong result: two runs from the same cells ended differently",
                ));
            }
            fastest = fastest.min(run.spent());
        }
        let summary = Summary::new(&mut run.grid, start.soup(), self.gens, fastest)?;
        Ok(Report {
            repeats: Some(self.repeat),
            ..Report::new(summary, expected, checked, &mut run.grid)?
        })
    }

    fn time_frames(&self, backend: Backend, viewport: Viewport) -> Result<Report> {
        let mut launch = Launch::new(&self.request()?)?;
        launch.look = Some(self.look.unwrap_or_default());
        say_notices(&launch.start.notices);
        let soup = launch.start.soup();
        if launch.start.rule.is_ring() {
            return Err(Error::input("--view times grids, not rings"));
        }
        let mut frames = Frames::new(EngineFactory::new(backend)?, launch, viewport)?;
        frames.as_mut().warm_up(self.gens)?;
        let checked = match self.gens {
            0 => frames.pan_paused().map(|()| Checked::default())?,
            _ => run_checked(&mut frames, self.gens, self.check_all, Frames::run_to)?,
        };
        let figures = frames.figures()?;
        let spent = frames.spent;
        let grid = frames.grid();
        let summary = Summary::new(grid, soup, self.gens, spent)?;
        Ok(Report {
            frames: Some(figures),
            ..Report::new(summary, checksum(grid.simulation_mut())?, checked, grid)?
        })
    }
}
