//! The files that the window opens and saves. They are the system's, except in a web page, which keeps its own.

#[cfg(target_family = "wasm")]
mod in_memory;
#[cfg(not(target_family = "wasm"))]
mod on_disk;

#[cfg(target_family = "wasm")]
pub use in_memory::*;
#[cfg(not(target_family = "wasm"))]
pub use on_disk::*;
