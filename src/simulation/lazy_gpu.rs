//! A GPU that is opened only when something first needs it.

use std::sync::OnceLock;

use dihedra_core::error::Result;

use crate::gpu::Gpu;

pub struct LazyGpu {
    opened: OnceLock<Result<Gpu>>,
    open: Box<dyn Fn() -> Result<Gpu> + Send + Sync>,
}

impl LazyGpu {
    pub fn new(open: impl Fn() -> Result<Gpu> + Send + Sync + 'static) -> Self {
        Self {
            opened: OnceLock::new(),
            open: Box::new(open),
        }
    }

    pub fn opened(gpu: &Gpu) -> Self {
        let gpu = gpu.clone();
        let lazy = Self::new(move || Ok(gpu.clone()));
        lazy.get().ok();
        lazy
    }

    /// Opening is tried once. If that fails, every call gives its error.
    pub fn get(&self) -> Result<&Gpu> {
        self.opened.get_or_init(&self.open).as_ref().map_err(Clone::clone)
    }

    pub fn if_open(&self) -> Option<&Gpu> {
        self.opened.get()?.as_ref().ok()
    }

    pub fn has_failed(&self) -> bool {
        self.opened.get().is_some_and(Result::is_err)
    }
}
