//! Chooses the kernel that steps a grid on the GPU, and finds the fastest. `docs/kernels.md` explains the parameters.
//!
//! This module may change between releases.

pub use crate::checks::sweep::{Sweep, Swept};
pub use crate::gpu::{AdapterReport, GateSet, Kernel, KernelChoice, PassFigures, Trial, Tuning, Variant};
