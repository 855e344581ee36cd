//! Dihedra's window. [`workbench`] is all that a user can do, with no screen, and [`app`] puts it on one.

#![forbid(unsafe_code)]

pub mod app;
#[cfg(target_family = "wasm")]
pub mod strands;
pub mod workbench;
