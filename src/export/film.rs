//! An animated GIF, written a frame at a time.

use std::io::Write;

use dihedra_core::error::{Error, Result};

use super::picture::PictureMaker;
use crate::gpu::Drawing;

/// A film's rate, unless another is asked for.
pub const FRAMES_A_SECOND: f64 = 20.0;

/// Browsers slow down a GIF whose frames are any shorter.
pub const MOST_GIF_FRAMES_A_SECOND: f64 = 50.0;

/// How many pixels the quantiser skips over for each one that it samples. The gif crate advises 10.
const QUANTISER_SPEED: i32 = 10;

/// A GIF that is being written.
pub struct Film<W: Write> {
    maker: PictureMaker,
    encoder: gif::Encoder<W>,
    frames_a_second: f64,
    frames: u64,
}

fn unwritable(cause: gif::EncodingError) -> Error {
    Error::failed(cause.to_string())
}

impl<W: Write> Film<W> {
    /// Writes its start to `out`.
    pub fn new(maker: PictureMaker, frames_a_second: f64, out: W) -> Result<Self> {
        let [width, height] = maker.camera.viewport.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(unwritable)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritable)?;
        Ok(Self {
            maker,
            encoder,
            frames_a_second,
            frames: 0,
        })
    }

    /// Takes a picture, and writes it as the next frame.
    pub fn add_frame(&mut self, drawing: Drawing) -> Result<()> {
        let mut pixels = self.maker.render_drawing(drawing)?;
        let [width, height] = self.maker.camera.viewport.map(|side| side as u16);
        // The colours are exact unless there are more than 256.
        let frame = gif::Frame::from_rgba_speed(width, height, &mut pixels, QUANTISER_SPEED);
        // A delay is whole hundredths of a second. Rounding when each frame starts keeps the rate true over many.
        let [start, end] =
            [0, 1].map(|later| (100.0 * (self.frames + later) as f64 / self.frames_a_second).round());
        self.frames += 1;
        self.encoder
            .write_frame(&gif::Frame {
                delay: (end - start) as u16,
                ..frame
            })
            .map_err(unwritable)
    }

    /// Writes its end, and returns the writer.
    pub fn finish(self) -> Result<W> {
        self.encoder.into_inner().map_err(unwritable)
    }
}
