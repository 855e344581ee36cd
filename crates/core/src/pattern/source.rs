//! Where writers get their cells.

use std::sync::Arc;

use super::limits;
use super::model::Header;
use super::numbered_nodes::file_shape;
use super::run_list::RunList;
use crate::error::{Error, Result};
use crate::grid::tree::{self, Nodes, Quadtree, QuadtreeBuilder};
use crate::grid::{Cells, Patch, Point, Rect, Run, Size, Space, planes_for};

/// The widest and highest that a source's patch can be.
pub const LARGEST_PATCH: Size = Size::new(128, 256);

/// The most rows of pieces that are held while a tree's cells are listed.
const HELD_ROWS: usize = 1 << 20;

/// Cells that can be handed over a few at a time, so that a huge grid is never copied whole.
pub trait CellSource {
    /// The smallest rectangle around the live cells.
    fn bounds(&mut self) -> Result<Option<Rect>>;

    /// The live runs in reading order. Touching runs of one state may come unmerged.
    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()>;

    /// From the top down, patches that lie side by side in the same rows. It returns false at once unless the cells
    /// are kept in patches.
    fn for_each_band(&mut self, _take: &mut dyn FnMut(&[Patch]) -> Result<()>) -> Result<bool> {
        Ok(false)
    }

    /// Disjoint patches that hold all the live cells, in any order, each at most 128 wide and 256 high.
    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()>;

    /// The cells as a tree, if they are kept as one. There may then be too many for the two methods above.
    fn tree(&mut self) -> Result<Option<Arc<Quadtree>>> {
        Ok(None)
    }

    /// The number of live cells, if that is known without going through them one by one.
    fn known_population(&mut self) -> Option<u128> {
        None
    }
}

impl CellSource for Arc<Quadtree> {
    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(Quadtree::bounds(self))
    }

    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        let planes = self.shape().planes;
        // Low pieces keep a band small.
        let pieces = tree::pieces(&**self, self.root(), Size::new(128, 128), Space::Infinite.area())?;
        for band in pieces.chunk_by(|a, b| a.top == b.top) {
            // A very long band is taken a few rows at a time.
            let rows = (HELD_ROWS / band.len()).clamp(1, 128);
            let (top, end) = (band[0].top, band[0].bottom);
            for top in (top..end).step_by(rows) {
                let bottom = end.min(top + rows as i64);
                let mut patches = band
                    .iter()
                    .filter_map(|&piece| self.patch(Rect { top, bottom, ..piece }, planes).cropped());
                match rows {
                    1 => patches.try_for_each(|patch| patch.runs_in_row(top, &mut *take))?,
                    _ => Patch::runs_across(patches.collect::<Vec<_>>().iter(), &mut *take)?,
                }
            }
        }
        Ok(())
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        let pieces = tree::pieces(&**self, self.root(), LARGEST_PATCH, Space::Infinite.area())?;
        pieces
            .into_iter()
            .try_for_each(|piece| take(&self.patch(piece, self.shape().planes)))
    }

    fn tree(&mut self) -> Result<Option<Arc<Quadtree>>> {
        Ok(Some(self.clone()))
    }
}

impl CellSource for Cells {
    fn known_population(&mut self) -> Option<u128> {
        Some(self.population().into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(Cells::bounds(self))
    }

    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.runs().iter().try_for_each(|&run| take(run))
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        let Some(bounds) = Cells::bounds(self) else {
            return Ok(());
        };
        let planes = planes_for(u16::from(self.highest_state()) + 1);
        self.patches(bounds, LARGEST_PATCH, planes)
            .try_for_each(|patch| take(&patch))
    }
}

impl CellSource for Patch {
    fn known_population(&mut self) -> Option<u128> {
        Some(self.population().into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(Patch::bounds(self))
    }

    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        Patch::runs_across([&*self].into_iter(), take)
    }

