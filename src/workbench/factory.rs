//! Makes the simulations that a window shows.

use crate::error::Result;
use crate::gpu::{Gpu, Pace};
use crate::grid::Space;
use crate::rule::Rule;
use crate::simulation::{Backend, Simulation};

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
