//! What can be said about cells on the CPU: which object they are, what becomes of them, and
//! a ring's period and far generations.

mod activity;
mod apgcode;
mod common_names;
mod copies;
mod fate;
mod identify;
mod objects;
mod outgrow;
mod recurrence;
mod report;
pub mod ring;
mod small_pattern;
mod subject;

pub use common_names::{common_name, common_names};
pub use copies::copies_of;
pub use fate::{Fate, Growth, growth_from, lifespan, watch};
pub use identify::{Identity, Kind, Limit, Limits, Object, as_on_the_plane, identify};
pub use objects::{Cycle, Found, MAX_PERIOD, ObjectFinder, Sighting, Verdict, crowd_of, explosion};
pub use recurrence::Trajectory;
pub use report::{Report, about_trails, counted};
pub use small_pattern::SmallPattern;
pub use subject::as_named;
