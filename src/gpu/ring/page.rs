//! A ring's recent generations, one a row, on a board that can be drawn like any other.

use std::ops::Range;

use crate::error::Result;
use crate::gpu::board::{Change, Fill, Survey, TILE, TileMap};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Board, Gpu};
use crate::grid::{Point, Size, Space};
use crate::rule::Rule;

/// A page is square, until that would take more than 64 million cells.
pub fn page_rows(cells: u64) -> u64 {
    cells.min(((1 << 26) / cells).max(TILE.height))
}

pub struct Page {
    board: Board,
    size: Size,
    /// The generation of the first row.
    first: Option<u64>,
    survey: Option<Survey>,
}

impl Page {
    pub fn new(gpu: &Gpu, rule: Rule, cells: u64) -> Result<Self> {
        let size = Size::new(cells, page_rows(cells));
        // Unshifted, so that each texel of the ring is one row of one tile.
        let board = Board::with_map(gpu, rule, TileMap::shifted(Space::Dead(size), Point::default()))?;
        Ok(Self { board, size, first: None, survey: None })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn rows(&self) -> u64 {
        self.size.height
    }

    /// The rows no longer lead up to the ring as it is.
    pub fn forget(&mut self) {
        self.first = None;
    }

    /// Starts a blank page at generation `first`, unless this is it; says whether it did.
    pub fn turn_to(&mut self, first: u64, recorder: &mut Recorder) -> Result<bool> {
        let turns = self.first.replace(first) != Some(first);
        if turns {
            recorder.allowance = f64::INFINITY;
            Fill::new(&mut self.board, None)?.record(&mut self.board, recorder);
        }
        Ok(turns)
    }

    /// Notes that `rows` are being written, and returns the slabs that hold them.
    pub fn touch(&mut self, rows: Range<u32>) -> Range<usize> {
        let (columns, height) = (self.size.width.div_ceil(TILE.width) as u32, TILE.height as u32);
        let tiles = rows.start / height * columns..rows.end.div_ceil(height) * columns;
        for tile in tiles.clone() {
            let top = (tile / columns * height) as i32;
            let bands = Change::bands_of((rows.start as i32 - top).max(0)..rows.end as i32 - top);
            self.board.mark_stale(tile, Change::blocks_of(bands));
        }
        self.board.touch();
        self.board.pool.locate(tiles.start).0..self.board.pool.locate(tiles.end - 1).0 + 1
    }

    pub fn survey(&mut self, recorder: &mut Recorder) {
        recorder.allowance = f64::INFINITY;
        self.survey.insert(Survey::new(&mut self.board, false)).record(&mut self.board, recorder);
    }

    pub fn finish_survey(&mut self) -> Result<()> {
        self.survey.take().map_or(Ok(()), |survey| survey.finish(&mut self.board).map(drop))
    }
}
