//! The dimensions of a tile, the unit in which a board stores cells.

use dihedra_core::engine::PIECE;
use dihedra_core::grid::Size;

pub const TILE: Size = PIECE;

/// A tile's live cells are counted in this many blocks of rows.
pub const BLOCKS: usize = 8;

/// Changes are tracked in bands of this many rows.
pub const BAND_ROWS: u32 = 8;
pub const BANDS: u32 = TILE.height as u32 / BAND_ROWS;

/// One bit of every cell of a tile.
const PLANE_BYTES: u64 = TILE.width * TILE.height / 8;

/// A word for each 32x32 square of a tile.
pub const DENSITY_BYTES: u64 = 16 * BLOCKS as u64;

/// The memory that a tile needs: both textures, both copies of its densities, and its share of the tables.
pub fn tile_bytes(planes: u8) -> u64 {
    2 * PLANE_BYTES * u64::from(planes) + 2 * DENSITY_BYTES + 512
}
