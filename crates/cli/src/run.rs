//! `dihedra run`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use dihedra::export::{Framing, has_extension};
use dihedra::kernels::KernelChoice;
use dihedra::run::{self, Checkpoint, SeriesFile};
use dihedra::simulation::{Pace, Request, Resolved, Start, Viewing};
use dihedra::{Backend, Error, Result};
use dihedra_core::engine::{Stops, generation_after};
use dihedra_core::grid::{Size, Soup, Space};
use dihedra_core::pattern::{Boards, Format, Header, Notes, Target};
use dihedra_core::rule::Rule;

use super::boards::step_boards;
use super::checkpoint::{exit_once_saved, wait_if_exiting};
use super::console::{
    COMPILING, all_succeeded, json_text, print_if_read, run_progress, say, say_notices, say_seed,
    with_spinner,
};
use super::files::{Files, Role};
use super::flags::{Threads, Tune, What, Where, count, generation_count};
use super::hints::explained;
use super::interruption::remove_drafts_on_interruption;
use super::look::Look;
use super::output::{Output, is_drawn_format};
use super::summary::{Reached, Summary};

const DEFAULT_SIZE: Size = Size::new(1024, 1024);

/// A curve has at most this many points unless `--every` is given. That is a dozen for each column of its pixels.
const CURVE_POINTS: u64 = 1 << 14;

/// A film has about this many frames unless `--every` is given.
const FRAMES: u64 = 200;

/// Run without a window, and print the population or write the result
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra run --size 4096 --soup 7 --gens 1000 --out soup.png\n  \
                        dihedra run gun.rle --gens 100000 --out -\n  dihedra run old.lif --gens 0 --out new.rle\n  \
                        dihedra run --pattern acorn --gens 6000 --series acorn.csv\n  \
                        dihedra run boards.npy --gens 100 --out later.npy"
)]
pub struct Run {
    /// How many generations to run, such as 500, 1e9 or 2^30; 0 converts
    #[arg(
        long,
        value_name = "N",
        required_unless_present_any = ["until", "back"],
        allow_hyphen_values = true,
        value_parser = generation_count
    )]
    gens: Option<u64>,
    /// The generation to stop at, instead of --gens
    #[arg(long, value_name = "G", conflicts_with = "gens", value_parser = generation_count)]
    until: Option<u64>,
    /// How many generations of a reversible Margolus rule to undo, instead of --gens
    #[arg(long, value_name = "N", value_parser = generation_count)]
    #[arg(conflicts_with_all = ["gens", "until", "series", "checkpoint"])]
    back: Option<u64>,
    /// .rle, .cells, .lif, .mc, .json, .npy, .dihedra (each also .gz), .png, .gif or .mp4; - is RLE on standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A .csv for the population, the box around the live cells and each state's count; or a .png of the curve
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,
    /// Generations between a series' rows and a film's frames [default: 1; for a curve, a power of two that makes at most
    /// 16,384 points; for a film, as many as make 200 frames]
    #[arg(long, value_name = "N", value_parser = count(1..=u64::MAX), allow_hyphen_values = true)]
    every: Option<u64>,
    /// Save a snapshot at intervals and on Ctrl+C. Repeat the command to resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    tune: Tune,
}

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| Error::input("a time is a number of seconds, like 60 or 0.5"))
}

/// A run before any engine has its cells.
struct Plan {
    /// The pattern, the soup, or the checkpoint that is resumed.
    start: Start,
    target: u64,
    /// The series' generations, counted from the run's very first.
    stops: Stops,
    /// The soup that the run began with, even if it is resumed.
    soup: Option<Soup>,
    checkpoint: Option<Checkpoint>,
}

/// How the stepping went, and the film that was written meanwhile.
struct Stepped {
    ran: Result<()>,
    filmed: Result<()>,
}

