//! Which engine and which kernel do the work.

use super::Simulation;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Gpu, GridEngine, NaiveEngine, RingEngine, Tuning, Variant};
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    #[default]
    Auto,
    Naive,
    Tuned(Variant),
}

/// What to change in the adapter's own [`Tuning`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelChoice {
    pub kernel: Kernel,
    pub depth: Option<u32>,
    pub strip_rows: Option<u32>,
    pub unroll: Option<u32>,
    pub from_table: bool,
}

#[derive(Clone)]
pub enum Backend {
    Gpu(Box<Gpu>, KernelChoice),
    Reference,
}

impl KernelChoice {
    fn tuning(self, gpu: &Gpu, rule: Rule) -> Tuning {
        let own = match self.kernel {
            Kernel::Tuned(variant) => Tuning::for_variant(gpu, rule, variant),
            Kernel::Auto | Kernel::Naive => Tuning::for_adapter(gpu, rule),
        };
        Tuning {
            depth: self.depth.unwrap_or(own.depth),
            strip_rows: self.strip_rows,
            unroll: self.unroll.unwrap_or(own.unroll),
            from_table: self.from_table,
            ..own
        }
    }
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
        if let Self::Gpu(gpu, _) = self { Some(gpu) } else { None }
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
                Simulation::Grid(Box::new(GridEngine::new(gpu, rule, space, choice.tuning(gpu, rule))?))
            }
        })
    }

    /// Changes the rule in place if the engine can, and says whether it did.
    pub fn change_rule(&self, simulation: &mut Simulation, rule: Rule) -> Result<bool> {
        match (self, simulation) {
            (Self::Gpu(gpu, choice), Simulation::Grid(engine)) => {
                engine.change_rule(rule, choice.tuning(gpu, rule))
            }
            _ => Ok(false),
        }
    }

    /// Runs a small likeness of a simulation, so that the driver compiles its kernels outside any timing.
    pub fn warm_up(&self, rule: Rule, space: Space, generations: u64) -> Result<()> {
        if self.gpu().is_none() || generations == 0 {
            return Ok(());
        }
        let small = match (rule, space.size()) {
            (Rule::Ring(_), Some(size)) => size,
            (_, Some(size)) => Size::new(size.width.min(128 + size.width % 128), size.height.min(32)),
            (_, None) => Size::new(32, 32),
        };
        let mut likeness = self.create(rule, Space::new(space.edges(), small))?;
        likeness.reset(Some(&Soup { seed: 0, density: rule.default_density(), area: small.centred() }))?;
        let stride = likeness.stride();
        likeness.step(generations.min(stride + generations % stride))
    }
}
