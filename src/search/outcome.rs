//! What a search hands to its census.

use std::sync::Arc;

use dihedra_core::analysis::{Found, Growth};

/// What became of one soup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub index: u64,
    pub settled: bool,
    /// When it was found settled or given up, and its population then.
    pub generation: u64,
    pub population: u64,
    pub object_count: u64,
    /// Empty if the GPU counted them.
    pub objects: Vec<Found>,
    /// If it did not settle because it grows steadily.
    pub growth: Option<Growth>,
}

/// The soups that one step of a search has finished, in no order.
#[derive(Default)]
pub struct Finished {
    pub outcomes: Vec<Outcome>,
    /// The objects that the GPU counted in them, by apgcode. An earlier soup has listed each kind.
    pub counted: Vec<(Arc<str>, u64)>,
}
