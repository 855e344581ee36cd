//! Says whether cells have settled, and which objects they are.

mod clusters;
mod cycle;
mod finder;
mod independence;
mod split;

pub(super) use clusters::{Sets, clusters};
pub use cycle::{Cycle, MAX_PERIOD};
pub use finder::{ObjectFinder, Sighting};
pub use independence::{are_independent, is_simple};
pub use split::Found;
pub(super) use split::{Phase, objects_within_limit, range_of};