impl Run {
    /// Refuses a flag that would do nothing, and outputs that cannot go together.
    fn check_flags(&self, output: Option<&Output>, series: Option<&SeriesFile>) -> Result<()> {
        let is_film = output.is_some_and(Output::is_film);
        let is_drawn = output.is_some_and(Output::is_drawn);
        let is_curve = series.is_some_and(SeriesFile::is_curve);
        let problems = [
            (
                self.every.is_some() && !is_film && series.is_none(),
                "--every is for a series or a film; give --series, or end --out in .gif or .mp4",
            ),
            (
                self.look.fps.is_some() && !is_film,
                "--fps is for a film; end --out in .gif or .mp4",
            ),
            (
                self.look.at.is_some() && !is_drawn,
                "--at is for a picture or a film; end --out in .png, .gif or .mp4",
            ),
            (
                self.look.parts.is_some() && !is_drawn,
                "--look is for a picture or a film; end --out in .png, .gif or .mp4",
            ),
            (
                self.look.theme.is_some() && !is_drawn && !is_curve,
                "--theme is for a picture, a film or a curve; end --out in .png, .gif or .mp4",
            ),
            (
                self.back.is_some() && is_film,
                "a film runs forwards; save the result of --back, and film that",
            ),
            (
                self.checkpoint.is_some() && is_film,
                "a film cannot be resumed; leave out --checkpoint, or write another format",
            ),
            (
                self.checkpoint.is_some() && is_curve,
                "a curve cannot be resumed; leave out --checkpoint, or end --series in .csv",
            ),
        ];
        match problems.into_iter().find(|&(applies, _)| applies) {
            Some((_, problem)) => Err(Error::input(problem)),
            None => Ok(()),
        }
    }

    fn is_to_stdout(&self) -> bool {
        self.out.as_deref() == Some(Path::new("-"))
    }

    fn report(&self, summary: Summary) -> Result<()> {
        if self.is_to_stdout() {
            say(summary.text);
            return Ok(());
        }
        print_if_read(if self.json {
            json_text(&summary)
        } else {
            summary.text
        })
        .map(drop)
    }

    pub fn execute(self) -> Result<()> {
        self.threads.start()?;
        let files = self.checked_files()?;
        let request = self.what.request(&self.place)?;
        // One board is a grid like any other, unless its shape is to be written back.
        let least_boards = if self.writes_array() { 1 } else { 2 };
        let mut plan = match request.resolve_with_boards(DEFAULT_SIZE, Some(least_boards))? {
            Resolved::Grid(start) => self.plan(*start, &request, &files)?,
            Resolved::Boards(boards, rule, space) => return self.run_boards(boards, rule, space),
        };
        if let Some(out) = self.out.as_deref().filter(|out| self.is_conversion(&plan, out)) {
            return self.convert(plan.start, out, &request);
        }
        let mut backend = (self.place).backend_for(&plan.start.rule, plan.start.space, self.tune.choice())?;
        let output = self.output(&plan, &backend)?;
        let series = self.series_file(&plan)?;
        self.check_flags(output.as_ref(), series.as_ref())?;
        if output.as_ref().is_some_and(Output::is_drawn) {
            backend = backend.with_viewing(Viewing::Pictures);
        }
        let mut grid = backend.load(&mut plan.start)?;
        drop(plan.start);
        grid.step(0)?;
        if let Some(generations) = self.back {
            if generations > grid.generation() {
                say("note: that is before generation 0, so the result is numbered 0 or 1, as its blocks lie");
            }
            with_spinner("Stepping back", || grid.step_back(generations))?;
            plan.target = grid.generation();
        }

        let generations = plan.target - grid.generation();
        let every = self.every.unwrap_or(generations.div_ceil(FRAMES).max(1));
        let film = output.as_ref().filter(|output| output.is_film());
        let framing = film.map(|film| film.frame_film(grid.simulation_mut(), plan.target, every));
        let framing = framing.transpose()?;
        let mut run = run::Run::new(grid, series, plan.checkpoint)?;
        with_spinner(COMPILING, || run.as_mut().warm_up(generations))?;
        if std::io::stderr().is_terminal() {
            run.as_mut().set_pace(Pace::Attended);
        }
        let stepped = self.step(&mut run, plan.target, output.as_ref(), framing, every);
        self.finish(run, stepped, output, plan.soup)
    }

    fn writes_array(&self) -> bool {
        let target = self.out.as_deref().and_then(|out| Target::for_path(out).ok());
        target.is_some_and(|target| target.format == Format::Npy)
    }

