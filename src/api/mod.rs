//! The public library. Its types wrap the private ones, so that those are free to change.

#![warn(missing_docs)]

mod draw;
mod engine;
mod grid;
mod identify;
mod series;
mod space;

use std::fmt;
use std::str::FromStr;

use dihedra_core::error::{self, ErrorKind};
use dihedra_core::rule;
pub use draw::{Renderer, View};
pub use engine::Engine;
pub use grid::{Cell, Grid, Rect};
pub use identify::{Growth, Identification, identify};
pub use series::Sample;
pub use space::{OtherSpace, Space};

use crate::gpu;

/// What this crate's functions return.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its text is for a person, and names the cause and the place.
#[derive(Clone, Debug)]
pub struct Error(error::Error);

impl Error {
    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<error::Error> for Error {
    fn from(error: error::Error) -> Self {
        Self(error)
    }
}

/// A rule. It is parsed from any spelling that the `dihedra` command takes, and displays as the canonical one.
///
/// ```
/// let rule: dihedra::Rule = "HighLife".parse()?;
/// assert_eq!((rule.to_string().as_str(), rule.states()), ("B36/S23", 2));
/// # Ok::<(), dihedra::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule(rule::Rule);

impl Rule {
    /// Conway's Life, `B3/S23`.
    pub const LIFE: Self = Self(rule::Rule::LIFE);
    /// The automaton over the triangle's symmetry group.
    pub const D3: Self = Self(rule::Rule::D3);

    /// How many states a cell has, from 2 to 256. State 0 is dead.
    pub fn states(&self) -> u16 {
        self.0.states()
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(text.parse()?))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

/// A graphics device, with the kernels that have been compiled for it. Clones share both.
#[derive(Clone)]
pub struct Gpu(gpu::Gpu);

impl Gpu {
    /// Opens the adapter that is likely to be the fastest.
    pub fn open() -> Result<Self> {
        Ok(Self(gpu::Gpu::open(None)?))
    }

    /// Works on a device of yours, which [`Renderer`] needs in order to draw into your textures.
    ///
    /// wgpu's default limits and features are enough; with [`wgpu::Features::SUBGROUP`] a GPU gets another
    /// kernel. The device's errors and its loss still go to your own callbacks.
    pub fn from_wgpu(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self(gpu::Gpu::on_device(adapter, device, queue))
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.0.info().name
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gpu({})", self.name())
    }
}
