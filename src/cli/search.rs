//! `dihedra search`

mod log;
mod report;
mod soups;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use clap::Args;
use report::Timing;
use soups::{Soups, soup_flags};

use self::log::Log;
use super::catalogue::Store;
use super::checkpoint::catch_interruption;
use super::console::{Progress, print, say};
use super::flags::{Where, generation_count, one_of};
use super::output::check_writable;
use super::run::seconds;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::GateSet;
use crate::pattern::canonical_path;
use crate::search::{self, Census, Shard};
use crate::simulation::KernelChoice;

/// Run random soups until they settle, and count the objects that they leave
#[derive(Args)]
#[command(after_help = "Examples:\n  dihedra search --soups 20000 --seed 1\n  \
                        dihedra search --rule D3 --soups 1000000 --seed 7 --shard 3/8 --checkpoint 3.json\n  \
                        dihedra search --merge shards/*.json --out whole.json --add")]
#[command(
    mut_arg("rule", |flag| flag.help("B3/S23, HighLife, D3, WireWorld, FILE.rule...; see `dihedra rules` [default: that of --soups-from, else Life]")),
    mut_arg("engine", |flag| flag.help("gpu, or reference for the CPU. auto takes the GPU if there is one").hide_possible_values(true))
)]
pub struct Search {
    #[command(flatten)]
    soups: Soups,
    /// Run only part I of N equal parts, to be put together with --merge. It needs --seed, --apgsearch or --soups-from
    #[arg(long, value_name = "I/N", requires = "source", allow_hyphen_values = true)]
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
        "symmetry", "apgsearch", "soups_from",
    ])]
    merge: Vec<PathBuf>,
    /// Print a soup as RLE, by its name in the report or its number from 0, and search nothing
    #[arg(long, value_name = "N", value_parser = generation_count, requires = "source")]
    #[arg(conflicts_with_all = ["merge", "out", "add", "log", "checkpoint", "json"])]
    show_soup: Option<u64>,
    /// Save the finished census
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put every kind of object that was found in the catalogue, with its soup and its count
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
    /// Soups to a dispatch. It changes the speed and the memory, never the census [default: enough to fill the adapter]
    #[arg(long, value_name = "N", value_parser = batch_size)]
    batch: Option<u64>,
    /// Whose instructions the shaders are made for. It never changes the census [default: the adapter's]
    #[arg(long, value_name = "NAME", value_parser = one_of(&GateSet::NAMES))]
    gates: Option<GateSet>,
    /// Print one JSON object, which is also a census that --merge takes
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    place: Where,
}

fn batch_size(text: &str) -> Result<u64> {
    let count = generation_count(text)
        .ok()
        .filter(|count| (1..=65_536).contains(count));
    count.ok_or_else(|| Error::input("a batch is from 1 to 65536 soups"))
}

impl Search {
    pub fn execute(self) -> Result<()> {
        self.place.limit_memory();
        if let Some(index) = self.show_soup {
            return report::print_soup(&self.soups.recipe(None)?.0, index);
        }
        for path in [&self.out, &self.checkpoint, &self.log].into_iter().flatten() {
            if path == Path::new("-") {
                return Err(Error::input(
                    "name a file; --json prints the census on standard output",
                ));
            }
            check_writable(path)?;
        }
        self.check_files_differ()?;
        let catalogue = self.add.then(|| self.store.to_change()).transpose()?;
        let (census, timing) = if self.merge.is_empty() {
            let (mut census, soups) = self.starting_census()?;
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
            .chain(self.soups.soups_from.iter().map(|path| ("file of soups", path)))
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

    /// An empty census, or the checkpoint's if it is of this search, and the soups of this shard.
    fn starting_census(&self) -> Result<(Census, Range<u64>)> {
        let saved = self.checkpoint.as_ref().filter(|path| path.is_file());
        let saved = saved
            .map(|path| Census::open(path).map(|census| (path.display(), census)))
            .transpose()?;
        let (recipe, planned) = self
            .soups
            .recipe(saved.as_ref().map(|(_, census)| census.recipe.seed))?;
        let soups = self.shard.unwrap_or(Shard::WHOLE).of(planned);
        let Some((path, census)) = saved else {
            return Ok((
                Census {
                    planned,
                    ..Census::new(recipe)
                },
                soups,
            ));
        };
        let problem = if census.recipe != recipe {
            format!(
                "that is a checkpoint of another search ({} --max-gens {} --max-population {})",
                soup_flags(&census.recipe),
                census.recipe.max_generations,
                census.recipe.max_population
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
            // This recipe has the cells of a file's soups, which the saved one lacks.
            return Ok((
                Census {
                    recipe,
                    planned,
                    ..census
                },
                soups,
            ));
        };
        Err(Error::input(format!(
            "{problem}; repeat that search's flags, or name another file"
        ))
        .at(path))
    }

    /// Adds the soups that the census lacks.
    fn search(&self, census: &mut Census, soups: Range<u64>) -> Result<Timing> {
        let recipe = census.recipe.clone();
        let backend = self.place.backend(KernelChoice {
            gates: self.gates,
            ..KernelChoice::default()
        })?;
        let total = soups.end - soups.start;
        let missing = census.soups.missing_from(soups);
        let interrupted = self
            .checkpoint
            .as_ref()
            .map(|_| catch_interruption())
            .transpose()?;
        let save = |census: &Census| self.checkpoint.as_ref().map_or(Ok(()), |path| census.save(path));
        let mut log = self.log.as_deref().map(Log::create).transpose()?;
        let mut search = search::Search::new(&backend, &recipe, &missing, self.batch)?;

        let started = Instant::now();
        let mut saved_at = started;
        let mut progress = Progress::new(total, "soups");
        let mut done = total - missing.count();
        let verdict = loop {
            let finished = match search.advance() {
                Ok(Some(finished)) => finished,
                Ok(None) => break Ok(()),
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    break Err(Error::new(
                        error.kind(),
                        format!("{error}; try a smaller --batch"),
                    ));
                }
                Err(error) => break Err(error),
            };
            census.add(&finished);
            let outcomes = finished.outcomes;
            for outcome in &outcomes {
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
        if verdict.is_ok() {
            census.find_lifespans();
        }
        let timing = Timing {
            soups: missing.count(),
            seconds: started.elapsed().as_secs_f64(),
            backend,
            workload: search.workload(),
        };
        save(census)?;
        log.map_or(Ok(()), Log::finish)?;
        verdict.map(|()| timing)
    }
}
