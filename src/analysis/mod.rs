//! What can be said about cells without an engine: which object they are, and where a ring is going.

mod apgcode;
mod common_names;
mod identify;
pub mod ring;
mod specimen;
mod symmetry;

pub use apgcode::{decode, is_apgcode};
pub use common_names::common_name;
pub use identify::{Identity, Kind, Limit, Limits, Object, identify};
pub use specimen::Specimen;
pub use symmetry::{Orientation, Symmetries};
