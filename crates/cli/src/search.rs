//! `dihedra search`

mod discoveries;
mod log;
mod report;
mod soups;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use dihedra::kernels::{GateSet, KernelChoice};
use dihedra::search::{self, Census, Checkpoint, Event, LiveCensus, Options, Recipe, Shard, Wanted};
use dihedra_catalogue::Catalogue;
use dihedra_core::error::{Error, Result};
use report::Timing;
use soups::{Soups, source_flags};

use self::log::Log;
use super::catalogue::Store;
use super::console::{COMPILING, Progress, all_succeeded, print_if_read, say, shell_flag, with_spinner};
use super::files::{Files, Role};
use super::flags::{Threads, Where, generation_count, one_of, without_hashlife};
use super::hints::explained;
use super::interruption::{exit_interrupted, on_interruption, remove_drafts_on_interruption};
use super::run::seconds;

/// Run random soups until they settle, and count the objects that they leave
#[derive(Args)]
#[command(after_help = "Examples:\n  dihedra search --soups 20000 --seed 1\n  \
                        dihedra search --rule D3 --soups 1000000 --seed 7 --shard 3/8 --checkpoint 3.json\n  \
                        dihedra search --merge shards/*.json --out whole.json --add")]
#[command(
    mut_arg("rule", |flag| flag.help("B3/S23, HighLife, D3, WireWorld, FILE.rule...; see `dihedra rules` [default: that of --soups-from, else Life]")),
    mut_arg("engine", without_hashlife)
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
    #[arg(long, value_name = "FILE", num_args = 1.., group = "source", conflicts_with_all = [
        "rule", "soups", "seed", "size", "density", "max_gens", "max_population", "shard", "checkpoint", "log",
        "symmetry", "apgsearch", "soups_from",
    ])]
    merge: Vec<PathBuf>,
    /// Print a soup as RLE, by its name in the report or its number from 0, and search nothing
    #[arg(long, value_name = "N", value_parser = generation_count, requires = "source")]
    #[arg(conflicts_with_all = ["out", "add", "log", "checkpoint", "json"])]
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
    /// Write a line of CSV for each soup as it finishes, with its exact lifespan. It cannot be resumed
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
    #[command(flatten)]
    threads: Threads,
}

const MOST_AT_ONCE: u64 = 1 << 18;

fn batch_size(text: &str) -> Result<u64> {
    let count = generation_count(text)
        .ok()
        .filter(|count| (1..=MOST_AT_ONCE).contains(count));
    count.ok_or_else(|| Error::input(format!("a batch is from 1 to {MOST_AT_ONCE} soups")))
}

/// What a search leaves, even one that has failed.
struct Searched {
    census: Census,
    /// A merge has none.
    timing: Option<Timing>,
    /// How the search went, and how its checkpoint and its log were written.
    results: Vec<Result<()>>,
}

impl Search {
    pub fn execute(self) -> Result<()> {
        self.threads.start()?;
        if let Some(index) = self.show_soup {
            let recipe = match self.merge.first() {
                Some(file) => Census::open(file)?.recipe,
                None => self.soups.recipe(None, &self.place)?.0,
            };
            return report::print_soup(&recipe, index);
        }
        let files = self.checked_files()?;
        let checkpoint =
            (self.checkpoint.as_deref()).map(|path| Checkpoint::claim(path, self.checkpoint_every));
        let mut checkpoint = checkpoint.transpose()?;
        if checkpoint.is_none() {
            remove_drafts_on_interruption(&files)?;
        }
        let catalogue = self.add.then(|| self.store.to_change()).transpose()?;
        let Searched {
            census,
            timing,
            mut results,
        } = match self.merge.is_empty() {
            true => self.search(checkpoint.as_mut(), &files)?,
            false => self.merged()?,
        };
        // Each result is written whatever becomes of the others.
        results.extend(self.out.as_ref().map(|path| census.save(path)));
        let report = match self.json {
            true => report::json(&census, timing.as_ref()),
            false => {
                let merged = self.merge.first().map(PathBuf::as_path);
                report::text(
                    &census,
                    timing.as_ref(),
                    &self.soups.how_to_draw(&census.recipe, merged),
                )
            }
        };
        results.push(print_if_read(report).map(drop));
        let missing = census.soups.missing_from(0..census.planned);
        if let (None, Some(first)) = (&timing, missing.iter().next()) {
            let count = missing.count();
            let planned = census.planned;
            say(format_args!(
                "{count} of the {planned} soups are in none of the files, from soup {} on.",
                first.start
            ));
        }
        results.extend(catalogue.map(|catalogue| self.add_to(catalogue, &census)));
        all_succeeded(results)
    }

    fn checked_files(&self) -> Result<Files> {
        if [&self.out, &self.checkpoint, &self.log]
            .into_iter()
            .flatten()
            .any(|path| path == Path::new("-"))
        {
            return Err(Error::input(
                "name a file; --json prints the census on standard output",
            ));
        }
        let files = (self.soups.files().and(self.store.files()))
            .with(Role::Merged, &self.merge)
            .with(Role::Out, &self.out)
            .with(Role::Checkpoint, &self.checkpoint)
            .with(Role::Log, &self.log);
        // The finished census holds all that those do.
        files.check(&[Role::Checkpoint, Role::Merged]).map(|()| files)
    }

    fn merged(&self) -> Result<Searched> {
        let named = |path: &PathBuf| Ok((path.display().to_string(), Census::open(path)?));
        Ok(Searched {
            census: Census::merged(self.merge.iter().map(named).collect::<Result<_>>()?)?,
            timing: None,
            results: Vec::new(),
        })
    }

    fn add_to(&self, mut catalogue: Catalogue, census: &Census) -> Result<()> {
        let tally = discoveries::add(census, &mut catalogue, self.by.as_deref().unwrap_or(""))?;
        tally.refused.iter().for_each(say);
        say(format_args!("For the catalogue: {tally}."));
        match tally.refused.is_empty() {
            true => Ok(()),
            false => Err(Error::failed("some objects were left out")),
        }
    }

    /// An empty census, or the checkpoint's if it is of this search, and the soups of this shard.
    fn starting_census(&self, checkpoint: Option<&Checkpoint>) -> Result<(Census, Range<u64>)> {
        let saved = checkpoint.map(Checkpoint::saved).transpose()?.flatten();
        let saved_seed = saved.as_ref().map(|census| census.recipe.seed);
        let (recipe, planned) = self.soups.recipe(saved_seed, &self.place)?;
        let soups = self.shard.unwrap_or(Shard::WHOLE).of(planned);
        let mut census = Census {
            planned,
            ..Census::new(recipe)
        };
        if let Some((checkpoint, saved)) = checkpoint.zip(saved) {
            census = checkpoint.resume(saved, census, &soups, flags_of)?;
            let (path, done) = (checkpoint.path().display(), census.soups.count());
            say(format_args!("Resuming from {path} with {done} soups done."));
        }
        Ok((census, soups))
    }

    /// Runs the soups that the checkpoint lacks. It fails only if there is nothing to show.
    fn search(&self, mut checkpoint: Option<&mut Checkpoint>, files: &Files) -> Result<Searched> {
        let (census, soups) = self.starting_census(checkpoint.as_deref())?;
        let (recipe, done_before, total) = (
            census.recipe.clone(),
            census.soups.count(),
            soups.end - soups.start,
        );
        let census = LiveCensus::from(census);
        let backend = self.place.backend(KernelChoice {
            gates: self.gates,
            ..KernelChoice::default()
        })?;
        if let Some(checkpoint) = &checkpoint {
            save_on_interruption(checkpoint, &census, total, files)?;
        }
        let options = Options {
            batch: self.batch,
            fates: if self.log.is_some() {
                Wanted::WithLifespans
            } else {
                Wanted::Seen
            },
        };
        let mut search = with_spinner(COMPILING, || {
            search::Search::new(&backend, census.clone(), soups, options)
        })?;
        let mut log = self.log.as_deref().map(Log::create).transpose()?;

        let started = Instant::now();
        let mut progress = Progress::new(total, "soups");
        let ran = search.run(checkpoint.as_deref_mut(), |event| {
            match event {
                Event::Counted { done, fates } => {
                    log.iter_mut().for_each(|log| log.add(&recipe, fates));
                    progress.show(done_before + done);
                }
                Event::Notice(notice) => progress.aside(|| say(format_args!("note: {notice}"))),
            }
            Ok(())
        });
        let ran = match ran {
            Err(error) if search.done() == 0 => return Err(error),
            Err(error) => Err(Error::failed(format!(
                "{}. The census has the {} of {total} soups that were done",
                explained(&error),
                done_before + search.done()
            ))),
            Ok(()) => Ok(()),
        };
        let timing = Timing {
            soups: search.done(),
            seconds: started.elapsed().as_secs_f64(),
            backend,
            workload: search.workload(),
        };
        let written = [
            checkpoint.map(|checkpoint| checkpoint.save(&census)),
            log.map(Log::finish),
        ];
        Ok(Searched {
            census: census.now(),
            timing: Some(timing),
            results: [ran].into_iter().chain(written.into_iter().flatten()).collect(),
        })
    }
}

/// The flags that ask for a search with this recipe.
fn flags_of(recipe: &Recipe) -> String {
    format!(
        "{}{} --max-gens {} --max-population {}",
        shell_flag("--rule", &recipe.rule.to_string()).trim_start(),
        source_flags(recipe, None),
        recipe.max_generations,
        recipe.max_population
    )
}

/// From now on, Ctrl+C saves the census and ends the process. The search has `total` soups.
fn save_on_interruption(
    checkpoint: &Checkpoint,
    census: &LiveCensus,
    total: u64,
    files: &Files,
) -> Result<()> {
    let (interrupter, files) = (checkpoint.interrupter(census), files.clone());
    on_interruption(move |_| {
        interrupter.interrupt(|done, saved, claim| {
            let message = match saved {
                Ok(()) => format!("stopped with {done} of {total} soups saved; repeat the command to go on"),
                Err(failure) => format!("stopped with {done} of {total} soups done, but {failure}"),
            };
            exit_interrupted(message, &files, claim)
        });
    })
}
