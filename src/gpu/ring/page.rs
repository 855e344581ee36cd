//! A ring's recent generations, one a row, on a board that can be drawn like any other.

use std::collections::BTreeMap;
use std::ops::Range;

use dihedra_core::error::Result;
use dihedra_core::grid::{Point, Size, Space};
use dihedra_core::rule::Rule;

use crate::gpu::board::{Fill, TileMap, UsedPart};
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::TILE;
use crate::gpu::{Board, Gpu};

/// A page is square, until that would take more than 64 million cells.
pub fn page_rows(cells: u64) -> u64 {
    cells.min(((1 << 26) / cells).max(TILE.height))
}

pub struct Page {
    board: Board,
    size: Size,
    /// The generation of the first row.
    first: Option<u64>,
    /// For each row of tiles, its rows that have been written since the last survey.
    written: BTreeMap<u32, Range<i32>>,
}

impl Page {
    pub async fn new(gpu: &Gpu, rule: &Rule, cells: u64) -> Result<Self> {
        let size = Size::new(cells, page_rows(cells));
        // The tiles start at the page's corner, so that each texel of the ring is one row of one tile.
        let board = Board::with_map(gpu, rule, TileMap::shifted(Space::Dead(size), Point::default())).await?;
        Ok(Self {
            board,
            size,
            first: None,
            written: BTreeMap::new(),
        })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn rows(&self) -> u64 {
        self.size.height
    }

    /// Has the page started afresh, because its rows are no longer the history of the ring.
    pub fn forget(&mut self) {
        self.first = None;
    }

    /// Starts a blank page at generation `first`, unless the page already starts there. Returns whether it
    /// did.
    pub fn turn_to(&mut self, first: u64, recorder: &mut Recorder) -> bool {
        let turns = self.first.replace(first) != Some(first);
        if turns {
            recorder.allowance = f64::INFINITY;
            Fill::new(&self.board, None).record(&mut self.board, recorder);
            let pool = &self.board.pool;
            pool.slabs
                .iter()
                .for_each(|slab| recorder.order_writes(&slab.textures[pool.front]));
        }
        turns
    }

    fn columns(&self) -> u32 {
        self.size.width.div_ceil(TILE.width) as u32
    }

    /// Notes that `rows` are being written, and returns the slabs that hold them.
    pub fn note_written(&mut self, rows: Range<u32>) -> Range<usize> {
        let height = TILE.height as u32;
        let tile_rows = rows.start / height..rows.end.div_ceil(height);
        for tile_row in tile_rows.clone() {
            let [start, end] =
                [rows.start, rows.end].map(|row| row.saturating_sub(tile_row * height).min(height) as i32);
            let written = self.written.entry(tile_row).or_insert(start..end);
            *written = written.start.min(start)..written.end.max(end);
        }
        let shape = self.board.pool.shape;
        shape.slab_of(tile_rows.start * self.columns())..shape.slab_of(tile_rows.end * self.columns() - 1) + 1
    }

    /// Counts what was written, for the zoomed-out picture.
    pub fn survey(&mut self, recorder: &mut Recorder) {
        let columns = self.columns();
        let mut edits = Vec::new();
        for (tile_row, rows) in std::mem::take(&mut self.written) {
            let part = || UsedPart {
                columns: 0..TILE.width as i32,
                rows: rows.clone(),
            };
            edits.extend((0..columns).map(|column| self.board.edit_of(tile_row * columns + column, part())));
        }
        self.board.mark_edits(&edits, recorder);
        self.board.record_count(recorder);
    }
}
