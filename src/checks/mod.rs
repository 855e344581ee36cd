//! Compares the shaders with the reference: everywhere in `verify`, and at a few spots in a benchmark.

mod cases;
mod pattern_batch;
mod picture;
mod search;
mod spot;
mod verify;

pub use cases::cases;
#[cfg(feature = "internals")]
pub use cases::scrambled_tree;
pub use pattern_batch::compare_pattern_batch;
pub use picture::{compare_engine_picture, compare_picture};
pub use spot::SpotCheck;
pub use verify::Case;
#[cfg(feature = "internals")]
pub use verify::{SEAMS_EVERYWHERE, Twins, random_states};
