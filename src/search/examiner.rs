//! Examines a soup's cells on the host. Any number of threads can use one examiner.

use std::sync::{Mutex, PoisonError};

use dihedra_core::analysis::{MAX_PERIOD, ObjectFinder, Sighting, growth_from};
use dihedra_core::grid::Cells;

use super::history::CheckReason;
use super::outcome::Outcome;
use super::recipe::Recipe;

pub struct Examiner {
    pub recipe: Recipe,
    /// The finders that no thread is using. Each remembers the shapes that it has met.
    finders: Mutex<Vec<ObjectFinder>>,
}

pub struct Examined {
    /// None if the soup is to run on.
    pub outcome: Option<Outcome>,
    pub sightings: Vec<Sighting>,
}

impl Examiner {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            finders: Mutex::default(),
        }
    }

    /// For a soup that is due for a check.
    pub fn examine(&self, index: u64, generation: u64, cells: &Cells) -> Examined {
        let finders = || self.finders.lock().unwrap_or_else(PoisonError::into_inner);
        let mut finder = finders()
            .pop()
            .unwrap_or_else(|| ObjectFinder::new(&self.recipe.rule));
        let population = cells.population();
        let reason = CheckReason::of(generation, population, &self.recipe);
        let all = match reason {
            CheckReason::LooksPeriodic { max_period } => finder.settled(cells, max_period),
            CheckReason::TooOld => finder.settled(cells, MAX_PERIOD),
            CheckReason::TooLarge => None,
        };
        let sightings = finder.take_sightings();
        let settled = all.is_some();
        let is_at_limit = !matches!(reason, CheckReason::LooksPeriodic { .. });
        let objects = all.or_else(|| is_at_limit.then(|| finder.isolated(cells)));
        finders().push(finder);
        let outcome = objects.map(|objects| Outcome {
            index,
            settled,
            generation,
            population,
            object_count: objects.len() as u64,
            objects,
            growth: (!settled)
                .then(|| growth_from(&self.recipe.rule, cells))
                .flatten(),
        });
        Examined { outcome, sightings }
    }
}
