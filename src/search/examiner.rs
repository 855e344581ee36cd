//! Examines and runs soups on the host. Any number of threads can use one examiner.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use dihedra_core::analysis::{MAX_PERIOD, ObjectFinder, Sighting, SmallPattern, Verdict, growth_from};
use dihedra_core::engine::{self, Engine, PIECE};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

use super::fate::Fate;
use super::history::{PopulationHistory, may_grow_steadily};
use super::recipe::Recipe;
use crate::gpu::soup_batch::ROUND;

pub struct Examiner {
    pub recipe: Recipe,
    /// The finders that no thread is using. Each remembers the shapes that it has met.
    finders: Mutex<Vec<ObjectFinder>>,
    is_abandoned: AtomicBool,
}

#[derive(Default)]
pub struct Examined {
    /// None if the soup is to run on.
    pub fate: Option<Fate>,
    pub sightings: Vec<Sighting>,
}

/// One soup on the host.
enum Plane {
    Reference(Box<Reference>),
    /// It is many times faster.
    Sparse(SmallPattern),
}

impl Plane {
    fn new(rule: &Rule, cells: &Cells, on_reference: bool) -> Result<Self> {
        // Only the reference keeps a wide rule within the memory.
        if !on_reference && rule.as_wide().is_none() {
            return SmallPattern::new(rule, cells).map(Self::Sparse);
        }
        let mut reference = Reference::new(rule, Space::Infinite)?;
        let patches = cells.patches(cells.bounds().unwrap_or_default(), PIECE, rule.planes());
        engine::load(&mut reference, patches.map(Ok))?;
        Ok(Self::Reference(Box::new(reference)))
    }

    /// Returns the population.
    fn run_round(&mut self) -> Result<u64> {
        match self {
            Self::Reference(reference) => reference.step(ROUND).and_then(|()| reference.population()),
            Self::Sparse(pattern) => {
                (0..ROUND).for_each(|_| pattern.step());
                Ok(pattern.population())
            }
        }
    }

    fn cells(&mut self) -> Result<Cells> {
        match self {
            Self::Reference(reference) => engine::cells(&mut **reference),
            Self::Sparse(pattern) => Ok(pattern.cells()),
        }
    }
}

impl Examiner {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            finders: Mutex::default(),
            is_abandoned: AtomicBool::new(false),
        }
    }

    pub fn with_finder<T>(&self, work: impl FnOnce(&mut ObjectFinder) -> T) -> T {
        let finders = || self.finders.lock().unwrap_or_else(PoisonError::into_inner);
        let mut finder = (finders().pop()).unwrap_or_else(|| ObjectFinder::new(&self.recipe.rule));
        let result = work(&mut finder);
        finders().push(finder);
        result
    }

    /// For a soup that is due for a check, or has reached a limit. `populations` are as the GPU sends them.
    pub fn examine(&self, index: u64, generation: u64, cells: &Cells, populations: &[u8]) -> Examined {
        let population = cells.population();
        let is_too_large = population > self.recipe.max_population;
        let is_at_limit = is_too_large || generation >= self.recipe.max_generations;
        self.with_finder(|finder| {
            let (verdict, sightings) = match is_at_limit {
                true => (Verdict::Unclear, Vec::new()),
                false => finder.apart(cells),
            };
            let all = match verdict {
                Verdict::Settled => Some(sightings.iter().flat_map(Sighting::objects).collect()),
                Verdict::Unclear if !is_too_large => finder.settled(cells, MAX_PERIOD),
                Verdict::Unclear | Verdict::Colliding => None,
            };
            let settled = all.is_some();
            let objects = all.or_else(|| is_at_limit.then(|| finder.isolated(cells)));
            let fate = objects.map(|objects| Fate {
                settled,
                growth: (!settled && may_grow_steadily(populations))
                    .then(|| growth_from(&self.recipe.rule, cells))
                    .flatten(),
                ..Fate::unsettled(index, generation, population, objects)
            });
            Examined { fate, sightings }
        })
    }

    /// Runs a soup to its end, unless the search is abandoned first.
    pub fn run(&self, index: u64, on_reference: bool) -> Result<Examined> {
        let recipe = &self.recipe;
        let mut plane = Plane::new(&recipe.rule, &recipe.cells(index), on_reference)?;
        let mut history = PopulationHistory::new(&recipe.rule);
        while !self.is_abandoned() {
            let population = plane.run_round()?;
            let is_due = history.after_round(population);
            if is_due || population > recipe.max_population || history.generation() >= recipe.max_generations
            {
                let examined = self.examine(index, history.generation(), &plane.cells()?, &history.as_sent());
                if examined.fate.is_some() {
                    return Ok(examined);
                }
            }
        }
        Ok(Examined::default())
    }

    /// Runs a settled soup again, to find just when it settled.
    pub fn with_lifespan(&self, mut fate: Fate) -> Fate {
        if fate.settled && !self.is_abandoned() {
            fate.lifespan = self.recipe.lifespan_of(fate.index, fate.generation);
        }
        fate
    }

    /// Tells the threads that nobody wants their results.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }
}
