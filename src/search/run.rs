//! Runs a search: on the GPU where it can, and otherwise on the reference.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use dihedra_core::error::Result;

use super::census::Census;
use super::checkpoint::Checkpoint;
use super::examiner::{Examined, Examiner};
use super::fate::Fate;
use super::ledger::LiveCensus;
use super::on_gpu::{OnGpu, Workload};
use super::ranges::Ranges;
use super::workers::Workers;
use crate::Backend;
use crate::gpu::soup_batch::{SoupBatch, SoupPlan};

/// The longest that a turn waits for the host's threads.
const PATIENCE: Duration = Duration::from_millis(100);

/// No soup is stepped while so many wait for their lifespans.
const LONGEST_BACKLOG: u64 = 4096;

/// Choices that change a search's speed and memory, and never its census.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The soups that run at once. By default they fill the adapter.
    pub batch: Option<u64>,
    /// Which fates are reported.
    pub fates: Wanted,
}

/// Which soups' [`Fate`] a search reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    /// Those that the host has seen anyway.
    #[default]
    Seen,
    /// Every soup's.
    All,
    /// Every soup's, with its lifespan. The host runs each soup again for that.
    WithLifespans,
}

/// What a search tells its caller as it goes.
pub enum Event<'a> {
    /// It comes several times a second.
    Counted {
        /// How many soups this run has counted.
        done: u64,
        /// The new fates that the host has seen.
        fates: &'a [Fate],
    },
    /// A message for a person about a failure that the search goes on after.
    Notice(String),
}

enum Place {
    Gpu(Box<OnGpu>),
    Host {
        workers: Workers<Result<Examined>>,
        on_reference: bool,
    },
}

/// A search that is under way.
pub struct Search {
    examiner: Arc<Examiner>,
    census: LiveCensus,
    waiting: Ranges,
    /// How many soups this run has to do.
    total: u64,
    place: Place,
    /// The threads that find lifespans, if those are wanted.
    lifespans: Option<Workers<Fate>>,
}

impl Search {
    /// A search of those `soups` that `census` lacks.
    pub fn new(
        backend: &Backend,
        census: impl Into<LiveCensus>,
        soups: Range<u64>,
        options: Options,
    ) -> Result<Self> {
        let census = census.into();
        let Census {
            recipe, soups: done, ..
        } = &census.now();
        recipe.check()?;
        let examiner = Arc::new(Examiner::new(recipe.clone()));
        let waiting = done.missing_from(soups);
        let total = waiting.count();
        let gpu = backend.stepping_gpu()?;
        let place = match gpu {
            Some(gpu) if total > 0 && SoupBatch::can_run(gpu, &recipe.rule) => {
                let (source, pattern) = recipe.source_on_gpu();
                let plan = SoupPlan {
                    source,
                    pattern,
                    area: recipe.area(),
                    max_generations: recipe.max_generations,
                    max_population: recipe.max_population,
                    total,
                    at_once: (options.batch.unwrap_or(SoupBatch::usual_count(
                        gpu,
                        &recipe.rule,
                        recipe.area().size(),
                    )))
                    .clamp(1, total),
                    gate_set: backend.kernel().gates.unwrap_or(gpu.profile.gate_set),
                };
                let batch = SoupBatch::new(gpu, &recipe.rule, plan)?;
                Place::Gpu(Box::new(OnGpu::new(
                    batch,
                    examiner.clone(),
                    options.fates != Wanted::Seen,
                )))
            }
            _ => Place::Host {
                workers: Workers::new(),
                on_reference: gpu.is_none(),
            },
        };
        Ok(Self {
            examiner,
            census,
            waiting,
            total,
            place,
            lifespans: (options.fates == Wanted::WithLifespans).then(Workers::new),
        })
    }

    /// The census of the soups that are done.
    pub fn census(&self) -> &LiveCensus {
        &self.census
    }

    /// How many soups this run has counted.
    pub fn done(&self) -> u64 {
        self.census.lock().done
    }

    /// None unless it runs on a GPU.
    pub fn workload(&self) -> Option<Workload> {
        match &self.place {
            Place::Gpu(on_gpu) => Some(on_gpu.workload),
            Place::Host { .. } => None,
        }
    }

    /// Runs all the soups, with the checkpoint saved on the way, and then finds the longest lifespans. It stops if `tell`
    /// fails. After any failure, the census has the soups that were done.
    pub fn run(
        &mut self,
        mut checkpoint: Option<&mut Checkpoint>,
        mut tell: impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let mut saved = 0;
        while let Some(fates) = self.advance()? {
            let done = self.done();
            if let Some(checkpoint) = checkpoint
                .as_mut()
                .filter(|checkpoint| done > saved && checkpoint.is_due())
            {
                saved = done;
                if let Err(failure) = checkpoint.save_on_the_way(&self.census) {
                    tell(Event::Notice(format!(
                        "{failure}. The search goes on, and will try to save again"
                    )))?;
                }
            }
            tell(Event::Counted { done, fates: &fates })?;
        }
        // This can take long, so it works on a copy, and an interruption need not wait for it.
        let mut whole = self.census.now();
        whole.find_lifespans();
        self.census.lock().census.records = whole.records;
        Ok(())
    }

    /// Works for a moment, and returns the fates that the host has seen. None when all the soups are done.
    pub(super) fn advance(&mut self) -> Result<Option<Vec<Fate>>> {
        let backlog = self.lifespans.as_ref().map_or(0, |workers| workers.pending);
        let is_counted = self.done() == self.total;
        if is_counted && backlog == 0 {
            return Ok(None);
        }
        let rests = is_counted || backlog >= LONGEST_BACKLOG;
        let fates = if rests { Vec::new() } else { self.count_more()? };
        let Some(workers) = &mut self.lifespans else {
            return Ok(Some(fates));
        };
        let examiner = self.examiner.clone();
        workers.start(fates, move |fate| examiner.with_lifespan(fate));
        Ok(Some(workers.take(if rests { PATIENCE } else { Duration::ZERO })))
    }

    fn count_more(&mut self) -> Result<Vec<Fate>> {
        let (workers, on_reference) = match &mut self.place {
            Place::Gpu(on_gpu) => return on_gpu.advance(&mut self.waiting, &self.census, PATIENCE),
            Place::Host {
                workers,
                on_reference,
            } => (workers, *on_reference),
        };
        let room = (4 * rayon::current_num_threads() as u64).saturating_sub(workers.pending);
        let starting: Vec<u64> = (0..room)
            .filter_map(|_| Some(self.waiting.take_first(1)?.start))
            .collect();
        let examiner = self.examiner.clone();
        workers.start(starting, move |index| examiner.run(index, on_reference));
        let mut fates = Vec::new();
        for examined in workers.take(PATIENCE) {
            if let Some(fate) = examined?.fate {
                let mut ledger = self.census.lock();
                ledger.begin(fate.index..fate.index + 1);
                ledger.add(&fate, None);
                fates.push(fate);
            }
        }
        Ok(fates)
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.examiner.abandon();
    }
}
