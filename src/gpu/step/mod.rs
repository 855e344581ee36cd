//! The strip kernel, and the engine that decides where to run it.

mod activity;
mod cayley;
mod circuit;
mod engine;
mod kernel;
mod strips;
mod tuning;

pub use cayley::cayley_table;
pub use engine::GridEngine;
pub(super) use kernel::with_family;
pub use tuning::{Tuning, Variant};
