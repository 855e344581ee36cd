//! All of Dihedra that needs no graphics device: cells, rules, pattern files, the CPU reference, HashLife, and
//! the analysis of objects.
//!
//! It serves Dihedra's other crates, and is no stable interface. Programs should use the crate `dihedra`.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod batch;
pub mod blocking;
mod context;
mod encoding;
pub mod engine;
pub mod error;
pub mod escape;
pub mod files;
pub mod grid;
pub mod hashlife;
pub mod memory;
pub mod pattern;
pub mod reference;
pub mod rule;
mod scalar_step;
pub mod view;

pub use context::Context;
