//! Writes an array of bytes, row by row.

use std::io::Write;

use super::header::header_of_bytes;
use crate::error::{Error, Result};
use crate::grid::{Rect, Space};
use crate::pattern::limits;
use crate::pattern::model::{Boards, Header};
use crate::pattern::source::{CellSource, for_each_row};

/// The area to write: all of a bounded grid, and otherwise the live cells, from edge to edge if there are any.
pub fn frame(header: &Header, source: &mut dyn CellSource) -> Result<Rect> {
    let space = header.space.unwrap_or(Space::Infinite);
    let frame = match space.size() {
        Some(_) => space.area(),
        None => space.between_edges(header.frame_around(source.bounds()?)),
    };
    match limits::is_array_size(frame.size()) {
        true => Ok(frame),
        false => Err(Error::input(format!(
            "the array would be {}, and this format stops at {} cells and {} a side; use .rle, .mc or .dihedra",
            frame.size(),
            limits::ARRAY_CELLS,
            limits::ARRAY_SIDE
        ))),
    }
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = frame(header, source)?;
    out.write_all(&header_of_bytes(None, frame.size()))?;
    for_each_row(source, frame, |row| Ok(out.write_all(row)?))
}

pub fn write_boards(boards: &Boards, out: &mut dyn Write) -> Result<()> {
    out.write_all(&header_of_bytes(Some(boards.count), boards.size))?;
    Ok(out.write_all(&boards.cells)?)
}
