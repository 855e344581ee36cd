//! A simulation beside the reference.

use dihedra_core::blocking::block_on;
use dihedra_core::engine::{Engine, Sample, Stops, first_difference};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Rect, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::Backend;
use crate::simulation::Simulation;

/// A simulation and the reference, which get the same calls.
pub struct Twins {
    pub subject: Simulation,
    pub reference: Reference,
}

impl Twins {
    pub fn new(backend: &Backend, rule: &Rule, space: Space) -> Result<Self> {
        Ok(Self {
            subject: backend.create(rule, space)?,
            reference: Reference::new(rule, space)?,
        })
    }

    /// Does something to both, and fails at the first cell where they then differ.
    pub fn both(&mut self, action: impl Fn(&mut dyn Engine) -> Result<()>) -> Result<()> {
        action(&mut self.subject)?;
        action(&mut self.reference)?;
        self.compare()
    }

    /// Compares the counts that a picture of `area` is made from, at every kind of zoom.
    pub fn compare_counts(&mut self, area: Rect) -> Result<()> {
        for shift in [1, 2, 3, 4, 5, 6, 7, 8, 9, 20] {
            let (found, expected) = (
                self.subject.counts(area, shift)?,
                self.reference.counts(area, shift)?,
            );
            let pairs = found.counts().iter().zip(expected.counts());
            if let Some((block, (found, expected))) =
                expected.blocks().points().zip(pairs).find(|(_, (a, b))| a != b)
            {
                return Err(Error::failed(format!(
                    "block ({}, {}) of 2^{shift} cells a side counts {found:?} where the reference has {expected:?}",
                    block.x, block.y
                )));
            }
        }
        Ok(())
    }

    /// Steps both, and compares a sample of the present generation and of each that is `every` later.
    pub fn compare_series(&mut self, generations: u64, every: u64) -> Result<()> {
        let first = self.reference.generation();
        self.subject.begin_series(Stops::new(first, every))?;
        self.subject.step(generations)?;
        let mut samples = self.subject.end_series()?.into_iter();
        for stop in (0..=generations / every).map(|index| first + index * every) {
            self.reference.advance(stop, None)?;
            let expected = block_on(Sample::of_cells(&mut self.reference))?;
            let found = samples.next();
            if found.as_ref() != Some(&expected) {
                return Err(Error::failed(format!(
                    "the series has {found:?} where the reference has {expected:?}"
                )));
            }
        }
        if let Some(extra) = samples.next() {
            return Err(Error::failed(format!("the series ends in an extra {extra:?}")));
        }
        self.reference.advance(first + generations, None)?;
        self.compare()
    }

    pub fn compare(&mut self) -> Result<()> {
        let generation = self.reference.generation();
        if let Some(difference) = first_difference(&mut self.subject, &mut self.reference)? {
            return Err(Error::failed(format!("at generation {generation}, {difference}")));
        }
        let found = self.subject.bounds()?;
        let expected = self.reference.bounds()?;
        if found != expected {
            return Err(Error::failed(format!(
                "the bounds are {found:?} where the reference has {expected:?}"
            )));
        }
        self.subject.population()?;
        match (self.subject.last_count(), self.reference.last_count()) {
            (found, expected) if found == expected => Ok(()),
            (found, expected) => Err(Error::failed(format!(
                "the count is {found:?} where the reference has {expected:?}"
            ))),
        }
    }
}

/// Half of the cells are 0, and the rest have any of the rule's states.
pub fn random_states(rule: &Rule, area: Rect, seed: u64) -> Patch {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut patch = Patch::new(area, rule.planes());
    for at in area.points() {
        let state = random.random_range(0..rule.states()) as u8;
        patch.set(at, if random.random() { state } else { 0 });
    }
    patch
}
