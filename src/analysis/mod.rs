//! What can be said about cells without an engine: which object they are, and a ring's period and far generations.

mod apgcode;
mod common_names;
mod identify;
mod objects;
pub mod ring;
mod small_pattern;

pub use apgcode::{decode, is_apgcode};
pub use common_names::common_name;
#[cfg(feature = "internals")]
pub use identify::Limit;
pub use identify::{Identity, Kind, Limits, Object, at_even_generation, identify};
pub use objects::{Cycle, Found, MAX_PERIOD, ObjectFinder, Sighting};
pub use small_pattern::SmallPattern;
