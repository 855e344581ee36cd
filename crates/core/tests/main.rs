//! The tests of the core's public items, in one binary.

mod analysis;
mod fuzz;
mod patterns;
mod rules;
