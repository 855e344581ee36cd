//! `dihedra bench`

use clap::Args;
use dihedra::gpu::Tuning;
use dihedra::simulation::{Backend, Content, Request, Simulation};
use dihedra_core::engine::{checksum, generation_after};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Size;
use dihedra_core::view::{Look, Viewport};
use dihedra_window::workbench::{EngineFactory, Launch};
use serde_json::json;

use super::console::{print, say_notices};
use super::flags::{Tune, What, Where, count, generation_count, viewport};
use super::frames::Frames;
use super::stepper::Stepper;
use super::summary::Summary;
use super::sweep::sweep;
use super::timed_run::{load_for_timing, run_checked};

const DEFAULT_SIZE: Size = Size::new(4096, 4096);

/// Time a run, and check its result against the reference
///
/// Starts from a soup unless given a pattern, and on a bounded grid does all the work on every cell.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra bench --rule D3 --json\n  dihedra bench --size 16384 --view 1280x720\n  \
                        dihedra bench --sweep"
)]
pub struct Bench {
    /// How many generations to time
    #[arg(long, value_name = "N", default_value_t = 1024, allow_hyphen_values = true)]
    #[arg(value_parser = generation_count)]
    gens: u64,
    /// Time the window's whole frame loop at this size, with the grid fitted; with --gens 0, panning alone
    #[arg(long, value_name = "WxH", value_parser = viewport, conflicts_with_all = ["repeat", "sweep"])]
    view: Option<Viewport>,
    /// The look of those frames: plain, or a list of age, activity, trails and envelope [default: plain]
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

impl Bench {
    fn request(&self) -> Result<Request> {
        let request = self.what.request(&self.place)?;
        Ok(Request {
            seed: request.seed.or(request.source.is_none().then_some(1)),
            ..request
        })
    }

    pub fn execute(self) -> Result<()> {
        if self.sweep {
            return sweep(
                &self.place.gpu()?,
                &self.request()?,
                self.tune.choice(),
                self.json,
            );
        }
        let backend = self.place.backend(self.tune.choice())?;
        if let Some(viewport) = self.view {
            return self.time_frames(backend, viewport);
        }
        let mut start = self.request()?.resolve(DEFAULT_SIZE)?;
        say_notices(&start.notices);
        if self.repeat > 1 && matches!(start.content, Content::Snapshot(_)) {
            return Err(Error::input("a snapshot is read only once; leave out --repeat"));
        }
        let first = start.generation;
        let last = generation_after(start.generation, self.gens)?;
        let mut simulation = load_for_timing(&mut start, &backend, self.gens)?;
        let mut stepper = Stepper::new(first, last);
        let checked = run_checked(
            &mut simulation,
            self.gens,
            self.check_all,
            |simulation, target| stepper.run_to(simulation, target),
        )?;
        let checksum = checksum(&mut simulation)?;
        for _ in 1..self.repeat {
            drop(simulation);
            simulation = load_for_timing(&mut start, &backend, 0)?;
            let mut again = Stepper::new(first, last);
            again.run_to(&mut simulation, last)?;
            if self::checksum(&mut simulation)? != checksum {
                return Err(Error::failed(
                    "wrong result: two runs from the same cells ended differently",
                ));
            }
            stepper.spent = stepper.spent.min(again.spent);
        }
        let mut summary = stepper.summary(&mut simulation, &backend, start.soup())?;
        summary.add(json!({ "checksum": format!("{checksum:08x}"), "repeats": self.repeat }));
        self.report(summary, &mut simulation, checked)
    }

    fn time_frames(&self, backend: Backend, viewport: Viewport) -> Result<()> {
        let mut launch = Launch::new(&self.request()?)?;
        launch.look = Some(self.look.unwrap_or_default());
        say_notices(&launch.start.notices);
        let soup = launch.start.soup();
        if launch.start.rule.is_ring() {
            return Err(Error::input("--view times grids, not rings"));
        }
        let factory = EngineFactory {
            context: launch.context.clone(),
            gpu: self.place.gpu_for_drawing(&backend)?,
            backend: backend.clone(),
        };
        let mut frames = Frames::new(factory, launch, viewport)?;
        frames.as_mut().warm_up(self.gens)?;
        let checked = match self.gens {
            0 => frames.pan_paused().map(|()| (0, 0))?,
            _ => run_checked(&mut frames, self.gens, self.check_all, Frames::run_to)?,
        };
        let (fields, text) = frames.figures()?;
        let spent = frames.spent;
        let mut summary = Summary::new(frames.as_mut(), &backend, soup, self.gens, spent)?;
        summary.text += &format!("\n{text}");
        summary.add(fields);
        summary.add(json!({ "checksum": format!("{:08x}", checksum(frames.as_mut())?) }));
        self.report(summary, frames.as_mut(), checked)
    }

    fn report(
        &self,
        mut summary: Summary,
        simulation: &mut Simulation,
        (cells, generations): (u64, u64),
    ) -> Result<()> {
        let kernel = simulation.kernel_name();
        summary.text += &format!("\nKernel: {kernel}.");
        if generations > 0 {
            summary.text +=
                &format!(" The reference agrees on {cells} cells over the last {generations} generations.");
        }
        let figures = simulation.pass_figures()?;
        summary.add(json!({
            "kernel": kernel,
            "words_per_turn": simulation.tuning().map(Tuning::words_per_turn),
            "kept_share": figures.map(|figures| figures.kept_share),
            "bytes_per_word": figures.map(|figures| figures.bytes_per_word),
            "lanes": figures.map(|figures| figures.lanes),
            "texture_bytes": simulation.texture_bytes(),
            "checked_cells": cells,
            "checked_generations": generations,
        }));
        print(summary.printed(self.json))
    }
}
