//! Which engine and which kernel do the work.

use super::Simulation;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Gpu, GridEngine, Kernel, KernelChoice, NaiveEngine, RingEngine};
use crate::grid::Space;
use crate::reference::Reference;
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// The GPU, or the reference if there is no adapter.
    #[default]
    Auto,
    Gpu,
    Reference,
}

#[derive(Clone)]
pub enum Backend {
    Gpu(Box<Gpu>, KernelChoice),
    Reference,
}

impl Backend {
    pub fn on(gpu: &Gpu, kernel: KernelChoice) -> Self {
        Self::Gpu(Box::new(gpu.clone()), kernel)
    }

    /// Also returns why `Auto` fell back on the reference, if it did.
    pub fn choose(
        choice: EngineChoice,
        kernel: KernelChoice,
        open: impl FnOnce() -> Result<Gpu>,
    ) -> Result<(Self, Option<Error>)> {
        if choice == EngineChoice::Reference {
            return Ok((Self::Reference, None));
        }
        match open() {
            Ok(gpu) => Ok((Self::on(&gpu, kernel), None)),
            Err(why) if choice == EngineChoice::Auto && why.kind() == ErrorKind::NoAdapter => {
                Ok((Self::Reference, Some(why)))
            }
            Err(error) => Err(error),
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        if let Self::Gpu(gpu, _) = self {
            Some(gpu)
        } else {
            None
        }
    }

    pub fn name(&self) -> &'static str {
        if self.gpu().is_some() { "gpu" } else { "reference" }
    }

    /// An empty simulation at generation 0.
    pub fn create(&self, rule: Rule, space: Space) -> Result<Simulation> {
        let Self::Gpu(gpu, choice) = self else {
            return Ok(Simulation::new(Reference::new(rule, space)?));
        };
        Ok(match rule.as_ring() {
            _ if choice.kernel == Kernel::Naive => Simulation::new(NaiveEngine::new(gpu, rule, space)?),
            Some(rule) => Simulation::new(RingEngine::new(gpu, rule, space)?),
            None => Simulation::new(GridEngine::new(gpu, rule, space, *choice)?),
        })
    }

    /// Changes the rule in place if the engine can, and says whether it did.
    pub fn change_rule(&self, simulation: &mut Simulation, rule: Rule) -> Result<bool> {
        match self {
            Self::Gpu(_, choice) => simulation.engine.change_rule(rule, *choice),
            Self::Reference => Ok(false),
        }
    }
}
