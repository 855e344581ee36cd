//! Draws hexagons: first the cells as squares of one pixel, and then each hexagon in its square's colour.

use bytemuck::Zeroable;

use super::{DrawCalls, Frame, GRID_LINES_FROM, Picture, Quad, Renderer, Target};
use crate::error::Result;
use crate::gpu::recorder::Recorder;
use crate::gpu::shader::Shader;
use crate::grid::Rect;
use crate::view::{Camera, Palette, PixelRect};

/// The squares behind a view can be half as wide again. For a part of this size, they fit any adapter's texture.
const LONGEST_PART: usize = 4096;

impl Renderer {
    /// `grid` is where cells can be, and `draw_squares` draws them through a camera that is not hexagonal.
    pub(super) fn draw_hexagons(
        &mut self,
        grid: Rect,
        camera: &Camera,
        palette: &Palette,
        target: Target,
        mut draw_squares: impl FnMut(&mut Self, &Camera, Target) -> Result<()>,
    ) -> Result<()> {
        let [width, height] = camera.viewport.map(|side| side as i32);
        let end = |start: i32, side: i32| side.min(start + LONGEST_PART as i32);
        for top in (0..height).step_by(LONGEST_PART) {
            for left in (0..width).step_by(LONGEST_PART) {
                let pixels: PixelRect = [left, top, end(left, width), end(top, height)];
                let mut part = *camera;
                part.crop_to_pixels(pixels, u32::MAX);
                let (behind, [x, y]) = part.squares_behind();
                let squares = Picture::new(&self.gpu, behind, self.squares.take());
                draw_squares(self, &behind, squares.target())?;

                let side = camera.side_and_shift().0 as u32;
                let frame = Frame {
                    pixels_a_cell: side,
                    ..Frame::new(camera, palette)
                };
                let frame = self.gpu.upload("frame", &[frame]);
                let placement = [
                    behind.pixels_of(grid).unwrap_or_default(),
                    [x - left, y - top, 0, 0],
                ];
                let placement = self.gpu.upload("placement", &placement);
                let resources = [
                    frame.as_entire_binding(),
                    placement.as_entire_binding(),
                    wgpu::BindingResource::TextureView(&squares.view),
                ];
                let shader = Shader::new("render/hexagons.wgsl").with("LINES", side >= GRID_LINES_FROM);
                let pipeline = self.pipeline(shader, target);
                let drawing = DrawCalls {
                    draws: vec![(self.gpu.bind("draw hexagons", &pipeline, &resources), 0..1)],
                    pipeline,
                    quads: vec![Quad {
                        pixels,
                        ..Quad::zeroed()
                    }],
                    slots: None,
                };
                self.submit(
                    Recorder::new(&self.gpu, "draw hexagons"),
                    vec![drawing],
                    wgpu::LoadOp::Load,
                    target,
                )?;
                self.squares = Some(squares);
            }
        }
        Ok(())
    }
}
