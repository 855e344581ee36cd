//! Makes the simulations that a window shows.

use dihedra::gpu::{Gpu, Pace};
use dihedra::simulation::{Backend, Request, Simulation};
use dihedra_core::Context;
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;

#[derive(Clone)]
pub struct EngineFactory {
    pub context: Context,
    /// What steps the cells.
    pub backend: Backend,
    /// What draws them, even where the reference steps them.
    pub gpu: Gpu,
}

impl EngineFactory {
    /// Asks for nothing yet, but has the window's memory limit and folders of tables.
    pub fn request(&self) -> Request {
        Request {
            context: self.context.clone(),
            ..Request::default()
        }
    }

    /// An empty simulation that can be drawn, and whose submissions are short enough to let frames in between.
    pub fn create(&self, rule: &Rule, space: Space) -> Result<Simulation> {
        let mut simulation = self.backend.create(rule, space)?.drawable(&self.gpu)?;
        simulation.set_pace(Pace::Watched);
        Ok(simulation)
    }
}
