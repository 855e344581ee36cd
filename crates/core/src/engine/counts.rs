//! What a zoomed-out picture is made from: how many live cells lie under each pixel.

use super::pieces::anchor;
use crate::grid::{Patch, Point, Rect, Run, Size, Space};
use crate::rule::Rule;

/// The live cells in each square block of a picture, where a block is 2^shift cells a side.
///
/// A block has two counts: the states of [`Rule::first_hue`], and the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockCounts {
    anchor: Point,
    shift: u32,
    first_hue: u64,
    /// A count of 1 stands for 2^this cells.
    unit_bits: u32,
    /// In blocks from the anchor.
    blocks: Rect,
    /// The cells of those blocks that lie in the space.
    cells: Rect,
    /// Row by row.
    counts: Vec<[u64; 2]>,
}

impl BlockCounts {
    /// Zeros for every block of the space that `area` touches. `shift` is 1 to 60, as a camera's is.
    pub fn new(rule: &Rule, space: Space, area: Rect, shift: u32) -> Self {
        let anchor = anchor(space);
        let blocks = area
            .intersection(space.area())
            .map_or(Rect::default(), |area| Rect {
                left: (area.left - anchor.x) >> shift,
                top: (area.top - anchor.y) >> shift,
                right: ((area.right - 1 - anchor.x) >> shift) + 1,
                bottom: ((area.bottom - 1 - anchor.y) >> shift) + 1,
            });
        let cells = Rect {
            left: anchor.x + (blocks.left << shift),
            top: anchor.y + (blocks.top << shift),
            right: anchor.x + (blocks.right << shift),
            bottom: anchor.y + (blocks.bottom << shift),
        };
        Self {
            anchor,
            shift,
            first_hue: rule.first_hue(),
            unit_bits: 0,
            blocks,
            cells: cells.intersection(space.area()).unwrap_or_default(),
            counts: vec![[0; 2]; blocks.size().cells() as usize],
        }
    }

    /// For a population of 2^64 or more: counts in units so large that a full block's count fits, rounded up.
    pub fn coarsen(&mut self) {
        self.unit_bits = (2 * self.shift).saturating_sub(62);
    }

    pub fn unit_bits(&self) -> u32 {
        self.unit_bits
    }

    /// The cells that are counted.
    pub fn cells(&self) -> Rect {
        self.cells
    }

    /// Which blocks these are, numbered from the [`anchor`].
    pub fn blocks(&self) -> Rect {
        self.blocks
    }

    pub fn shift(&self) -> u32 {
        self.shift
    }

    /// Row by row.
    pub fn counts(&self) -> &[[u64; 2]] {
        &self.counts
    }

    pub fn counts_mut(&mut self) -> &mut [[u64; 2]] {
        &mut self.counts
    }

    /// Adds to one of a block's two counts, if it is one of these blocks.
    pub fn add_to_block(&mut self, block: Point, hue: usize, cells: u128) {
        if self.blocks.contains(block) {
            let row_start = (block.y - self.blocks.top) * (self.blocks.right - self.blocks.left);
            let count = &mut self.counts[(row_start + block.x - self.blocks.left) as usize][hue];
            *count += cells.div_ceil(1 << self.unit_bits) as u64;
        }
    }

    /// Counts the part of a run that lies in these blocks.
    pub fn add_run(&mut self, run: Run) {
        if run.state != 0 {
            self.add_row(run, |from, to| (to - from) as u64);
        }
    }

    /// Adds cells that lie within `row` and have its state. `count` says how many there are between two columns.
    fn add_row(&mut self, row: Run, count: impl Fn(i64, i64) -> u64) {
        let area = Rect::at(Point::new(row.x, row.y), Size::new(row.len.into(), 1));
        let Some(inside) = area.intersection(self.cells) else {
            return;
        };
        let hue = usize::from(self.first_hue.unbounded_shr(row.state.into()) & 1 == 0);
        let block_row = ((row.y - self.anchor.y) >> self.shift) - self.blocks.top;
        let row_start = block_row * (self.blocks.right - self.blocks.left);
        let mut x = inside.left;
        while x < inside.right {
            let block = (x - self.anchor.x) >> self.shift;
            let next = self.anchor.x + ((block + 1) << self.shift).min(inside.right - self.anchor.x);
            self.counts[(row_start + block - self.blocks.left) as usize][hue] += count(x, next);
            x = next;
        }
    }

    pub fn add_patch(&mut self, patch: &Patch) {
        if patch.planes() > 1 {
            return patch.for_each_run(|run| self.add_run(run));
        }
        for (at, live) in patch.live_words() {
            let word = Run {
                len: u128::BITS,
                ..Run::cell(at, 1)
            };
            self.add_row(word, |from, to| {
                (live >> (from - at.x) << (128 - (to - from))).count_ones().into()
            });
        }
    }
}
