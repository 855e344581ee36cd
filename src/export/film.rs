//! An animated GIF, written a frame at a time.

use std::io::Write;

use super::picture::PictureMaker;
use crate::error::{Error, Result};
use crate::gpu::Drawing;

/// In hundredths of a second.
const FRAME_TIME: u16 = 5;

/// How many pixels the quantiser skips over for each one that it samples. The gif crate advises 10.
const QUANTISER_SPEED: i32 = 10;

pub struct Film<W: Write> {
    maker: PictureMaker,
    encoder: gif::Encoder<W>,
}

fn unwritable(cause: gif::EncodingError) -> Error {
    Error::failed(cause.to_string())
}

impl<W: Write> Film<W> {
    pub fn new(maker: PictureMaker, out: W) -> Result<Self> {
        let [width, height] = maker.camera.viewport.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(unwritable)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritable)?;
        Ok(Self { maker, encoder })
    }

    pub fn add_frame(&mut self, drawing: Drawing) -> Result<()> {
        let mut pixels = self.maker.render_drawing(drawing)?;
        let [width, height] = self.maker.camera.viewport.map(|side| side as u16);
        // The colours are exact unless there are more than 256.
        let frame = gif::Frame::from_rgba_speed(width, height, &mut pixels, QUANTISER_SPEED);
        self.encoder
            .write_frame(&gif::Frame {
                delay: FRAME_TIME,
                ..frame
            })
            .map_err(unwritable)
    }

    pub fn finish(self) -> Result<W> {
        self.encoder.into_inner().map_err(unwritable)
    }
}
