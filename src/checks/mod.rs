//! Holds the shaders against the reference: everywhere in `verify`, and at a few spots in a benchmark.

mod colonies;
mod picture;
mod spot;
mod verify;

pub use colonies::compare_colonies;
pub use picture::compare_picture;
pub use spot::SpotCheck;
pub use verify::{Case, cases};
#[cfg(feature = "internals")]
pub use verify::{SEAMS_EVERYWHERE, Twins};
