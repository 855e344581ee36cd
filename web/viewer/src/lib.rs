//! The viewer for other people's pages: the library, with no panels. web/site/viewer.js puts buttons under it.
//!
//! It only awaits, so it needs no strands. The page calls one method at a time, and awaits each.
#![cfg(target_family = "wasm")]

mod canvas;
mod player;

use dihedra::simulation::Viewing;
use dihedra::{Backend, Context, Engine, Gpu};
use wasm_bindgen::prelude::*;

/// For one pattern. A page may have many.
const MEMORY: u64 = 256 << 20;

/// What all the viewers of a page share.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Device {
    backend: Backend,
    instance: Option<wgpu::Instance>,
}

#[wasm_bindgen]
impl Device {
    /// The GPU, or with no WebGPU the CPU.
    pub async fn open() -> Self {
        let context = &Context::default().with_memory(MEMORY);
        if wgpu::util::is_browser_webgpu_supported().await
            && let instance = Gpu::instance()
            && let Ok(gpu) = Gpu::open_for_async(&instance, None, None).await
        {
            let backend = Backend::new(Engine::Auto, context)
                .with_gpu(&gpu)
                .with_viewing(Viewing::Window);
            return Self {
                backend,
                instance: Some(instance),
            };
        }
        Self {
            backend: Backend::without_gpu(context),
            instance: None,
        }
    }

    #[wasm_bindgen(getter, js_name = hasGpu)]
    pub fn has_gpu(&self) -> bool {
        self.instance.is_some()
    }

    #[wasm_bindgen(getter, js_name = isLost)]
    pub fn is_lost(&self) -> bool {
        self.backend.gpu().is_some_and(|gpu| gpu.check().is_err())
    }
}
