//! What becomes of a pattern in the long run: it settles into objects, or it grows steadily.
//!
//! `course` steps the cells, and `watch` checks them at ever later generations. Settled cells are `ash`: groups that
//! each repeat along an `orbit`. Running the orbits backwards gives the `lifespan`. For `growth`, `trend` fits the
//! population, and `mechanism` finds the period of the guns or engines behind it.

mod ash;
mod course;
mod growth;
mod lifespan;
mod mechanism;
mod orbit;
mod outline;
mod trend;
mod watch;

pub(super) use course::Course;
pub use growth::{Growth, growth_from};
pub use lifespan::lifespan;
pub(super) use watch::census_of_cycle;
pub use watch::{Fate, ObjectCounts, watch};
