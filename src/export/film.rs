//! An animated GIF, written a frame at a time.

use std::io::Write;

use dihedra_core::error::{Error, Result};
use rayon::prelude::*;

use super::gif_frame::compressed_frame;
use super::picture::PictureMaker;
use crate::gpu::Drawing;

/// A film's rate, unless another is asked for.
pub const FRAMES_A_SECOND: f64 = 20.0;

/// Browsers slow down a GIF whose frames are any shorter.
pub const MOST_GIF_FRAMES_A_SECOND: f64 = 50.0;

/// The most bytes of frames that wait to be compressed together.
const WAITING_BYTES: usize = 64 << 20;

/// A GIF of a grid that is being written.
pub struct Film<W: Write> {
    maker: PictureMaker,
    gif: Gif<W>,
}

/// A GIF of any pixels that is being written.
pub struct Gif<W: Write> {
    size: [u16; 2],
    encoder: gif::Encoder<W>,
    frames_a_second: f64,
    /// Those that have been written.
    frames: u64,
    waiting: Vec<Vec<u8>>,
}

fn unwritable(cause: gif::EncodingError) -> Error {
    Error::failed(cause.to_string())
}

impl<W: Write> Film<W> {
    /// Writes its start to `out`.
    pub fn new(maker: PictureMaker, frames_a_second: f64, out: W) -> Result<Self> {
        let gif = Gif::new(
            maker.camera.viewport.map(|side| side as u16),
            frames_a_second,
            out,
        )?;
        Ok(Self { maker, gif })
    }

    /// Takes a picture, and writes it as the next frame.
    pub fn add_frame(&mut self, drawing: Drawing) -> Result<()> {
        self.gif.add_frame(self.maker.render_drawing(drawing)?)
    }

    /// Writes its end, and returns the writer.
    pub fn finish(self) -> Result<W> {
        self.gif.finish()
    }
}

impl<W: Write> Gif<W> {
    /// Writes its start to `out`.
    pub fn new(size @ [width, height]: [u16; 2], frames_a_second: f64, out: W) -> Result<Self> {
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(unwritable)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritable)?;
        Ok(Self {
            size,
            encoder,
            frames_a_second,
            frames: 0,
            waiting: Vec::new(),
        })
    }

    /// Adds the next frame, from opaque RGBA of the GIF's size.
    pub fn add_frame(&mut self, pixels: Vec<u8>) -> Result<()> {
        let most = (WAITING_BYTES / pixels.len().max(1)).min(2 * rayon::current_num_threads());
        self.waiting.push(pixels);
        if self.waiting.len() >= most {
            self.write_waiting()?;
        }
        Ok(())
    }

    fn write_waiting(&mut self) -> Result<()> {
        let size = self.size;
        let waiting = std::mem::take(&mut self.waiting).into_par_iter();
        let frames: Vec<_> = waiting.map(|pixels| compressed_frame(size, &pixels)).collect();
        for frame in frames {
            // A delay is whole hundredths of a second. Rounding when each frame starts keeps the rate true over many.
            let [start, end] =
                [0, 1].map(|later| (100.0 * (self.frames + later) as f64 / self.frames_a_second).round());
            self.frames += 1;
            let delay = (end - start) as u16;
            (self
                .encoder
                .write_lzw_pre_encoded_frame(&gif::Frame { delay, ..frame }))
            .map_err(unwritable)?;
        }
        Ok(())
    }

    /// Writes its last frames and its end, and returns the writer.
    pub fn finish(mut self) -> Result<W> {
        self.write_waiting()?;
        self.encoder.into_inner().map_err(unwritable)
    }
}
