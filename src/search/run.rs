//! Keeps the engines full: each soup that is done makes way for the next at once.

use std::collections::VecDeque;
use std::ops::Range;

use super::batch_engine::BatchEngine;
use super::cycle::MAX_PERIOD;
use super::watch::{Look, Watch};
use super::{Found, Ranges, Recipe, Sorter};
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

struct Growing {
    index: u64,
    watch: Watch,
    /// Set while its cells are being read.
    look: Option<Look>,
}

struct Batch {
    engine: BatchEngine,
    /// By pattern.
    soups: Vec<Option<Growing>>,
}

pub struct Search {
    recipe: Recipe,
    waiting: std::iter::Flatten<std::vec::IntoIter<Range<u64>>>,
    /// Two, so that the GPU steps one while the host sees to the other. One with no soups left is dropped.
    batches: VecDeque<Batch>,
    sorter: Sorter,
}

impl Search {
    /// Enough soups to fill a dispatch, and few enough to fit in memory if all grow to the limit.
    pub fn usual_batch(backend: &Backend, recipe: &Recipe) -> usize {
        let most = if backend.gpu().is_some() { 2048 } else { 8 };
        let cells_each = recipe.max_population.max(recipe.size.cells() as u64);
        ((1 << 23) / cells_each).clamp(1, most) as usize
    }

    /// Will run these soups of the recipe, `batch` to a dispatch.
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
            sorter: Sorter::new(recipe.rule),
        })
    }

    /// Does a moment's work, and returns the soups that it finished, in no order. None when all are done.
    pub fn advance(&mut self) -> Result<Option<Vec<Outcome>>> {
        let Some(mut batch) = self.batches.pop_front() else {
            return Ok(None);
        };
        let mut read = batch.engine.finish_round()?.into_iter();
        let (mut outcomes, mut reading) = (Vec::new(), Vec::new());
        for (pattern, place) in batch.soups.iter_mut().enumerate() {
            if let Some(soup) = place {
                let Some(look) = soup.look.take() else {
                    soup.look = soup
                        .watch
                        .after_round(batch.engine.population(pattern), &self.recipe);
                    reading.extend(soup.look.map(|_| pattern));
                    continue;
                };
                let cells = read.next().expect("the cells of each soup that was read");
                let Some(outcome) = self.examine(soup, look, &cells) else {
                    continue;
                };
                outcomes.push(outcome);
                batch.engine.plant(pattern, Cells::default())?;
            }
            *place = self.waiting.next().map(|index| Growing {
                index,
                watch: Watch::default(),
                look: None,
            });
            if let Some(soup) = place {
                batch.engine.plant(pattern, self.recipe.cells(soup.index))?;
            }
        }
        if batch.soups.iter().any(Option::is_some) {
            batch.engine.begin_round(&reading)?;
            self.batches.push_back(batch);
        }
        Ok(Some(outcomes))
    }

    /// None if the soup is to run on.
    fn examine(&mut self, soup: &Growing, look: Look, cells: &Cells) -> Option<Outcome> {
        let all = match look {
            Look::Hopeful { max_period } => Some(self.sorter.settled(cells, max_period)?),
            Look::TooOld => self.sorter.settled(cells, MAX_PERIOD),
            Look::TooLarge => None,
        };
        Some(Outcome {
            index: soup.index,
            settled: all.is_some(),
            generation: soup.watch.generation,
            population: cells.population(),
            objects: all.unwrap_or_else(|| self.sorter.isolated(cells)),
        })
    }
}
