//! Draws cells in their plain colours, at any zoom.

use dihedra_core::blocking::block_on;
use dihedra_core::error::Result;
use dihedra_core::view::{Camera, Palette};

use super::blocks::{BlockPass, Drawing, Layer};
use super::picture::Picture;
use super::renderer::Renderer;
use super::target::Target;
use crate::gpu::Board;

/// The blocks behind a view of triangles can be twice as wide. For a part of this size, they fit any adapter.
const LONGEST_PART: usize = 4032;

impl Renderer {
    /// Submits one frame of one board, and does not wait for it.
    pub(crate) fn draw_board(
        &mut self,
        board: &Board,
        camera: &Camera,
        palette: &Palette,
        target: Target,
    ) -> Result<()> {
        self.draw_any(
            &mut Drawing::Layers(vec![Layer::whole(board)]),
            camera,
            palette,
            target,
        )
    }

    /// Submits one frame, and does not wait for it.
    pub(crate) fn draw_any(
        &mut self,
        drawing: &mut Drawing<'_>,
        camera: &Camera,
        palette: &Palette,
        target: Target<'_>,
    ) -> Result<()> {
        block_on(self.draw_any_async(drawing, camera, palette, target))
    }

    /// As [`Self::draw_any`], without blocking.
    pub(crate) async fn draw_any_async(
        &mut self,
        drawing: &mut Drawing<'_>,
        camera: &Camera,
        palette: &Palette,
        target: Target<'_>,
    ) -> Result<()> {
        if camera.has_a_pixel_for_each_block() {
            return self
                .draw_blocks(
                    drawing,
                    BlockPass {
                        camera,
                        palette,
                        target,
                        outside_alpha: 1.0,
                    },
                )
                .await;
        }
        let [width, height] = camera.viewport.map(|side| side as i32);
        let end = |start: i32, side: i32| side.min(start + LONGEST_PART as i32);
        for top in (0..height).step_by(LONGEST_PART) {
            for left in (0..width).step_by(LONGEST_PART) {
                let pixels = [left, top, end(left, width), end(top, height)];
                let mut part = *camera;
                part.crop_to_pixels(pixels, u32::MAX);
                let blocks = Picture::behind(&self.gpu, &part, [0; 2], self.blocks.take())?;
                self.draw_picture_async(drawing, &blocks, palette).await?;
                self.enlarge(
                    Some((&blocks, part)),
                    pixels,
                    camera.viewport,
                    palette,
                    None,
                    target,
                );
                self.blocks = Some(blocks);
            }
        }
        Ok(())
    }

    pub(crate) fn draw_picture(
        &mut self,
        drawing: &mut Drawing<'_>,
        picture: &Picture,
        palette: &Palette,
    ) -> Result<()> {
        block_on(self.draw_picture_async(drawing, picture, palette))
    }

    /// As [`Self::draw_picture`], without blocking.
    pub(crate) async fn draw_picture_async(
        &mut self,
        drawing: &mut Drawing<'_>,
        picture: &Picture,
        palette: &Palette,
    ) -> Result<()> {
        let pass = BlockPass {
            camera: &picture.camera,
            palette,
            target: picture.target(),
            outside_alpha: 0.0,
        };
        self.draw_blocks(drawing, pass).await
    }
}
