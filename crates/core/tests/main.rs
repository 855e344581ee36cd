//! The tests of the core's public items, in one binary.

mod analysis;
mod camera;
mod fuzz;
mod patterns;
mod rules;
