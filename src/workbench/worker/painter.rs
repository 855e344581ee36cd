//! Draws the cells into pictures for the window to show.

use std::time::Instant;

use crate::error::Result;
use crate::gpu::{Drawing, Gpu, Picture, Renderer};
use crate::rule::Rule;
use crate::view::Palette;
use crate::workbench::event::DrawnPicture;
use crate::workbench::request::PictureRequest;

pub struct Painter {
    gpu: Gpu,
    renderer: Renderer,
    /// The window shows the first, so the next picture is drawn over the second.
    pictures: [Option<Picture>; 2],
    last: Option<PictureRequest>,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu),
            pictures: [None, None],
            last: None,
        }
    }

    /// Nothing if the last picture was of the same request.
    pub fn draw(
        &mut self,
        request: PictureRequest,
        rule: Rule,
        drawing: &mut Drawing,
    ) -> Result<Option<DrawnPicture>> {
        if self.last == Some(request) {
            return Ok(None);
        }
        // On a software adapter, drawing takes its time from the stepping. So it is timed with the queue empty.
        let finish = |gpu: &Gpu| {
            if gpu.is_software() {
                gpu.wait(None, None).map(drop)
            } else {
                Ok(())
            }
        };
        finish(&self.gpu)?;
        let began = Instant::now();
        let picture = Picture::new(&self.gpu, request.camera, self.pictures[1].take());
        let palette = Palette::themed(rule, request.theme);
        self.renderer
            .draw_any(drawing, &request.camera, &palette, picture.target())?;
        finish(&self.gpu)?;
        self.pictures = [Some(picture.clone()), self.pictures[0].take()];
        self.last = Some(request);
        Ok(Some(DrawnPicture {
            request,
            picture,
            cost: began.elapsed(),
        }))
    }
}
