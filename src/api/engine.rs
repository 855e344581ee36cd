//! Which engine steps a grid.

use super::Gpu;
use crate::simulation::{Backend, EngineChoice, EngineName, KernelChoice};

/// What steps a [`Grid`](crate::Grid)'s cells. The choice changes the speed, and never a cell.
///
/// HashLife runs every rule of range 1 on the infinite plane. Any other grid is on the GPU, whatever is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The GPU, which is best on chaos.
    #[default]
    Gpu,
    /// HashLife on all the CPU's cores, which takes a regular pattern trillions of generations on.
    HashLife,
    /// Measures both, and moves the cells to the faster.
    Auto,
}

impl Engine {
    pub(super) fn backend(self, gpu: &Gpu) -> Backend {
        let choice = match self {
            Self::Gpu => EngineChoice::Gpu,
            Self::HashLife => EngineChoice::HashLife,
            Self::Auto => EngineChoice::Auto,
        };
        Backend::beside(&gpu.0, choice, KernelChoice::default())
    }

    pub(super) fn named(name: EngineName) -> Self {
        match name {
            EngineName::HashLife => Self::HashLife,
            EngineName::Gpu | EngineName::Reference => Self::Gpu,
        }
    }
}
