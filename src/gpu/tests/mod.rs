//! The device: choosing it, what it is given to compile, and how it fails.

mod adapters;
mod allocations;
mod failures;
mod shaders;
