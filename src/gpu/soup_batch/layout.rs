//! The sizes of a batch's texture and buffers.

use dihedra_core::grid::Size;
use dihedra_core::rule::Rule;

use super::shapes::{MOST_SHAPES, ShapeTable};
use crate::gpu::small_tiles::{self, SIDE, texel_bytes, tile_bytes};
use crate::gpu::{GateSet, Gpu};

pub const TILES_ACROSS: u32 = 32;
pub const TILES: u64 = (TILES_ACROSS * TILES_ACROSS) as u64;

/// The tile that holds the origin, and the origin's column and row among all of a soup's cells.
pub const ORIGIN_TILE: i32 = 16;
pub const ORIGIN_CELL: i64 = ORIGIN_TILE as i64 * SIDE as i64 - small_tiles::ORIGIN;

/// Two for each tile. The spare ones keep the soups' middles from all falling on the same lines of a cache.
pub const SLOTS_PER_SOUP: u64 = 2 * TILES + 14;

/// The size of the `State` of `soup_batch/state.wgsl`.
pub const STATE_BYTES: u64 = 80 + STATE_TEXELS as u64 * 16 + 64 * 16 + 2 * ShapeTable::MOST_GROUPS as u64 * 8;
pub const STATE_TEXELS: u32 = 2 * (TILES_ACROSS + 1) + 10;

/// The widths of the textures of states and of steps.
pub const STATES_PER_ROW: u32 = 8;
pub const STEPS_PER_ROW: u32 = 4096;

/// The fields of `Input` before its words, and those of `Output` before its counts.
pub const INPUT_HEAD_WORDS: usize = 10;
pub const OUTPUT_HEAD_WORDS: usize = 3;

/// The words of a soup's record before its ships and tiles.
pub const HEADER_WORDS: usize = 11;

/// The words of a tile in a record: its place, and its rows.
pub fn tile_words(planes: usize) -> usize {
    1 + planes * SIDE / 2
}

/// The words of a start before its seed or its cells.
pub const START_HEAD_WORDS: usize = 3;

/// The queue of starts takes no more than this, however large they are.
const MOST_QUEUE_WORDS: usize = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub soups: u64,
    pub gate_set: GateSet,
    pub planes: usize,
    pub slots_per_row: u32,
    tile_bytes: u64,
    pub start_words: usize,
}

impl Layout {
    /// As many soups as are wanted and fit the adapter's limits. `given` is the size of the cells that each
    /// start brings, if it brings cells and not a seed.
    pub fn new(gpu: &Gpu, rule: &Rule, given: Option<Size>, wanted: u64, gate_set: GateSet) -> Self {
        let limits = gpu.device.limits();
        let side = limits.max_texture_dimension_2d.min(1 << 14);
        let planes = usize::from(rule.planes());
        let cell_words = given.map_or(0, |size| size.width.div_ceil(32) * size.height) as usize * planes;
        let mut layout = Self {
            soups: 1,
            gate_set,
            planes,
            slots_per_row: 1 << (side * texel_bytes(gpu) / tile_bytes(rule)).ilog2(),
            tile_bytes: tile_bytes(rule).into(),
            start_words: START_HEAD_WORDS + cell_words.max(2),
        };
        let by_texture = u64::from(layout.slots_per_row) * u64::from(side) / SLOTS_PER_SOUP;
        let by_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / (8 * TILES);
        let by_memory = gpu
            .capacity
            .memory
            .map_or(u64::MAX, |bytes| bytes / layout.bytes_per_soup());
        layout.soups = wanted.min(by_texture).min(by_buffer).min(by_memory);
        layout
    }

    /// Its tiles, its state, and its share of the three lists of jobs and reports.
    fn bytes_per_soup(&self) -> u64 {
        SLOTS_PER_SOUP * self.tile_bytes + STATE_BYTES + 16 * TILES
    }

    /// Without the table of shapes, which has a fixed size and counts as the program's own memory.
    pub fn bytes(&self) -> u64 {
        self.soups * self.bytes_per_soup()
    }

    pub fn texture_rows(&self) -> u32 {
        (self.soups * SLOTS_PER_SOUP).div_ceil(self.slots_per_row.into()) as u32
    }

    /// A power of two, so that the queue's counters can wrap.
    pub fn queue_length(&self) -> usize {
        1 << (4 * self.soups as usize)
            .min(MOST_QUEUE_WORDS / self.start_words)
            .ilog2()
    }

    pub fn input_words(&self) -> usize {
        INPUT_HEAD_WORDS + self.soups as usize + self.queue_length() * self.start_words
    }

    /// Enough for a soup that fills all its tiles, and for the usual records of a submission.
    pub fn output_words(&self) -> usize {
        let largest = HEADER_WORDS + (TILES as usize + 64) * tile_words(self.planes);
        OUTPUT_HEAD_WORDS + MOST_SHAPES + largest + self.soups as usize * 128 * self.planes
    }
}
