//! Says whether cells have settled, and which objects they are.

mod clusters;
mod cycle;
mod finder;
mod split;

pub use cycle::{Cycle, MAX_PERIOD};
pub use finder::{ObjectFinder, Sighting};
pub use split::Found;
