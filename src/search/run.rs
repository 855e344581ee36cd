//! Runs a search. A soup that is done is replaced by the next at once, so that the batches stay full.

use std::collections::VecDeque;
use std::ops::Range;

use super::batch_engine::BatchEngine;
use super::history::{CheckReason, PopulationHistory};
use super::{Ranges, Recipe};
use crate::analysis::{Found, MAX_PERIOD, ObjectFinder};
use crate::error::Result;
use crate::grid::Cells;
use crate::simulation::Backend;

/// What became of one soup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub index: u64,
    pub settled: bool,
    /// When it was found settled or given up, and its population then.
    pub generation: u64,
    pub population: u64,
    pub objects: Vec<Found>,
}

struct RunningSoup {
    index: u64,
    history: PopulationHistory,
    /// Set while its cells are being read.
    check: Option<CheckReason>,
}

struct Batch {
    engine: BatchEngine,
    /// The soup in each of the engine's slots.
    soups: Vec<Option<RunningSoup>>,
}

pub struct Search {
    recipe: Recipe,
    waiting: std::iter::Flatten<std::vec::IntoIter<Range<u64>>>,
    /// There are two, so that the GPU steps one while the host checks the other. An empty one is dropped.
    batches: VecDeque<Batch>,
    finder: ObjectFinder,
}

impl Search {
    /// Enough soups to fill a dispatch, and few enough to fit in memory if all grow to the limit.
    pub fn usual_batch(backend: &Backend, recipe: &Recipe) -> usize {
        let most = if backend.gpu().is_some() { 2048 } else { 8 };
        let cells_each = recipe.max_population.max(recipe.size.cells() as u64);
        ((1 << 23) / cells_each).clamp(1, most) as usize
    }

    /// A search of these soups, which steps `batch` of them in each dispatch.
    pub fn new(backend: &Backend, recipe: Recipe, soups: &Ranges, batch: usize) -> Result<Self> {
        recipe.check()?;
        let count = soups.count().div_ceil(2).min(batch.max(1) as u64) as usize;
        let empty = |_| {
            let soups = (0..count).map(|_| None).collect();
            Ok(Batch {
                engine: BatchEngine::new(backend, recipe.rule, count)?,
                soups,
            })
        };
        Ok(Self {
            recipe,
            waiting: soups.iter().collect::<Vec<_>>().into_iter().flatten(),
            batches: (0..2).map(empty).collect::<Result<_>>()?,
            finder: ObjectFinder::new(recipe.rule),
        })
    }

    /// Runs one round of one batch, and returns the soups that it finished, in no order. None when all are done.
    pub fn advance(&mut self) -> Result<Option<Vec<Outcome>>> {
        let Some(mut batch) = self.batches.pop_front() else {
            return Ok(None);
        };
        let mut read = batch.engine.finish_round()?.into_iter();
        let mut outcomes = Vec::new();
        let mut reading = Vec::new();
        for (slot, place) in batch.soups.iter_mut().enumerate() {
            if let Some(soup) = place {
                let Some(check) = soup.check.take() else {
                    soup.check = soup
                        .history
                        .after_round(batch.engine.population(slot), &self.recipe);
                    reading.extend(soup.check.map(|_| slot));
                    continue;
                };
                let cells = read.next().expect("the cells of each soup that was read");
                let Some(outcome) = self.examine(soup, check, &cells) else {
                    continue;
                };
                outcomes.push(outcome);
                batch.engine.plant(slot, Cells::default())?;
            }
            *place = self.waiting.next().map(|index| RunningSoup {
                index,
                history: PopulationHistory::default(),
                check: None,
            });
            if let Some(soup) = place {
                batch.engine.plant(slot, self.recipe.cells(soup.index))?;
            }
        }
        if batch.soups.iter().any(Option::is_some) {
            batch.engine.begin_round(&reading)?;
            self.batches.push_back(batch);
        }
        Ok(Some(outcomes))
    }

    /// None if the soup is to run on.
    fn examine(&mut self, soup: &RunningSoup, check: CheckReason, cells: &Cells) -> Option<Outcome> {
        let all = match check {
            CheckReason::LooksPeriodic { max_period } => Some(self.finder.settled(cells, max_period)?),
            CheckReason::TooOld => self.finder.settled(cells, MAX_PERIOD),
            CheckReason::TooLarge => None,
        };
        Some(Outcome {
            index: soup.index,
            settled: all.is_some(),
            generation: soup.history.generation,
            population: cells.population(),
            objects: all.unwrap_or_else(|| self.finder.isolated(cells)),
        })
    }
}
