//! Dihedra, a fast and exact cellular-automaton simulator on the GPU.
//!
//! A [`Grid`] holds cells on a [`Gpu`] and steps them under a [`Rule`]. A [`Renderer`] draws it into a
//! [`wgpu`] texture of yours.
//!
//! ```
//! use dihedra::{Gpu, Grid};
//!
//! let mut grid = Grid::from_text(&Gpu::open()?, "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!")?;
//! grid.step(1103)?;
//! assert_eq!(grid.population()?, 116);
//! # Ok::<(), dihedra::Error>(())
//! ```
//!
//! The default feature `server` adds the `dihedra serve` command, which a user of the library can leave out.

#![forbid(unsafe_code)]

/// Opens the private modules to the test suite behind the `internals` feature.
macro_rules! open_to_tests {
    ($($(#[$only:meta])* $name:ident),* $(,)?) => {
        #[cfg(feature = "internals")]
        #[doc(hidden)]
        pub mod internals {
            $($(#[$only])* pub mod $name { pub use crate::$name::*; })*
        }
    };
}

mod analysis;
mod api;
mod app;
mod catalogue;
mod checks;
mod cli;
mod encoding;
mod engine;
mod error;
mod escape;
mod export;
mod gpu;
mod grid;
mod hashlife;
mod memory;
mod pattern;
mod reference;
mod rule;
mod search;
#[cfg(feature = "server")]
mod server;
mod simulation;
mod view;
mod workbench;

pub use api::{Cell, Engine, Error, Gpu, Grid, OtherSpace, Rect, Renderer, Result, Rule, Space, View};
pub use cli::main;
pub use error::ErrorKind;
/// The release of wgpu whose types [`Gpu`] and [`Renderer`] take.
pub use wgpu;

open_to_tests!(
    analysis,
    app,
    cli,
    workbench,
    catalogue,
    checks,
    engine,
    error,
    escape,
    export,
    gpu,
    grid,
    hashlife,
    memory,
    pattern,
    reference,
    rule,
    search,
    #[cfg(feature = "server")]
    server,
    simulation,
    view
);
