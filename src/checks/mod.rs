//! Compares the shaders with the reference: everywhere in `verify`, and at a few spots in a benchmark.
//!
//! This module may change between releases.

mod batch;
mod case;
mod cases;
mod look;
mod picture;
mod search;
mod spot;
pub(crate) mod sweep;
mod timed_run;
mod twins;

#[cfg(test)]
pub(crate) use batch::BatchCase;
pub use case::Case;
pub use cases::cases;
#[cfg(test)]
pub(crate) use cases::{intricate_table, scrambled_tree};
#[cfg(test)]
pub(crate) use look::compare_wall;
pub(crate) use picture::{compare_engine_picture, compare_picture};
#[cfg(test)]
pub(crate) use search::compare_search_cells;
pub use timed_run::{Checked, run_checked};
#[cfg(test)]
pub(crate) use {
    case::SEAMS_EVERYWHERE,
    twins::{Twins, random_states},
};
