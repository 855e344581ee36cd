//! How much a file may ask for. docs/formats.md lists these.

use std::fmt::Display;

use super::message::quoted;
use crate::error::{Error, Result};
use crate::grid::{COORDINATE_LIMIT, Size};
use crate::memory::bytes_text;

/// The bytes of one line. RLE cells and JSON are read in pieces, and have no such limit.
pub const LINE: usize = 16 << 20;
/// The bytes of a file's comments.
pub const NOTES: usize = 16 << 20;
/// How far a pattern is looked for in other text.
pub const PROSE: usize = 256 << 10;

/// A gzip file may unpack to this many bytes, or to [`UNPACKED_RATIO`] times its length if that is more.
pub const UNPACKED: u64 = 192 << 20;
pub const UNPACKED_RATIO: u64 = 200;
pub const GZIP_LAYERS: usize = 3;
/// The files in a zip archive. Each may unpack to [`UNPACKED`] bytes.
pub const ZIP_MEMBERS: usize = 100_000;

pub const JSON_DEPTH: usize = 64;
pub const MACROCELL_LEVEL: u32 = 120;
/// The nodes of a tree that repeat earlier ones. Neither Golly nor Dihedra writes any.
pub const REPEATED_NODES: usize = 1 << 22;

/// The most live cells that are written in a format that lists them one by one, or from a tree as RLE.
pub const LISTED_CELLS: u128 = 1 << 30;

/// The largest area in a format that stores a character or a pixel for every dead cell.
pub const DENSE_CELLS: u128 = 1 << 26;
pub const DENSE_SIDE: u64 = 1 << 20;

pub fn is_dense_size(size: Size) -> bool {
    size.cells() <= DENSE_CELLS && size.width.max(size.height) <= DENSE_SIDE
}

/// The largest NumPy array. It has a byte for every cell, and is streamed.
pub const ARRAY_CELLS: u128 = 1 << 32;
pub const ARRAY_SIDE: u64 = 1 << 24;

pub fn is_array_size(size: Size) -> bool {
    size.cells() <= ARRAY_CELLS && size.width.max(size.height) <= ARRAY_SIDE
}

/// `what` ends in its verb, as in "its first 100 runs need".
#[cold]
pub fn too_big(what: impl Display, memory: u64) -> Error {
    let memory = bytes_text(memory.into());
    Error::input(format!(
        "the pattern is too big: {what} more than the {memory} of memory that it may take"
    ))
}

pub fn coordinate(value: impl Into<i128>) -> Result<i64> {
    let value = i64::try_from(value.into()).ok();
    value
        .filter(|value| (-COORDINATE_LIMIT..COORDINATE_LIMIT).contains(value))
        .ok_or_else(too_far)
}

pub fn parse_coordinate(text: &str) -> Result<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    match text.trim().parse::<i64>() {
        Ok(value) => coordinate(value),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Err(too_far()),
        Err(_) => Err(Error::input(format!("{} is not a whole number", quoted(text)))),
    }
}

#[cold]
pub fn too_far() -> Error {
    Error::input(format!(
        "a coordinate is past the limit of {COORDINATE_LIMIT} from the origin"
    ))
}
