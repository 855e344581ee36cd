//! Makes the grids that a window shows.

use dihedra::simulation::{Start, Viewing};
use dihedra::{Backend, Gpu, Grid, Result};
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;

#[derive(Clone)]
pub struct EngineFactory {
    /// What steps the cells. Its own grids are not prepared for drawing, which suits scratch work.
    pub backend: Backend,
    /// What draws them, even where the reference steps them.
    pub gpu: Gpu,
}

impl EngineFactory {
    pub fn new(backend: Backend) -> Result<Self> {
        let gpu = backend.open_gpu()?.clone();
        Ok(Self { backend, gpu })
    }

    fn for_window(&self) -> Backend {
        self.backend.clone().with_viewing(Viewing::Window)
    }

    /// An empty grid that can be drawn, and whose submissions are short enough to let frames in between.
    pub fn create(&self, rule: &Rule, space: Space) -> Result<Grid> {
        self.for_window().grid(rule.clone().into(), space.into())
    }

    /// The same with the cells of `start`.
    pub fn load(&self, start: &mut Start) -> Result<Grid> {
        self.for_window().load(start)
    }
}
