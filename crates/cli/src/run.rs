//! `dihedra run`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use dihedra::gpu::Pace;
use dihedra::simulation::{KernelChoice, Simulation};
use dihedra_core::engine::{Engine, Stops, generation_after};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Size;
use dihedra_core::pattern::{Header, Notes};

use super::checkpoint::{Checkpoint, take_origin};
use super::console::{COMPILING, all_succeeded, print_if_read, say, say_notices, with_spinner};
use super::convert::{convert, is_conversion};
use super::files::Role;
use super::flags::{Tune, What, Where, count, generation_count};
use super::hints::explained;
use super::interruption::remove_drafts_on_interruption;
use super::look::Look;
use super::output::Output;
use super::series::SeriesOutput;
use super::stepper::Stepper;
use super::summary::Summary;

const DEFAULT_SIZE: Size = Size::new(1024, 1024);

/// A film has about this many frames unless `--every` is given.
const FRAMES: u64 = 200;

/// Run without a window, and print the population or write the result
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra run --size 4096 --soup 7 --gens 1000 --out soup.png\n  \
                        dihedra run gun.rle --gens 100000 --out -\n  dihedra run old.lif --gens 0 --out new.rle\n  \
                        dihedra run --pattern acorn --gens 6000 --series acorn.csv"
)]
pub struct Run {
    /// How many generations to run, such as 500, 1e9 or 2^30; 0 converts
    #[arg(
        long,
        value_name = "N",
        required_unless_present = "until",
        allow_hyphen_values = true,
        value_parser = generation_count
    )]
    gens: Option<u64>,
    /// The generation to stop at, instead of --gens
    #[arg(long, value_name = "G", conflicts_with = "gens", value_parser = generation_count)]
    until: Option<u64>,
    /// .rle, .cells, .lif, .mc, .json, .npy, .dihedra (each also .gz), .png, .gif or .mp4; - is RLE on standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A .csv for the population, the box around the live cells and each state's count; or a .png of the curve
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,
    /// Generations between a series' rows and a film's frames [default: 1; for a film, as many as make 200 frames]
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
    tune: Tune,
}

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| Error::input("a time is a number of seconds, like 60 or 0.5"))
}

impl Run {
    /// Refuses a flag that would do nothing, and outputs that cannot go together.
    fn check_flags(&self, output: Option<&Output>, series: Option<&SeriesOutput>) -> Result<()> {
        let is_film = output.is_some_and(Output::is_film);
        let is_drawn = output.is_some_and(Output::is_drawn);
        let is_curve = series.is_some_and(SeriesOutput::is_curve);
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
                self.look.theme.is_some() && !is_drawn && !is_curve,
                "--theme is for a picture, a film or a curve; end --out in .png, .gif or .mp4",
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
        match self.is_to_stdout() {
            true => say(summary.text),
            false => drop(print_if_read(summary.printed(self.json))?),
        }
        Ok(())
    }

