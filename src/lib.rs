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
//! A [`Backend`] makes grids on any [`Engine`], with or without a GPU, and within the limits of a [`Context`].
//! It also makes a [`Batch`], which steps many small boards at once.
//! [`identify`] names an object, [`Backend::search`] counts what soups leave, and a [`Ring`] goes to any generation without stepping there. Long calls have
//! a twin that ends in `_with`, which reports to a [`Progress`] and can be cancelled.
//!
//! # Without blocking
//!
//! A browser lets nothing block. So [`Gpu::request`] opens a device, and the calls that make, step, read, write and
//! draw a grid have twins that end in `_async`. They start no thread for the GPU, need no runtime, and are `Send`. If one
//! is dropped, the grid still holds a complete generation.
//!
//! ```
//! use dihedra::{Gpu, Grid};
//!
//! async fn population() -> dihedra::Result<u64> {
//!     let mut grid = Grid::from_text_async(&Gpu::request().await?, "b2o$2o$bo!").await?;
//!     grid.step_async(1103).await?;
//!     grid.population_async().await
//! }
//! # assert_eq!(pollster::block_on(population())?, 116);
//! # Ok::<(), dihedra::Error>(())
//! ```
//!
//! Outside a browser a device has to be polled, so a future that waits keeps its executor busy. The blocking calls
//! sleep, and work inside any runtime. Work on the CPU, such as HashLife's, does not yield.
//!
//! # Stability
//!
//! The items at the root are stable, apart from methods that are marked as being for viewers and tools. Those
//! methods and the modules are the rest of what Dihedra's own window and command line are built on. They may change
//! between releases.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod batch;
pub mod checks;
pub mod export;
mod gpu;
pub mod kernels;
pub mod link;
pub mod render;
pub mod run;
pub mod search;
pub mod simulation;
#[cfg(test)]
mod testing;

pub use api::{
    Cell, Grid, Growth, Identification, OtherSpace, Rect, Ring, Rule, Sample, Space, View, identify,
};
pub use batch::{Batch, Cycle, Randomness};
pub use dihedra_core::Context;
pub use dihedra_core::analysis::ring::Period;
pub use dihedra_core::error::{Error, ErrorKind, Result};
pub use gpu::{Gpu, Renderer};
/// The release of num-bigint whose types [`Ring`] and [`Period`] use.
pub use num_bigint;
pub use search::{Census, Fate};
pub use simulation::backend::{Backend, Engine};
pub use simulation::progress::Progress;
/// The release of wgpu whose types [`Gpu`] and [`Renderer`] take.
pub use wgpu;
