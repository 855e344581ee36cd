//! A few figures about the cells, taken at regular generations while an engine runs.

use super::{BATCH, Engine};
use crate::error::Result;
use crate::grid::Rect;
use crate::rule::Rule;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub generation: u64,
    pub population: u128,
    /// The smallest rectangle around the live cells, if there are any.
    pub bounds: Option<Rect>,
    /// The cells of each state from 1 up. It is empty for a rule of two states.
    pub by_state: Vec<u128>,
}

impl Sample {
    /// The length of [`Self::by_state`] under this rule.
    pub fn counted_states(rule: &Rule) -> usize {
        match rule.states() {
            ..=2 => 0,
            states => usize::from(states) - 1,
        }
    }

    /// Reads every live cell of the present generation.
    pub async fn of_cells(engine: &mut (impl Engine + ?Sized)) -> Result<Self> {
        let mut sample = Self {
            generation: engine.generation(),
            by_state: vec![0; Self::counted_states(engine.rule())],
            ..Self::default()
        };
        for batch in engine.occupied_async().await?.chunks(BATCH) {
            for patch in engine.read_async(batch).await? {
                sample.population += u128::from(patch.population());
                sample.bounds = sample
                    .bounds
                    .into_iter()
                    .chain(patch.bounds())
                    .reduce(Rect::union);
                if !sample.by_state.is_empty() {
                    patch.for_each_run(|run| {
                        sample.by_state[usize::from(run.state) - 1] += u128::from(run.len)
                    });
                }
            }
        }
        Ok(sample)
    }
}

/// The generations that are still to be sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stops {
    /// There is none past the last generation that can be numbered.
    pub next: Option<u64>,
    /// At least 1.
    pub every: u64,
}

impl Stops {
    pub fn new(first: u64, every: u64) -> Self {
        Self {
            next: Some(first),
            every,
        }
    }

    /// Without those before `generation`.
    pub fn not_before(self, generation: u64) -> Self {
        let passed = |next: u64| {
            generation
                .saturating_sub(next)
                .checked_next_multiple_of(self.every)
        };
        Self {
            next: self.next.and_then(|next| next.checked_add(passed(next)?)),
            ..self
        }
    }

    /// Takes off the next one, and returns it.
    pub fn pass(&mut self) -> Option<u64> {
        let stop = self.next?;
        self.next = stop.checked_add(self.every);
        Some(stop)
    }

    /// The generations from `generation` to the next stop, if there is one.
    pub fn distance_from(self, generation: u64) -> Option<u64> {
        self.next?.checked_sub(generation)
    }
}

/// The samples that have been taken and not yet collected, with no gap and none twice.
pub struct Series {
    stops: Stops,
    samples: Vec<Sample>,
}

impl Series {
    pub fn new(stops: Stops) -> Self {
        Self {
            stops,
            samples: Vec::new(),
        }
    }

    /// Those that have no sample yet.
    pub fn stops(&self) -> Stops {
        self.stops
    }

    /// Keeps the sample if it is the next one. Work that is done again gives some a second time.
    pub fn add(&mut self, sample: Sample) {
        if self.stops.next == Some(sample.generation) {
            self.stops.pass();
            self.samples.push(sample);
        }
    }

    pub fn take(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.samples)
    }
}
