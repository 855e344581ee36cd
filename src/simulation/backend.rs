//! Which engine and which kernel do the work.

use std::sync::Arc;

use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::Space;
use dihedra_core::hashlife::{HashLife, check_hashlife_fit};
use dihedra_core::memory::MemoryLimit;
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

use super::Simulation;
use super::auto::AutoEngine;
use super::lazy_gpu::LazyGpu;
use crate::gpu::{Gpu, GridEngine, Kernel, KernelChoice, NaiveEngine, RingEngine};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// Where HashLife runs, the faster of it and the GPU. Elsewhere the GPU, or the reference if there is no adapter.
    #[default]
    Auto,
    Gpu,
    HashLife,
    Reference,
}

#[derive(Clone)]
pub enum Backend {
    Gpu(Box<Gpu>, KernelChoice),
    /// What HashLife does not run goes to the GPU.
    HashLife {
        gpu: Arc<LazyGpu>,
        memory: MemoryLimit,
        /// Whether the cells move to the GPU and back, to whichever is faster.
        moves: bool,
    },
    Reference(MemoryLimit),
}

impl Backend {
    /// The reference, with all the memory that is free.
    pub const REFERENCE: Self = Self::Reference(MemoryLimit::NONE);

    pub fn on(gpu: &Gpu, kernel: KernelChoice) -> Self {
        Self::Gpu(Box::new(gpu.clone()), kernel)
    }

    /// For a GPU that is open anyway. A kernel that is asked for keeps the cells on it.
    pub fn beside(gpu: &Gpu, choice: EngineChoice, kernel: KernelChoice) -> Self {
        match choice {
            EngineChoice::Reference => Self::Reference(MemoryLimit(gpu.capacity.memory)),
            EngineChoice::Auto | EngineChoice::HashLife if kernel == KernelChoice::default() => {
                Self::HashLife {
                    gpu: Arc::new(LazyGpu::opened(gpu)),
                    memory: MemoryLimit(gpu.capacity.memory),
                    moves: choice == EngineChoice::Auto,
                }
            }
            _ => Self::on(gpu, kernel),
        }
    }

    /// The GPU or the reference. Also returns why `Auto` fell back on the reference, if it did.
    pub fn choose(
        choice: EngineChoice,
        kernel: KernelChoice,
        memory: MemoryLimit,
        open: impl FnOnce() -> Result<Gpu>,
    ) -> Result<(Self, Option<Error>)> {
        if choice == EngineChoice::Reference {
            return Ok((Self::Reference(memory), None));
        }
        match open() {
            Ok(gpu) => Ok((Self::on(&gpu, kernel), None)),
            Err(why) if choice == EngineChoice::Auto && why.kind() == ErrorKind::NoAdapter => {
                Ok((Self::Reference(memory), Some(why)))
            }
            Err(error) => Err(error),
        }
    }

    /// The GPU, if it has been opened.
    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Gpu(gpu, _) => Some(gpu),
            Self::HashLife { gpu, .. } => gpu.if_open(),
            Self::Reference(_) => None,
        }
    }

    /// An empty simulation at generation 0.
    pub fn create(&self, rule: &Rule, space: Space) -> Result<Simulation> {
        match self {
            Self::Gpu(gpu, choice) => Self::create_on(gpu, *choice, rule, space),
            Self::HashLife { gpu, .. } if check_hashlife_fit(rule, space).is_err() => {
                Self::create_on(gpu.get()?, KernelChoice::default(), rule, space)
            }
            Self::HashLife { gpu, memory, moves } => {
                let memory = memory.budget();
                Ok(match moves {
                    true => Simulation::new(AutoEngine::new(rule, gpu.clone(), memory)?),
                    false => Simulation::new(HashLife::new(rule, space, memory)?),
                })
            }
            Self::Reference(memory) => Ok(Simulation::new(Reference::within(rule, space, *memory)?)),
        }
    }

    fn create_on(gpu: &Gpu, choice: KernelChoice, rule: &Rule, space: Space) -> Result<Simulation> {
        Ok(match rule.as_ring() {
            _ if choice.kernel == Kernel::Naive => Simulation::new(NaiveEngine::new(gpu, rule, space)?),
            Some(rule) => Simulation::new(RingEngine::new(gpu, rule, space)?),
            None => Simulation::new(GridEngine::new(gpu, rule, space, choice)?),
        })
    }

    /// Changes the rule in place if the engine can, and says whether it did.
    pub fn change_rule(&self, simulation: &mut Simulation, rule: &Rule) -> Result<bool> {
        match self {
            Self::Gpu(_, choice) => simulation.change_rule(rule, *choice),
            Self::HashLife { .. } if check_hashlife_fit(rule, simulation.space()).is_err() => {
                simulation.change_rule(rule, KernelChoice::default())
            }
            Self::HashLife { .. } | Self::Reference(_) => Ok(false),
        }
    }
}