    fn run_boards(&self, boards: Boards, rule: Rule, space: Space) -> Result<()> {
        let problem = if self.out.is_some() && !self.writes_array() {
            "only a .npy holds several boards; end --out in that"
        } else if self.series.is_some() || self.checkpoint.is_some() || self.back.is_some() {
            "--series, --checkpoint and --back are for one grid, and the array has three dimensions"
        } else if self.place.engine == dihedra::Engine::HashLife {
            "HashLife runs one pattern on the plane, and the array has three dimensions; leave out --engine"
        } else if self.tune.choice() != KernelChoice::default() {
            "the kernel's flags are for one grid, and the array has three dimensions"
        } else {
            self.check_flags(None, None)?;
            let backend = self.place.backend_for(&rule, space, KernelChoice::default())?;
            let generations = self.until.or(self.gens).unwrap_or(0);
            return self.report(step_boards(
                &backend,
                boards,
                rule,
                space,
                generations,
                self.out.as_deref(),
            )?);
        };
        Err(Error::input(problem))
    }

    fn checked_files(&self) -> Result<Files> {
        if self.is_to_stdout() && self.json {
            return Err(Error::input(
                "--json and --out - would share standard output; write the pattern to a file",
            ));
        }
        let files = (self.what.files())
            .with(Role::Out, &self.out)
            .with(Role::Series, &self.series)
            .with(Role::Checkpoint, &self.checkpoint);
        files.check(&[Role::Pattern])?;
        if self.checkpoint.is_none() {
            remove_drafts_on_interruption(&files)?;
        }
        Ok(files)
    }

    fn plan(&self, mut start: Start, request: &Request, files: &Files) -> Result<Plan> {
        say_notices(&start.notices);
        start.take_origin();
        let target =
            (self.until).map_or_else(|| generation_after(start.generation, self.gens.unwrap_or(0)), Ok)?;
        let is_curve = self
            .series
            .as_deref()
            .is_some_and(|path| has_extension(path, "png"));
        let points_apart = target
            .saturating_sub(start.generation)
            .div_ceil(CURVE_POINTS)
            .next_power_of_two();
        let every = self.every.unwrap_or(if is_curve { points_apart } else { 1 });
        let stops = Stops::new(start.generation, every);
        let open = |path: &Path| {
            let once_claimed = |run| exit_once_saved(run, path, files);
            Checkpoint::open(path, self.checkpoint_every, request, &mut start, once_claimed)
        };
        let (checkpoint, resumed) = self.checkpoint.as_deref().map(open).transpose()?.unzip();
        let soup = start.soup();
        if let (Some(path), Some(resumed)) = (&self.checkpoint, resumed.flatten()) {
            start = resumed;
            say(format_args!(
                "Resuming from {} at generation {}.",
                path.display(),
                start.generation
            ));
        }
        if target < start.generation {
            return Err(Error::input(format!(
                "the cells are at generation {}, which is past {target}",
                start.generation
            )));
        }
        if let (Some(soup), None) = (soup, request.seed) {
            say_seed(soup);
        }
        Ok(Plan {
            start,
            target,
            stops,
            soup,
            checkpoint,
        })
    }

    /// Whether `out` can be written with no engine.
    fn is_conversion(&self, plan: &Plan, out: &Path) -> bool {
        let needs_engine = plan.target > plan.start.generation
            || self.back.is_some()
            || plan.start.soup().is_some()
            || is_drawn_format(out)
            || self.checkpoint.is_some()
            || self.series.is_some()
            || self.place.is_chosen()
            || self.tune.choice() != KernelChoice::default();
        !needs_engine
    }

    fn convert(&self, start: Start, out: &Path, request: &Request) -> Result<()> {
        self.check_flags(None, None)?;
        let (rule, space, generation) = (start.rule.clone(), start.space, start.generation);
        let converted = start.convert(out, request.context.memory())?;
        let reached = Reached {
            rule,
            space,
            size: converted.size,
            generation,
            population: converted.population,
        };
        self.report(Summary::of_no_run(reached, None))
    }

