//! Draws a ring's generations, one a row, as they come. The memory follows the pixels, and not the cells.

use dihedra_core::blocking::block_on;
use dihedra_core::engine::{BlockCounts, PIECE, anchor};
use dihedra_core::error::Result;
use dihedra_core::grid::{Patch, Point, Size, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::Theme;

use super::picture::{Framing, PictureMaker};
use crate::gpu::{Board, Canvas, Drawing, Gpu};

enum Rows {
    /// Each cell has a pixel or more. Rows wait, so that a tile is written once.
    Cells(Box<Board>, Vec<Patch>),
    Counts(BlockCounts),
}

/// A picture of a ring's generations, one a row.
pub struct PagePicture {
    maker: PictureMaker,
    page: Space,
    rows: Rows,
}

impl PagePicture {
    /// For a page of `size` cells.
    pub fn new(gpu: &Gpu, rule: &Rule, size: Size) -> Result<Self> {
        let page = Space::Dead(size);
        let largest = size.width.max(size.height).clamp(1024, Canvas::MAX_SIDE.into()) as u32;
        let framing = Framing::Around(page.area());
        let maker = PictureMaker::framing_space(
            gpu,
            rule,
            page,
            anchor(page),
            framing,
            [largest; 2],
            Theme::default(),
        )?;
        let rows = match maker.camera.zoom().shift() {
            0 => Rows::Cells(Box::new(block_on(Board::new(gpu, rule, page))?), Vec::new()),
            shift => Rows::Counts(BlockCounts::new(rule, page, page.area(), shift)),
        };
        Ok(Self { maker, page, rows })
    }

    /// Puts the ring's cells in this row, counted from 0.
    pub fn add_row(&mut self, row: u64, ring: Patch) -> Result<()> {
        let area = self.page.area();
        let ring = ring.moved_to(Point::new(area.left, area.top + row as i64));
        match &mut self.rows {
            Rows::Counts(counts) => counts.add_patch(&ring),
            Rows::Cells(board, waiting) => {
                waiting.push(ring);
                if waiting.len() as u64 == PIECE.height {
                    block_on(board.write(&std::mem::take(waiting)))?;
                }
            }
        }
        Ok(())
    }

    /// The pixels, and what saves them.
    pub fn finish(mut self) -> Result<(PictureMaker, Vec<u8>)> {
        let pixels = match &mut self.rows {
            Rows::Counts(counts) => self.maker.render_drawing(Drawing::Counted(self.page, counts))?,
            Rows::Cells(board, waiting) => {
                block_on(board.write(waiting))?;
                block_on(board.count())?;
                self.maker.render(board)?
            }
        };
        Ok((self.maker, pixels))
    }
}

#[cfg(test)]
mod tests;
