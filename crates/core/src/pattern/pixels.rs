//! Decodes a PNG's pixels a row at a time, because a small file can hold a huge picture.

use std::io::Cursor;

use png::Transformations;

use super::limits;
use crate::error::{Error, Result};
use crate::grid::{Point, Size};
use crate::memory::bytes_text;

/// `None` where a pixel is mostly transparent.
pub type Colour = Option<[u8; 3]>;

fn damaged(error: png::DecodingError) -> Error {
    Error::input(format!("the PNG cannot be read: {error}"))
}

fn colour_of(pixel: &[u8]) -> Colour {
    match *pixel {
        [grey] | [grey, 128..=255] => Some([grey; 3]),
        [red, green, blue] | [red, green, blue, 128..=255] => Some([red, green, blue]),
        _ => None,
    }
}

fn open(file: &[u8]) -> Result<(png::Reader<Cursor<&[u8]>>, Size)> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let size = Size::new(width.into(), height.into());
    if !limits::is_dense_size(size) {
        return Err(Error::input(format!(
            "the {size} picture is past the limit of {} pixels and {} a side",
            limits::DENSE_CELLS,
            limits::DENSE_SIDE
        )));
    }
    let reader = decoder.read_info().map_err(damaged)?;
    // The png crate panics on such a palette.
    let palette_bytes = reader.info().palette.as_ref().map_or(0, |palette| palette.len());
    if !palette_bytes.is_multiple_of(3) || palette_bytes > 3 * 256 {
        return Err(Error::input(format!(
            "the PNG's palette has {palette_bytes} bytes, and needs three for each of up to 256 colours"
        )));
    }
    Ok((reader, size))
}

/// Hands over each run of one colour in reading order, with its start and its length. Returns the picture's size.
pub fn for_each_run(
    file: &[u8],
    memory: u64,
    mut take: impl FnMut(Point, u32, Colour) -> Result<()>,
) -> Result<Size> {
    let (mut reader, size) = open(file)?;
    let channels = reader.output_color_type().0.samples();
    let mut y = 0;
    let mut take_row = |row: &[u8]| -> Result<()> {
        let mut colours = row.chunks_exact(channels).map(colour_of).zip(0..).peekable();
        while let Some((colour, x)) = colours.next() {
            let more = std::iter::from_fn(|| colours.next_if(|&(next, _)| next == colour)).count();
            take(Point::new(x, y), 1 + more as u32, colour)?;
        }
        y += 1;
        Ok(())
    };
    if !reader.info().interlaced {
        while let Some(row) = reader.next_row().map_err(damaged)? {
            take_row(row.data())?;
        }
        return Ok(size);
    }
    // No row of an interlaced picture is whole before its last pass.
    let length = reader.output_buffer_size().unwrap_or(0);
    if length as u64 > memory {
        let what = format!(
            "its {size} interlaced pixels take {},",
            bytes_text(length as u128)
        );
        return Err(limits::too_big(what, memory));
    }
    let mut bytes = vec![0; length];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    bytes[..frame.buffer_size()]
        .chunks(frame.line_size)
        .try_for_each(take_row)?;
    Ok(size)
}
