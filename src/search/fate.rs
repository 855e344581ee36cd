//! What became of one soup.

use dihedra_core::analysis::{Found, Growth};

/// What became of one soup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fate {
    /// The soup's number.
    pub index: u64,
    /// False if it was given up at one of the recipe's limits.
    pub settled: bool,
    /// When it was found settled or given up.
    pub generation: u64,
    /// Its live cells then.
    pub population: u64,
    /// How many objects it left, or threw off.
    pub object_count: u64,
    /// Empty if the GPU counted them.
    pub(super) objects: Vec<Found>,
    /// If it did not settle because it grows steadily.
    pub(super) growth: Option<Growth>,
}
