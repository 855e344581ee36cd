//! Says whether cells have settled, and which objects they are.

mod clusters;
mod cycle;
pub mod explosion;
mod finder;
mod groups;
mod split;

pub(super) use clusters::{Sets, clusters};
pub use cycle::{Cycle, MAX_PERIOD};
pub use finder::{ObjectFinder, Sighting, Verdict};
pub use groups::crowd_of;
pub use split::Found;
pub(super) use split::{Phase, objects_within_limit, range_of};
