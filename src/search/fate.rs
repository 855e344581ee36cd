//! What became of one soup.

use dihedra_core::analysis::{Found, Growth};

/// What became of one soup.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fate {
    /// The soup's number.
    pub index: u64,
    /// False if it was given up at one of the recipe's limits.
    pub settled: bool,
    /// When it was found settled or given up.
    pub generation: u64,
    /// The generation from which only periodic objects that never meet remain. It is `None` if the soup did not settle,
    /// or if the search was not asked for lifespans.
    pub lifespan: Option<u64>,
    /// Its live cells when it was found settled or given up.
    pub population: u64,
    /// How many objects it left, or threw off.
    pub object_count: u64,
    /// Empty if the GPU counted them.
    pub(super) objects: Vec<Found>,
    /// If it did not settle because it grows steadily.
    pub(super) growth: Option<Growth>,
}

impl Fate {
    pub(super) fn unsettled(index: u64, generation: u64, population: u64, objects: Vec<Found>) -> Self {
        Self {
            index,
            settled: false,
            generation,
            lifespan: None,
            population,
            object_count: objects.len() as u64,
            objects,
            growth: None,
        }
    }
}
