//! What becomes of a pattern in the long run: it settles into objects, or it grows steadily.
//!
//! A `course` runs the cells, and `watch` looks at them at ever later generations. Settled cells are `ash`, whose
//! groups each have an `orbit`; running those backwards gives the `lifespan`. `growth` is a `trend` in the
//! population, which a `mechanism` gives its period to.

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
