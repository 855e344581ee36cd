//! HashLife on the CPU: the cells are a quadtree, and each node remembers its own future. docs/hashlife.md
//! describes it.
//!
//! `engine` is the [`Engine`](crate::engine::Engine). It goes forward in jumps, whose `lengths` it adapts. A `jump`
//! recurses down to `base`, finds its nodes in the `table`, and offers work to its `crew` of threads. It parts `streams` of
//! ships that pass each other. Between jumps the `store` grows, or `collect` frees it.

mod base;
mod collect;
mod counts;
mod crew;
mod engine;
mod flow;
mod index;
mod jump;
mod lengths;
mod memory;
mod node;
mod plane;
mod store;
mod streams;
mod table;

pub use engine::{HashLife, check_hashlife_fit};
