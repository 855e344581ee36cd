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

#![forbid(unsafe_code)]

mod api;

// The window and the command line are built on these. They are no stable interface.
#[doc(hidden)]
pub mod checks;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod gpu;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod simulation;

pub use api::{
    Cell, Engine, Error, Gpu, Grid, Growth, Identification, OtherSpace, Rect, Renderer, Result, Rule, Sample,
    Space, View, identify,
};
pub use dihedra_core::error::ErrorKind;
/// The release of wgpu whose types [`Gpu`] and [`Renderer`] take.
pub use wgpu;
