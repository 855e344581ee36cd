use crate::error::Result;
use crate::gpu::{Gpu, Pace};
use crate::grid::Space;
use crate::rule::Rule;
use crate::simulation::{Backend, Simulation, Start};

/// What steps the cells and what draws them. Its simulations are drawable, and leave room for frames.
#[derive(Clone)]
pub struct Machine {
    pub backend: Backend,
    pub gpu: Gpu,
}

impl Machine {
    pub fn create(&self, rule: Rule, space: Space) -> Result<Simulation> {
        let mut simulation = self.backend.create(rule, space)?.drawable(&self.gpu)?;
        simulation.set_pace(Pace::Watched);
        Ok(simulation)
    }

    pub fn load(&self, start: &mut Start) -> Result<Simulation> {
        let mut simulation = self.create(start.rule, start.space)?;
        start.load_onto(&mut simulation)?;
        Ok(simulation)
    }
}
