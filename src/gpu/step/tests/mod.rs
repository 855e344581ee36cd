//! The engine for grids, against the reference and outside opinions.
//!
//! A shader can take a second to compile, so the tests vary sizes more than they vary kernels.

mod boundaries;
mod edges;
mod families;
mod golly;
mod golly_five;
mod groups;
mod host_time;
mod interruptions;
mod kernels;
mod marks;
mod plane;
mod self_check;
mod settled;
mod tables;
mod wide;
