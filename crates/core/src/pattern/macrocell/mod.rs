//! Golly's macrocell format: a quadtree, a line for each distinct node, children before parents.
//!
//! A node of level k is 2^k cells a side. Two-state files start from 8x8 pictures at level 3, and others
//! from 2x2 states at level 1. The last node is the root, and its centre lies between the cells (-1, 0)
//! and (0, 1): one row lower than a bounded grid's.

mod layout;
mod reader;
mod writer;

pub use reader::read;
pub use writer::write;
