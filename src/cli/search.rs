//! `dihedra search`

mod report;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use report::Timing;

use super::catalogue::Store;
use super::checkpoint::catch_interruption;
use super::console::{Progress, print, say};
use super::flags::{Where, density};
use super::output::check_writable;
use super::rule_flags::RuleFlags;
use super::run::seconds;
use crate::error::{Error, ErrorKind, Result};
use crate::grid::Size;
use crate::pattern::canonical_path;
use crate::rule::Rule;
use crate::search::{self, Census, Outcome, Recipe, Shard};
use crate::simulation::{KernelChoice, fresh_seed};

/// Run random soups until they settle, and count the objects that they leave
#[derive(Args)]
#[command(after_help = "Examples:\n  dihedra search --soups 20000 --seed 1\n  \
                        dihedra search --rule D3 --soups 1000000 --seed 7 --shard 3/8 --checkpoint 3.json\n  \
                        dihedra search --merge shards/*.json --out whole.json --add")]
pub struct Search {
    #[command(flatten)]
    rule: RuleFlags,
    /// How many soups, over all shards
    #[arg(long, value_name = "N", default_value = "10000", allow_hyphen_values = true)]
    #[arg(value_parser = value_parser!(u64).range(1..=Recipe::MAX_SOUPS))]
    soups: u64,
    /// One seed gives the same census everywhere [default: the checkpoint's, else a fresh one, which is shown]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Each soup's extent
    #[arg(long, value_name = "WxH|N", default_value_t = Recipe::DEFAULT_SIZE, allow_hyphen_values = true)]
    size: Size,
    /// The share of cells that a soup draws [default: 0.5; 0.2 for group rules]
    #[arg(long, value_name = "P", value_parser = density, allow_hyphen_values = true)]
    density: Option<f64>,
    /// Give a soup up as unsettled at this age, rounded up to a multiple of 8 [default: 32768]
    #[arg(long, value_name = "N")]
    max_gens: Option<u64>,
    /// Give a soup up as unsettled above this population [default: 4096, or the soup's area if that is more]
    #[arg(long, value_name = "N")]
    max_population: Option<u64>,
    /// Run only part I of N equal parts, to be put together with --merge. It needs --seed
    #[arg(long, value_name = "I/N", requires = "seed", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Save the census at intervals, on Ctrl+C and at the end. Repeat the command to resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Add up saved censuses instead of searching. A soup that is in several counts once
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = [
        "rule", "soups", "seed", "size", "density", "max_gens", "max_population", "shard", "checkpoint", "log",
    ])]
    merge: Vec<PathBuf>,
    /// Save the finished census
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put every kind of object that was found in the catalogue, with its soup
    #[arg(long)]
    add: bool,
    /// The discoverer, for --add
    #[arg(long, value_name = "NAME", visible_alias = "discoverer", requires = "add")]
    by: Option<String>,
    #[command(flatten)]
    store: Store,
    /// Write a line of CSV for each soup as it finishes. It cannot be resumed
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint")]
    log: Option<PathBuf>,
    /// Soups to a dispatch. It changes the speed and the memory, never the census [default: up to 2048]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=65_536))]
    batch: Option<u32>,
    /// Print one JSON object, which is also a census that --merge takes
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    place: Where,
}

impl Search {
    pub fn execute(self) -> Result<()> {
        for path in [&self.out, &self.checkpoint, &self.log].into_iter().flatten() {
            if path == Path::new("-") {
                return Err(Error::input(
                    "name a file; --json prints the census on standard output",
                ));
            }
            check_writable(path)?;
        }
        self.check_files_differ()?;
        let catalogue = self.add.then(|| self.store.open()).transpose()?;
        let (census, timing) = if self.merge.is_empty() {
            let soups = self.shard.unwrap_or(Shard::WHOLE).of(self.soups);
            let mut census = self.starting_census(&soups)?;
            census.planned = self.soups;
            let timing = self.search(&mut census, soups)?;
            (census, Some(timing))
        } else {
            let named = |path: &PathBuf| Ok((path.display().to_string(), Census::open(path)?));
            (
                Census::merged(self.merge.iter().map(named).collect::<Result<_>>()?)?,
                None,
            )
        };
        if let Some(path) = &self.out {
            census.save(path)?;
        }
        // The census is shown even if the catalogue refuses it.
        let added =
            catalogue.map(|mut catalogue| census.add_to(&mut catalogue, self.by.as_deref().unwrap_or("")));
        match self.json {
            true => print(report::json(&census, timing.as_ref()))?,
            false => print(report::text(&census, timing.as_ref()))?,
        }
        let missing = census.soups.missing_from(0..census.planned);
        if let (None, Some(first)) = (&timing, missing.iter().next()) {
            let count = missing.count();
            let planned = census.planned;
            say(format_args!(
                "{count} of the {planned} soups are in none of the files, from soup {} on.",
                first.start
            ));
        }
        let Some(tally) = added.transpose()? else {
            return Ok(());
        };
        tally.refused.iter().for_each(say);
        say(format_args!("For the catalogue: {tally}."));
        if tally.refused.is_empty() {
            Ok(())
        } else {
            Err(Error::failed("some objects were left out"))
        }
    }

    /// Refuses one path for two kinds of file. One census may overwrite another.
    fn check_files_differ(&self) -> Result<()> {
        let censuses = self.out.iter().chain(&self.checkpoint).chain(&self.merge);
        let catalogue = self.store.path().ok();
        let files: Vec<_> = (censuses.map(|path| ("census", path)))
            .chain(self.log.iter().map(|path| ("log", path)))
            .chain(catalogue.iter().map(|path| ("catalogue", path)))
            .map(|(kind, path)| {
                (
                    kind,
                    canonical_path(path)
                        .or(std::path::absolute(path))
                        .unwrap_or(path.clone()),
                )
            })
            .collect();
        for (kind, path) in &files {
            if let Some((other, _)) = files
                .iter()
                .find(|(other, its_path)| other != kind && its_path == path)
            {
                return Err(
                    Error::input(format!("it cannot be both a {kind} and a {other}")).at(path.display())
                );
            }
        }
        Ok(())
    }

    /// An empty census, or the checkpoint's if it is of this search.
    fn starting_census(&self, soups: &Range<u64>) -> Result<Census> {
        let saved = self.checkpoint.as_ref().filter(|path| path.is_file());
        let saved = saved
            .map(|path| Census::open(path).map(|census| (path.display(), census)))
            .transpose()?;
        let seed = self.seed.or(saved.as_ref().map(|(_, census)| census.recipe.seed));
        let rule = self.rule.on_the_plane(None)?.unwrap_or(Rule::LIFE);
        let usual = Recipe::new(rule, seed.unwrap_or_else(fresh_seed), self.size);
        let recipe = Recipe {
            density: self.density.unwrap_or(usual.density),
            max_generations: self.max_gens.unwrap_or(usual.max_generations),
            max_population: self.max_population.unwrap_or(usual.max_population),
            ..usual
        };
        recipe.check()?;
        let Some((path, census)) = saved else {
            return Ok(Census::new(recipe));
        };
        let problem = if census.recipe != recipe {
            format!(
                "that is a checkpoint of another search ({})",
                flags_of(&census.recipe)
            )
        } else if census
            .soups
            .iter()
            .any(|done| done.start < soups.start || done.end > soups.end)
        {
            "that checkpoint holds soups which this --soups and --shard leave out".to_owned()
        } else {
            say(format_args!(
                "Resuming from {path} with {} soups done.",
                census.soups.count()
            ));
            return Ok(census);
        };
        Err(Error::input(format!(
            "{problem}; repeat that search's flags, or name another file"
        ))
        .at(path))
    }

    /// Adds the soups that the census lacks.
    fn search(&self, census: &mut Census, soups: Range<u64>) -> Result<Timing> {
        let recipe = census.recipe;
        let backend = self.place.backend(KernelChoice::default())?;
        let batch = self
            .batch
            .map_or(search::Search::usual_batch(&backend, &recipe), |batch| {
                batch as usize
            });
        let total = soups.end - soups.start;
        let missing = census.soups.missing_from(soups);
        let interrupted = self
            .checkpoint
            .as_ref()
            .map(|_| catch_interruption())
            .transpose()?;
        let save = |census: &Census| self.checkpoint.as_ref().map_or(Ok(()), |path| census.save(path));
        let mut log = self.log.as_deref().map(Log::create).transpose()?;
        let mut search = search::Search::new(&backend, recipe, &missing, batch)?;

        let started = Instant::now();
        let mut saved_at = started;
        let mut progress = Progress::new(total, "soups");
        let mut done = total - missing.count();
        let verdict = loop {
            let outcomes = match search.advance() {
                Ok(Some(outcomes)) => outcomes,
                Ok(None) => break Ok(()),
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    break Err(Error::new(
                        error.kind(),
                        format!("{error}; try a --batch below {batch}"),
                    ));
                }
                Err(error) => break Err(error),
            };
            for outcome in &outcomes {
                census.add(outcome);
                log.as_mut().map_or(Ok(()), |log| log.add(&recipe, outcome))?;
            }
            done += outcomes.len() as u64;
            progress.show(done);
            if interrupted
                .as_ref()
                .is_some_and(|flag| flag.load(Ordering::Relaxed))
            {
                let problem =
                    format!("stopped with {done} of {total} soups saved; repeat the command to go on");
                break Err(Error::failed(problem));
            }
            if !outcomes.is_empty() && saved_at.elapsed() >= self.checkpoint_every {
                save(census)?;
                saved_at = Instant::now();
            }
        };
        let timing = Timing {
            soups: missing.count(),
            seconds: started.elapsed().as_secs_f64(),
            backend,
        };
        save(census)?;
        log.map_or(Ok(()), Log::finish)?;
        verdict.map(|()| timing)
    }
}

/// The flags that repeat a search.
fn flags_of(recipe: &Recipe) -> String {
    format!(
        "--rule {} --seed {} --size {} --density {} --max-gens {} --max-population {}",
        recipe.rule, recipe.seed, recipe.size, recipe.density, recipe.max_generations, recipe.max_population
    )
}

struct Log<'a> {
    path: &'a Path,
    out: BufWriter<File>,
}

impl<'a> Log<'a> {
    fn create(path: &'a Path) -> Result<Self> {
        let file = File::create(path).map_err(|cause| Error::from(cause).at(path.display()))?;
        let mut log = Self {
            path,
            out: BufWriter::new(file),
        };
        log.write(|out| writeln!(out, "index,soup,settled,generation,population,objects"))
            .map(|()| log)
    }

    fn add(&mut self, recipe: &Recipe, outcome: &Outcome) -> Result<()> {
        let Outcome {
            index,
            settled,
            generation,
            population,
            objects,
        } = outcome;
        let soup = recipe.soup(*index).seed;
        let objects = objects.len();
        self.write(|out| {
            writeln!(
                out,
                "{index},{soup},{settled},{generation},{population},{objects}"
            )
        })
    }

    fn finish(mut self) -> Result<()> {
        self.write(|out| out.flush())
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|cause| Error::from(cause).at(self.path.display()))
    }
}
