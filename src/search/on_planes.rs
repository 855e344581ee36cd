//! Runs soups on endless planes, with the host deciding each round what to step and when to check. It is for
//! the soups that a [`SoupBatch`](crate::gpu::SoupBatch) cannot hold, and for the reference.

use std::collections::VecDeque;
use std::sync::Arc;

use dihedra_core::error::{ErrorKind, Result};
use dihedra_core::grid::Cells;
use rayon::prelude::*;

use super::batch_engine::BatchEngine;
use super::examiner::{Examined, Examiner};
use super::history::PopulationHistory;
use crate::Backend;

struct RunningSoup {
    index: u64,
    history: PopulationHistory,
    is_being_read: bool,
}

struct Batch {
    engine: BatchEngine,
    /// The soup in each of the engine's slots.
    soups: Vec<Option<RunningSoup>>,
}

pub struct OnPlanes {
    backend: Backend,
    examiner: Arc<Examiner>,
    /// The most soups in a batch.
    count: usize,
    /// There are up to two, so that the GPU steps one while the host checks the other. An empty one is dropped.
    batches: VecDeque<Batch>,
    /// The soups that come before any others. Most start again, because their batch ran out of memory.
    queued: VecDeque<u64>,
}

impl OnPlanes {
    pub fn new(backend: &Backend, examiner: Arc<Examiner>, count: usize) -> Self {
        Self {
            backend: backend.clone(),
            examiner,
            count,
            batches: VecDeque::new(),
            queued: VecDeque::new(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.batches.is_empty() && self.queued.is_empty()
    }

    /// Runs one round of one batch. A soup that is done is replaced at once by the next from `waiting`.
    pub fn advance(&mut self, waiting: &mut dyn Iterator<Item = u64>) -> Result<Vec<Examined>> {
        let is_full = |batch: &Batch| batch.soups.iter().flatten().count() == self.count;
        // A soup that runs alone gets all the memory.
        let may_add_batch = self.batches.len() < self.count.min(2) && self.batches.iter().all(is_full);
        if may_add_batch && self.queued.is_empty() {
            self.queued.extend(waiting.next());
        }
        let mut batch = if may_add_batch && !self.queued.is_empty() {
            Batch {
                engine: BatchEngine::new(&self.backend, &self.examiner.recipe.rule)?,
                soups: Vec::new(),
            }
        } else if let Some(batch) = self.batches.pop_front() {
            batch
        } else {
            return Ok(Vec::new());
        };
        let mut done = Vec::new();
        match self.run_round(&mut batch, waiting, &mut done) {
            Ok(()) if batch.soups.iter().any(Option::is_some) => self.batches.push_back(batch),
            Err(error) if error.kind() == ErrorKind::OutOfMemory && self.count > 1 => self.halve(batch),
            ran => ran?,
        }
        Ok(done)
    }

    /// Starts the running soups again, half as many at a time.
    fn halve(&mut self, failed: Batch) {
        self.count = (self.count / 2).min(failed.soups.len() / 2).max(1);
        log::warn!("out of memory, so only {} soups will run in a batch", self.count);
        let running = self
            .batches
            .drain(..)
            .chain([failed])
            .flat_map(|batch| batch.soups);
        self.queued.extend(running.flatten().map(|soup| soup.index));
    }

    fn run_round(
        &mut self,
        batch: &mut Batch,
        waiting: &mut dyn Iterator<Item = u64>,
        done: &mut Vec<Examined>,
    ) -> Result<()> {
        let reading = self.check(batch, done)?;
        for slot in 0..self.count {
            if batch.soups.get(slot).is_some_and(Option::is_some) {
                continue;
            }
            let Some(index) = self.queued.pop_front().or_else(|| waiting.next()) else {
                break;
            };
            batch.soups.resize_with(batch.soups.len().max(slot + 1), || None);
            batch.soups[slot] = Some(RunningSoup {
                index,
                history: PopulationHistory::default(),
                is_being_read: false,
            });
            batch.engine.plant(slot, self.examiner.recipe.cells(index))?;
        }
        match batch.soups.iter().any(Option::is_some) {
            true => batch.engine.begin_round(&reading),
            false => Ok(()),
        }
    }

    /// Finishes the batch's round, and removes the soups that are done. Returns the slots to read in the next.
    fn check(&self, batch: &mut Batch, done: &mut Vec<Examined>) -> Result<Vec<usize>> {
        let mut read = batch.engine.finish_round()?.into_iter();
        let mut due = Vec::new();
        let mut reading = Vec::new();
        for (slot, place) in batch.soups.iter_mut().enumerate() {
            let Some(soup) = place else { continue };
            if std::mem::take(&mut soup.is_being_read) {
                let cells = read.next().expect("the cells of each soup that was read");
                due.push((slot, soup.index, soup.history.generation, cells));
            } else if soup
                .history
                .after_round(batch.engine.population(slot), &self.examiner.recipe)
                .is_some()
            {
                soup.is_being_read = true;
                reading.push(slot);
            }
        }
        let examiner = &self.examiner;
        let examine = |(slot, index, generation, cells)| {
            let examined = examiner.examine(index, generation, &cells);
            examined.outcome.is_some().then_some((slot, examined))
        };
        for (slot, examined) in due.into_par_iter().filter_map(examine).collect::<Vec<_>>() {
            done.push(examined);
            batch.soups[slot] = None;
            batch.engine.plant(slot, Cells::default())?;
        }
        Ok(reading)
    }
}
