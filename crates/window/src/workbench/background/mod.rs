//! Where slow work runs: on threads, or in a web page on strands.

#[cfg(target_family = "wasm")]
mod strands;
#[cfg(not(target_family = "wasm"))]
mod threads;

#[cfg(target_family = "wasm")]
pub use strands::{Jobs, Queue, Runner, meanwhile, receive};
#[cfg(not(target_family = "wasm"))]
pub use threads::{Jobs, Queue, Runner, meanwhile, receive};

pub use super::events::Events;
