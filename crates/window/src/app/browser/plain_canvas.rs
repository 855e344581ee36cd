//! Draws frames with WebGL, in a browser with no WebGPU. The CPU has drawn the cells, and they come with the panels.

use std::sync::Arc;

use dihedra_core::error::{Error, Result};
use dihedra_core::view::Viewport;
use egui_glow::{Painter, glow};
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use winit::window::Window;

use crate::app::surface::{Canvas, LayOut};

pub struct PlainCanvas {
    element: HtmlCanvasElement,
    painter: Painter,
}

impl PlainCanvas {
    pub fn new(element: HtmlCanvasElement) -> Result<Self> {
        let context = element.get_context("webgl2").ok().flatten();
        let context = context.ok_or_else(|| Error::failed("this browser has neither WebGPU nor WebGL 2"))?;
        #[expect(clippy::arc_with_non_send_sync, reason = "egui_glow asks for an `Arc`")]
        let context = Arc::new(glow::Context::from_webgl2_context(context.unchecked_into()));
        let painter =
            Painter::new(context, "", None, false).map_err(|cause| Error::failed(cause.to_string()))?;
        Ok(Self { element, painter })
    }
}

impl Canvas for PlainCanvas {
    fn longest_side(&self) -> u32 {
        self.painter.max_texture_side() as u32
    }

    fn draw(&mut self, _: &Arc<Window>, viewport: Viewport, lay_out: LayOut) -> Result<()> {
        if [self.element.width(), self.element.height()] != viewport {
            self.element.set_width(viewport[0]);
            self.element.set_height(viewport[1]);
        }
        lay_out(&mut |mut frame| {
            let [red, green, blue] = frame.background.map(|channel| f32::from(channel) / 255.0);
            self.painter.clear(viewport, [red, green, blue, 1.0]);
            self.painter
                .paint_and_update_textures(viewport, frame.scale, &frame.shapes, &mut frame.textures);
            Ok(())
        })
    }
}
