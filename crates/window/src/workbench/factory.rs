//! Makes the simulations that a window shows.

use dihedra::gpu::{Gpu, Pace};
use dihedra::simulation::{Backend, Simulation};
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;

#[derive(Clone)]
pub struct EngineFactory {
    /// What steps the cells.
    pub backend: Backend,
    /// What draws them, even where the reference steps them.
    pub gpu: Gpu,
}

impl EngineFactory {
    /// An empty simulation that can be drawn, and whose submissions are short enough to let frames in between.
    pub fn create(&self, rule: Rule, space: Space) -> Result<Simulation> {
        let mut simulation = self.backend.create(rule, space)?.drawable(&self.gpu)?;
        simulation.set_pace(Pace::Watched);
        Ok(simulation)
    }
}
