//! Cells on no engine, for a file that is only converted. Each piece keeps just the box around its live cells.

use std::collections::BTreeMap;

use super::pieces::{PIECE, anchor};
use crate::error::Result;
use crate::grid::{Patch, Point, Rect, Run, Space};
use crate::pattern::{CellSource, too_big};

pub struct CroppedPatches {
    anchor: Point,
    /// By the top and the left of their pieces.
    patches: BTreeMap<(i64, i64), Patch>,
    bytes: usize,
    memory: u64,
}

/// With its key, in a map whose nodes may be half empty.
fn bytes_of(patch: &Patch) -> usize {
    patch.bytes() + size_of::<Patch>() + 2 * size_of::<Point>()
}

impl CroppedPatches {
    pub fn new(space: Space, memory: u64) -> Self {
        Self {
            anchor: anchor(space),
            patches: BTreeMap::new(),
            bytes: 0,
            memory,
        }
    }

    /// Replaces the cells under the patch.
    pub fn write(&mut self, patch: &Patch) -> Result<()> {
        let area = patch.area();
        for piece in area.pieces_from(self.anchor, PIECE) {
            let key = (piece.top, piece.left);
            let cells = match self.patches.remove(&key) {
                None if piece.covers(area) => patch.cropped(),
                old => {
                    let mut cells = Patch::new(piece, patch.planes());
                    self.bytes -= old.as_ref().map_or(0, bytes_of);
                    old.iter()
                        .chain([patch])
                        .for_each(|source| cells.copy_from(source));
                    cells.cropped()
                }
            };
            self.bytes += cells.as_ref().map_or(0, bytes_of);
            self.patches.extend(cells.map(|cells| (key, cells)));
        }
        match self.bytes as u64 > self.memory {
            true => Err(too_big(
                format!("its first {} patches need", self.patches.len()),
                self.memory,
            )),
            false => Ok(()),
        }
    }

    pub fn population(&self) -> u128 {
        self.patches
            .values()
            .map(|patch| u128::from(patch.population()))
            .sum()
    }
}

impl CellSource for CroppedPatches {
    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.patches.values().map(Patch::area).reduce(Rect::union))
    }

    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        let all: Vec<_> = self.patches.iter().collect();
        for band in all.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            Patch::runs_across(band.iter().map(|&(_, patch)| patch), &mut *take)?;
        }
        Ok(())
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        self.patches.values().try_for_each(take)
    }
}
