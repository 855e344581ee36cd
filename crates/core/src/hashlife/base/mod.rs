//! The bottom of the recursion: four leaves are stepped directly, for up to half a leaf's side of generations.
//!
//! Leaves are 32x32 under rules of two states that count neighbours, because vectors step 64x64 cells in less time than
//! the lookups of smaller nodes take. Under all other rules a cell costs more, and leaves are 8x8.

mod cells;
mod counts;

use std::sync::atomic::AtomicU64;

use cells::CellStep;
pub use counts::{CountStep, SHIP_PERIOD};

use crate::grid::tree::{Leaf, LeafShape};
use crate::rule::Rule;

pub enum BaseStep {
    /// Whole rows at once. That is so quick that the leaves are large.
    Counts(CountStep),
    /// A cell at a time. That is slow enough for small leaves, which repeat more often, to be worth their lookups.
    Cells(Box<CellStep>),
}

impl BaseStep {
    /// Nothing for a rule that reaches further than the eight neighbours, or that is not on a plane.
    pub fn new(rule: &Rule) -> Option<Self> {
        (CountStep::new(rule).map(Self::Counts)).or_else(|| Some(Self::Cells(Box::new(CellStep::new(rule)?))))
    }

    pub fn takes_whole_rows(rule: &Rule) -> bool {
        CountStep::runs(rule)
    }

    /// Nothing unless the rule's streams of ships can be parted.
    pub fn for_streams(&self) -> Option<&CountStep> {
        match self {
            Self::Counts(step) if !step.alternates() => Some(step),
            _ => None,
        }
    }

    pub fn shape(&self) -> LeafShape {
        match self {
            Self::Counts(_) => CountStep::SHAPE,
            Self::Cells(step) => step.shape,
        }
    }

    /// The middle of four leaves. `is_odd` is whether the first of the generations is.
    #[inline]
    pub fn step(&self, leaves: [&[AtomicU64]; 4], generations: usize, is_odd: bool) -> Leaf {
        match self {
            Self::Counts(step) => step.step(leaves, generations, is_odd),
            Self::Cells(step) => step.step(leaves, generations, is_odd),
        }
    }
}
