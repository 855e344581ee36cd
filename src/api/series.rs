//! A run's populations and bounds, for users of the library.

use dihedra_core::engine::{self, Stops, generation_after};
use dihedra_core::memory;

use crate::{Error, Grid, Progress, Rect, Result};

/// One generation of a [series](Grid::series).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation's number.
    pub generation: u64,
    /// How many cells are not 0.
    pub population: u128,
    /// The smallest rectangle around those, if there are any.
    pub bounds: Option<Rect>,
    /// How many cells have each state from 1 up. It is empty under a rule of two states.
    pub by_state: Vec<u128>,
}

impl Grid {
    /// As [`Self::step`], and samples the present generation and one in `every` after it. The GPU counts as it steps,
    /// so this is far faster than a step and a count for each sample.
    ///
    /// A series that would not fit in memory is refused before the first step.
    ///
    /// ```
    /// use dihedra::{Gpu, Grid};
    ///
    /// let mut grid = Grid::from_text(&Gpu::open()?, "b2o$2o$bo!")?;
    /// let populations: Vec<u128> = grid.series(4, 1)?.iter().map(|sample| sample.population).collect();
    /// assert_eq!(populations, [5, 6, 7, 9, 8]);
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn series(&mut self, generations: u64, every: u64) -> Result<Vec<Sample>> {
        self.sampled(generations, every, |grid| grid.step(generations))
    }

    /// As [`Self::series`], with the progress of [`Self::step_with`].
    pub fn series_with(&mut self, generations: u64, every: u64, progress: &Progress) -> Result<Vec<Sample>> {
        self.sampled(generations, every, |grid| grid.step_with(generations, progress))
    }

    fn sampled(
        &mut self,
        generations: u64,
        every: u64,
        step: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<Sample>> {
        if every == 0 {
            return Err(Error::input(
                "a series needs at least 1 generation between samples",
            ));
        }
        let first = self.generation();
        let last = generation_after(first, generations)?;
        let count = u128::from(generations / every) + 1;
        // A growing list can take twice its length, and each sample is held twice while it is converted.
        let bytes =
            3 * size_of::<Sample>() + size_of::<u128>() * engine::Sample::counted_states(&self.rule().0);
        if count * bytes as u128 > memory::available().into() {
            return Err(Error::input(format!(
                "there is no memory for {count} samples; leave more generations between them"
            )));
        }
        let begun = self.simulation.begin_series(Stops::new(first, every));
        let stepped = begun.and_then(|()| step(self));
        // The series ends even after a failure, since the cells cannot be edited until it has.
        let samples = self.simulation.end_series();
        stepped?;
        let samples = samples?;
        self.simulation.check_sampled(..=last)?;
        let public = |sample: engine::Sample| Sample {
            generation: sample.generation,
            population: sample.population,
            bounds: sample.bounds.map(Rect::of),
            by_state: sample.by_state,
        };
        Ok(samples.into_iter().map(public).collect())
    }
}