    pub fn execute(self) -> Result<()> {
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
        let request = self.what.request(&self.place)?;
        let mut start = request.resolve(DEFAULT_SIZE)?;
        say_notices(&start.notices);
        take_origin(&mut start.notes);
        let target = self
            .until
            .map_or_else(|| generation_after(start.generation, self.gens.unwrap_or(0)), Ok)?;
        let stops = Stops::new(start.generation, self.every.unwrap_or(1));
        let (mut checkpoint, soup) = match &self.checkpoint {
            Some(path) => Checkpoint::open(
                path,
                self.checkpoint_every,
                &files,
                &request,
                DEFAULT_SIZE,
                &mut start,
            )
            .map(|(checkpoint, soup)| (Some(checkpoint), soup))?,
            None => (None, start.soup()),
        };
        if target < start.generation {
            return Err(Error::input(format!(
                "the cells are at generation {}, which is past {target}",
                start.generation
            )));
        }
        if let (Some(soup), None) = (soup, request.seed) {
            say(format_args!(
                "Seed {0}: repeat this soup with --soup {0}",
                soup.seed
            ));
        }

        let needs_engine = target > start.generation
            || checkpoint.is_some()
            || self.series.is_some()
            || self.place.is_chosen()
            || self.tune.choice() != KernelChoice::default();
        if let Some(out) = self
            .out
            .as_deref()
            .filter(|out| !needs_engine && is_conversion(&start, out))
        {
            self.check_flags(None, None)?;
            return self.report(convert(start, out, request.context.memory())?);
        }

        let backend = self
            .place
            .backend_for(&start.rule, start.space, self.tune.choice())?;
        let header = Header {
            rule: Some(start.rule.clone()),
            space: Some(start.space),
            generation: target,
            notes: Notes::default(),
        };
        let output = self
            .out
            .as_deref()
            .map(|path| Output::new(path, &header, self.look, &self.place, &backend));
        let output = output.transpose()?;
        if let (Some(output), Some(tree)) = (&output, start.tree()) {
            output.check_size(&header, &mut tree.clone())?;
        }
        let film = output.as_ref().filter(|output| output.is_film());
        let theme = self.look.theme.unwrap_or_default();
        let series = self
            .series
            .as_deref()
            .map(|path| SeriesOutput::new(path, stops, &start, theme));
        let series = series.transpose()?;
        self.check_flags(output.as_ref(), series.as_ref())?;
        let mut simulation = start.load(&backend)?;
        let first = start.generation;
        let notes = std::mem::take(&mut start.notes);
        drop(start);
        if let Some(output) = &output {
            simulation = output.prepare(simulation)?;
        }
        simulation.step(0)?;
        let frames_every = self.every.unwrap_or((target - first).div_ceil(FRAMES).max(1));
        let framing = film.map(|film| film.frame_film(&mut simulation, target, frames_every));
        let framing = framing.transpose()?;
        if let Some(series) = &series {
            series.begin(&mut simulation)?;
        }
        with_spinner(COMPILING, || simulation.warm_up(target - first))?;
        if checkpoint.is_some() || std::io::stderr().is_terminal() {
            simulation.set_pace(Pace::Attended);
        }

        let mut stepper = Stepper::new(first, target);
        stepper.series = series;
        let (ran, filmed) = match film.zip(framing) {
            Some((film, framing)) => {
                let run_to = |simulation: &mut Simulation, stop| stepper.run_to(simulation, stop);
                match film.film(&mut simulation, framing, target, frames_every, run_to) {
                    Ok(ran) => (ran, Ok(())),
                    // The run's other results are still wanted.
                    Err(failure) if stepper.series.is_some() => {
                        (stepper.run_to(&mut simulation, target), Err(failure))
                    }
                    Err(failure) => (Ok(()), Err(failure)),
                }
            }
            None => (
                step(&mut simulation, &mut stepper, target, &mut checkpoint, &notes),
                Ok(()),
            ),
        };
        // Only a lost device leaves no whole generation to save.
        let is_worth_saving = ran.is_ok() || simulation.step(0).is_ok() && simulation.generation() > first;
        let series_saved = stepper
            .take_series_failure()
            .and(stepper.save_series(&mut simulation));
        if let (Err(error), false) = (&ran, is_worth_saving) {
            return Err(with_resume_hint(error.clone(), checkpoint.as_ref()));
        }
        let checkpoint_saved =
            (checkpoint.as_mut()).map(|checkpoint| checkpoint.save(&mut simulation, &notes));
        let is_in_checkpoint = matches!(checkpoint_saved, Some(Ok(())));
        let out_saved =
            output.map(
                |output| match filmed.and_then(|()| output.save(&mut simulation, &notes)) {
                    Err(failure) if simulation.generation() > first && !is_in_checkpoint => {
                        Err(output.save_elsewhere(failure, &mut simulation, &notes))
                    }
                    saved => saved,
                },
            );
        let reported =
            (stepper.summary(&mut simulation, &backend, soup)).and_then(|summary| self.report(summary));

        let ran = ran.map_err(|error| {
            let place = match (&out_saved, &self.out, &self.checkpoint) {
                (Some(Ok(())), Some(path), _) => format!("; it is saved in {}", path.display()),
                (_, _, Some(path)) if is_in_checkpoint => format!("; it is saved in {}", path.display()),
                (_, None, None) => "; give --out or --checkpoint to keep it".to_owned(),
                _ => String::new(),
            };
            let generation = simulation.generation();
            Error::failed(format!(
                "{}. The run stopped whole at generation {generation}{place}",
                explained(&error)
            ))
        });
        let saves = [out_saved, checkpoint_saved].into_iter().flatten();
        all_succeeded([ran].into_iter().chain(saves).chain([series_saved, reported]))
    }
}

/// Goes to `target`, and saves the checkpoint on the way.
fn step(
    simulation: &mut Simulation,
    stepper: &mut Stepper,
    target: u64,
    checkpoint: &mut Option<Checkpoint>,
    notes: &Notes,
) -> Result<()> {
    let mut saved = simulation.generation();
    loop {
        let is_there = stepper.turn(simulation, target)?;
        // Saving discards a half-made pass, so wait for a new generation first. Otherwise a slow run might
        // never advance.
        let due = (checkpoint.as_mut())
            .filter(|_| simulation.generation() > saved)
            .and_then(|checkpoint| checkpoint.note_progress().then_some(checkpoint));
        if is_there {
            return Ok(());
        }
        let Some(checkpoint) = due else { continue };
        // The series goes first, so that a kill between the two leaves it no gap.
        match stepper
            .save_series(simulation)
            .and_then(|()| checkpoint.save(simulation, notes))
        {
            Ok(()) => saved = simulation.generation(),
            Err(_) if checkpoint.is_interrupted() => return Err(Error::failed("interrupted")),
            // Stopping would lose the work for certain, and a full disk may have room later.
            Err(failure) => {
                if checkpoint.timer.note_failure() {
                    stepper.note(format_args!(
                        "{failure}. The run goes on, and will try to save again"
                    ));
                }
            }
        }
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