    fn for_each_band(&mut self, take: &mut dyn FnMut(&[Patch]) -> Result<()>) -> Result<bool> {
        take(std::slice::from_ref(self)).map(|()| true)
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        let live = Patch::bounds(self).unwrap_or_default();
        (self.patches(live, LARGEST_PATCH, self.planes())).try_for_each(|patch| take(&patch))
    }
}

/// A tree's cells, if they take at most `memory` bytes.
pub fn unpacked_tree(mut tree: Arc<Quadtree>, memory: u64) -> Result<Cells> {
    // Runs are handed over in parts, one or more for each square with live cells, of at most 128 cells each.
    let population = tree.population();
    let squares = tree::count_squares(&*tree, tree.root(), 7, Space::Infinite.area());
    let runs = tree.least_runs().max(squares).max(population / 128);
    if runs > u128::from(memory) / size_of::<Run>() as u128 {
        return Err(limits::too_big(
            format!("to be listed, its {population} live cells need"),
            memory,
        ));
    }
    let mut runs = RunList::new(memory);
    tree.for_each_run(&mut |run| runs.push(run))?;
    Ok(runs.into_cells())
}

/// The cells as a tree, if that takes at most `memory` bytes.
pub fn tree_of(cells: &Cells, planes: u8, memory: u64) -> Result<Arc<Quadtree>> {
    let mut builder = QuadtreeBuilder::new(file_shape(planes), memory);
    let root = tree::from_runs(cells, &mut builder)?;
    builder.finish(root).map(Arc::new)
}

pub fn for_each_merged_run(
    source: &mut dyn CellSource,
    mut take: impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let mut waiting: Option<Run> = None;
    source.for_each_run(
        &mut |run| match waiting.as_mut().is_some_and(|waiting| waiting.absorb(run)) {
            true => Ok(()),
            false => waiting.replace(run).map_or(Ok(()), &mut take),
        },
    )?;
    waiting.map_or(Ok(()), take)
}

/// The area to write in a format that stores every dead cell: all of a bounded grid if it is small enough,
/// or else the box around the live cells.
pub fn dense_frame(header: &Header, source: &mut dyn CellSource) -> Result<Rect> {
    if let Some(grid) = header
        .space
        .and_then(Space::size)
        .filter(|&size| limits::is_dense_size(size))
    {
        return Ok(grid.centred());
    }
    let live = header.frame_around(source.bounds()?);
    if !limits::is_dense_size(live.size()) {
        return Err(Error::input(format!(
            "the pattern spans {}, and this format stops at {} cells and {} a side; use .rle, .mc or .dihedra",
            live.size(),
            limits::DENSE_CELLS,
            limits::DENSE_SIDE
        )));
    }
    Ok(live)
}

/// Hands over every row of `frame`, a state a byte.
pub fn for_each_row(
    source: &mut dyn CellSource,
    frame: Rect,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut row = vec![0; frame.size().width as usize];
    let mut y = frame.top;
    let mut finish_rows_above = |next: i64, row: &mut [u8]| {
        while y < next {
            take(row)?;
            row.fill(0);
            y += 1;
        }
        Ok(())
    };
    let mut take_band = |band: &[Patch]| {
        let rows = band[0].area();
        for y in rows.top.max(frame.top)..rows.bottom.min(frame.bottom) {
            finish_rows_above(y, &mut row)?;
            band.iter()
                .for_each(|patch| patch.read_row(Point::new(frame.left, y), &mut row));
        }
        Ok(())
    };
    if source.for_each_band(&mut take_band)? {
        return finish_rows_above(frame.bottom, &mut row);
    }
    source.for_each_run(&mut |run| {
        if !frame.covers(Rect {
            left: run.x,
            top: run.y,
            right: run.end(),
            bottom: run.y + 1,
        }) {
            return Err(Error::failed(format!(
                "the cell at ({}, {}) is outside the grid",
                run.x, run.y
            )));
        }
        finish_rows_above(run.y, &mut row)?;
        row[(run.x - frame.left) as usize..][..run.len as usize].fill(run.state);
        Ok(())
    })?;
    finish_rows_above(frame.bottom, &mut row)
}
