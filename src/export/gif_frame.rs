//! Gives a picture the 256 colours that a GIF's frame can have. A picture of cells has few colours for its pixels, so each
//! colour is matched once, where the gif crate would match every pixel.

use color_quant::NeuQuant;
use rustc_hash::FxHashMap;

const MOST_COLOURS: usize = 256;

/// The quantiser learns from one pixel in this many.
const PIXELS_A_SAMPLE: i32 = 30;

/// From opaque RGBA. The colours are exact unless there are too many.
pub fn compressed_frame([width, height]: [u16; 2], pixels: &[u8]) -> gif::Frame<'static> {
    let mut colours = Vec::new();
    let mut known = FxHashMap::default();
    let number = |&colour: &[u8; 4]| {
        *known.entry(u32::from_le_bytes(colour)).or_insert_with(|| {
            colours.push(colour);
            colours.len() as u32 - 1
        })
    };
    let numbers: Vec<u32> = pixels.as_chunks().0.iter().map(number).collect();
    let (palette, indices): (Vec<u8>, Vec<u8>) = if colours.len() <= MOST_COLOURS {
        let palette = colours
            .iter()
            .flat_map(|&[red, green, blue, _]| [red, green, blue]);
        (palette.collect(), (0..=u8::MAX).collect())
    } else {
        let quantiser = NeuQuant::new(PIXELS_A_SAMPLE, MOST_COLOURS, pixels);
        let nearest = colours.iter().map(|colour| quantiser.index_of(colour) as u8);
        (quantiser.color_map_rgb(), nearest.collect())
    };
    let buffer: Vec<u8> = numbers.iter().map(|&number| indices[number as usize]).collect();
    let mut frame = gif::Frame::from_palette_pixels(width, height, buffer, palette, None);
    frame.make_lzw_pre_encoded();
    frame
}
