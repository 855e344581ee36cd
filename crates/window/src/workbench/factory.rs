//! Makes the grids that a window shows.

use dihedra::simulation::{Start, Viewing};
use dihedra::{Backend, Context, Gpu, Grid, Result};
use dihedra_core::grid::{Size, Space};
use dihedra_core::rule::Rule;

#[derive(Clone)]
pub struct EngineFactory {
    /// What steps the cells. Its own grids are not prepared for drawing, which suits scratch work.
    pub backend: Backend,
    /// What draws them, even where the reference steps them. With none, the CPU draws them.
    pub gpu: Option<Gpu>,
}

impl EngineFactory {
    pub fn new(backend: Backend) -> Result<Self> {
        let gpu = backend.open_gpu()?.clone();
        Ok(Self {
            backend,
            gpu: Some(gpu),
        })
    }

    /// For a browser with no WebGPU.
    pub fn without_gpu(context: &Context) -> Self {
        Self {
            backend: Backend::without_gpu(context),
            gpu: None,
        }
    }

    /// `size`, or one that the CPU can keep moving.
    pub fn default_size(&self, size: Size) -> Size {
        if self.gpu.is_some() {
            size
        } else {
            Size::new(384, 384)
        }
    }

    fn for_window(&self) -> Backend {
        let viewing = if self.gpu.is_some() {
            Viewing::Window
        } else {
            Viewing::None
        };
        self.backend.clone().with_viewing(viewing)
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
