//! Which engine and which kernel do the work.

use super::Simulation;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Gpu, GridEngine, Kernel, KernelChoice, NaiveEngine, RingEngine};
use crate::grid::{Size, Soup, Space};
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
        Ok(match (self, rule) {
            (Self::Reference, _) => Simulation::Reference(Box::new(Reference::new(rule, space)?)),
            (Self::Gpu(gpu, choice), _) if choice.kernel == Kernel::Naive => {
                Simulation::Naive(Box::new(NaiveEngine::new(gpu, rule, space)?))
            }
            (Self::Gpu(gpu, _), Rule::Ring(rule)) => {
                Simulation::Ring(Box::new(RingEngine::new(gpu, rule, space)?))
            }
            (Self::Gpu(gpu, choice), _) => {
                Simulation::Grid(Box::new(GridEngine::new(gpu, rule, space, *choice)?))
            }
        })
    }

    /// Changes the rule in place if the engine can, and says whether it did.
    pub fn change_rule(&self, simulation: &mut Simulation, rule: Rule) -> Result<bool> {
        match (self, simulation) {
            (Self::Gpu(_, choice), Simulation::Grid(engine)) => engine.change_rule(rule, *choice),
            _ => Ok(false),
        }
    }

    /// Has the driver compile the kernels for the next `generations`, outside any timing.
    pub fn warm_up(&self, simulation: &mut Simulation, generations: u64) -> Result<()> {
        let (rule, space) = (simulation.rule(), simulation.space());
        let small = match simulation {
            _ if generations == 0 => return Ok(()),
            Simulation::Grid(engine) => return engine.warm_up(generations),
            Simulation::Ring(_) => space.area().size(),
            Simulation::Naive(_) => Size::new(32, 32),
            Simulation::Reference(_) | Simulation::Mirrored(_) => return Ok(()),
        };
        let mut likeness = self.create(rule, Space::new(space.edges(), small))?;
        likeness.reset(Some(&Soup {
            seed: 0,
            density: rule.default_density(),
            area: small.centred(),
        }))?;
        likeness.step(1)
    }
}
