//! Cells, edges and coordinates. x grows to the right and y downward.

pub mod bytes;
mod cells;
mod edges;
mod geometry;
mod patch;
mod run;
mod soup;
mod soup_symmetry;
mod space;
mod suffix;
pub mod tree;

pub use cells::Cells;
pub use edges::{Edges, Join, Pair};
pub use geometry::{Point, Rect, Size};
pub use patch::{Patch, planes_for};
pub use run::Run;
pub use soup::Soup;
pub use soup_symmetry::{Arrangement, SoupSymmetry};
pub use space::{COORDINATE_LIMIT, Space};
