//! What the shaders in `common` share with the host: tiles, soups and look-up tables.

use super::vec2;
use crate::gpu::tile::{self, TILE};

shared! {
    const TILE_COLUMNS: i32 = TILE.width as i32;
    const TILE_ROWS: i32 = TILE.height as i32;
    const BLOCKS: usize = tile::BLOCKS;
    const BLOCK_ROWS: i32 = TILE_ROWS / BLOCKS as i32;
    const BAND_ROWS: i32 = tile::BAND_ROWS as i32;

    /// A slot packs a tile's place in the textures: its column, and from these bits up its row, its first layer and
    /// its slab.
    const SLOT_ROW: u32 = 6;
    const SLOT_LAYER: u32 = 12;
    const SLOT_SLAB: u32 = 24;

    /// The workgroup of a kernel that has one item for each lane.
    const WORKGROUP_LANES: u32 = 64;

    /// The entries of a Cayley table. The largest group has 64 elements.
    const PRODUCTS: usize = 64 * 64;

    struct Seeded {
        seed: vec2<u32>,
        /// A cell is drawn when 24 random bits fall below this.
        threshold: u32,
        /// A drawn cell gets a state below this; with 0, it gets state 1.
        choices: u32,
    }

    /// One copy of the source of a symmetric soup. It has at (x, y) the source's cell `origin + signs * (x, y)`.
    struct SourceCopy {
        origin: vec2<i32>,
        signs: vec2<i32>,
        swaps_axes: u32,
        /// With 1 or -1, it has only the source's cells on one side of the diagonal.
        half: i32,
        padding: vec2<u32>,
    }

    struct Soup {
        seeded: Seeded,
        source_size: vec2<u32>,
        copy_count: u32,
        padding: u32,
        .."copies: array<SourceCopy>,"
    }
}
