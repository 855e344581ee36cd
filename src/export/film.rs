//! An animated GIF, written a frame at a time.

use std::io::Write;

use super::picture::PictureMaker;
use crate::error::{Error, Result};
use crate::gpu::Layer;
use crate::simulation::Simulation;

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

    pub fn add_frame(&mut self, layers: &[Layer]) -> Result<()> {
        let pixels = self.maker.render_layers(layers)?;
        self.add_pixels(pixels)
    }

    pub fn add_frame_of(&mut self, simulation: &mut Simulation) -> Result<()> {
        let pixels = self.maker.render_simulation(simulation)?;
        self.add_pixels(pixels)
    }

    fn add_pixels(&mut self, mut pixels: Vec<u8>) -> Result<()> {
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
