//! Cells as a quadtree in which equal squares are kept once, so that a regular pattern is small at any size.
//!
//! A node of level k is 2^k cells a side. A leaf holds cells, and a branch holds four nodes of the level below.
//! The walks here work on any keeper of nodes: a [`Quadtree`] from a file, or HashLife's store.

mod copy;
mod extent;
mod from_runs;
mod leaf;
mod nodes;
mod patches;
mod populations;
mod quadtree;
mod state_counts;

pub use copy::copy_moved;
pub use extent::{MOST_LISTED_SQUARES, bounds, count_pieces, count_squares, pieces};
pub use from_runs::from_runs;
pub use leaf::{Leaf, LeafShape};
pub use nodes::{EMPTY, NodeId, NodeSink, Nodes, Root, Square};
pub use patches::{read_patches, write_patch};
pub use populations::Populations;
pub use quadtree::{Quadtree, QuadtreeBuilder};
pub use state_counts::StateCounts;