    fn output(&self, plan: &Plan, backend: &Backend) -> Result<Option<Output>> {
        let Some(path) = &self.out else { return Ok(None) };
        let header = Header {
            generation: plan.target,
            notes: Notes::default(),
            ..plan.start.header()
        };
        let output = Output::new(path, &header, self.look, backend)?;
        if let Some(tree) = plan.start.tree() {
            output.check_size(&header, &mut tree.clone())?;
        }
        Ok(Some(output))
    }

    fn series_file(&self, plan: &Plan) -> Result<Option<SeriesFile>> {
        let Some(path) = &self.series else { return Ok(None) };
        let series = SeriesFile::new(path, plan.stops, &plan.start, self.look.theme.unwrap_or_default())?;
        if series.lacks_earlier_rows() {
            say(format_args!(
                "note: {} will lack the generations before {}, from which the run is resumed",
                path.display(),
                plan.start.generation
            ));
        }
        Ok(Some(series))
    }

    /// A film gets a frame `every` so many generations.
    fn step(
        &self,
        run: &mut run::Run,
        target: u64,
        output: Option<&Output>,
        film: Option<Framing>,
        every: u64,
    ) -> Stepped {
        let mut progress = run_progress(target - run.grid.generation());
        let filmed = output
            .zip(film)
            .map(|(film, framing)| film.film(run, framing, target, every, &mut progress));
        let (ran, filmed) = match filmed {
            None => match output {
                Some(output) => (output.run_for_picture(run, target, progress), Ok(())),
                None => (run.go_to(target, progress), Ok(())),
            },
            Some(Ok(ran)) => (ran, Ok(())),
            // The series is still wanted.
            Some(Err(failure)) if self.series.is_some() => (run.go_to(target, progress), Err(failure)),
            Some(Err(failure)) => (Ok(()), Err(failure)),
        };
        wait_if_exiting(run);
        Stepped { ran, filmed }
    }

    /// Writes each result, whatever becomes of the others.
    fn finish(
        &self,
        mut run: run::Run,
        stepped: Stepped,
        output: Option<Output>,
        soup: Option<Soup>,
    ) -> Result<()> {
        let Stepped { ran, filmed } = stepped;
        // Only a lost device leaves no whole generation to save.
        let is_worth_saving = ran.is_ok() || run.grid.step(0).is_ok() && run.generations() > 0;
        let series_saved = run.save_series();
        if let (Err(error), false) = (&ran, is_worth_saving) {
            return Err(with_resume_hint(error.clone(), run.checkpoint()));
        }
        let checkpoint_saved = run.save_checkpoint();
        wait_if_exiting(&run);
        let checkpoint = self.checkpoint.as_ref().filter(|_| checkpoint_saved.is_ok());
        let out_saved = output.map_or(Ok(()), |output| {
            match filmed.and_then(|()| output.save(&mut run.grid)) {
                Err(failure) if run.generations() > 0 && checkpoint.is_none() => {
                    Err(output.save_elsewhere(failure, &mut run.grid))
                }
                saved => saved,
            }
        });
        let (generations, spent) = (run.generations(), run.spent());
        let reported =
            Summary::new(&mut run.grid, soup, generations, spent).and_then(|summary| self.report(summary));

        let saved_in = self.out.as_ref().filter(|_| out_saved.is_ok()).or(checkpoint);
        let ran = ran.map_err(|error| self.stopped_early(&error, run.grid.generation(), saved_in));
        all_succeeded([ran, out_saved, checkpoint_saved, series_saved, reported])
    }

    fn stopped_early(&self, error: &Error, generation: u64, saved_in: Option<&PathBuf>) -> Error {
        let place = match (saved_in, &self.out, &self.checkpoint) {
            (Some(path), ..) => format!("; it is saved in {}", path.display()),
            (None, None, None) => "; give --out or --checkpoint to keep it".to_owned(),
            _ => String::new(),
        };
        Error::failed(format!(
            "{}. The run stopped whole at generation {generation}{place}",
            explained(error)
        ))
    }
}

fn with_resume_hint(error: Error, checkpoint: Option<&Checkpoint>) -> Error {
    match checkpoint.map(Checkpoint::path).filter(|path| path.is_file()) {
        Some(path) => Error::new(
            error.kind(),
            format!(
                "{}. Repeat the command to resume from {}",
                explained(&error),
                path.display()
            ),
        ),
        None => error,
    }
}
