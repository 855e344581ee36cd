//! An animated GIF, written a frame at a time.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::PictureMaker;
use crate::error::{Error, Result};
use crate::gpu::Layer;

/// In hundredths of a second.
const FRAME_TIME: u16 = 5;

pub struct Film<W: Write> {
    maker: PictureMaker,
    encoder: gif::Encoder<W>,
}

fn unwritable(cause: gif::EncodingError) -> Error {
    Error::failed(cause.to_string())
}

/// The pixels as indices into at most 256 colours, if they have that few once `dropped` low bits are ignored.
fn indexed(pixels: &[u8], dropped: u32) -> Option<(Vec<u8>, Vec<u8>)> {
    let (mut known, mut colours) = (FxHashMap::default(), Vec::new());
    let mut index_of = |pixel: &[u8]| {
        let next = known.len();
        let index = *known
            .entry([0, 1, 2].map(|channel| pixel[channel] >> dropped))
            .or_insert_with(|| {
                colours.extend_from_slice(&pixel[..3]);
                next
            });
        u8::try_from(index).ok()
    };
    let indices = pixels.chunks(4).map(&mut index_of).collect::<Option<_>>()?;
    Some((indices, colours))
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
        let (indices, colours) = (0..)
            .find_map(|dropped| indexed(&pixels, dropped))
            .expect("two bits a channel fit");
        let [width, height] = self.maker.camera.viewport.map(|side| side as u16);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, colours, None);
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
