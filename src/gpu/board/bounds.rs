//! Finds the rectangle around a board's live cells.

use dihedra_core::error::Result;
use dihedra_core::grid::{Patch, Rect};

use super::Board;

/// How many tiles are read at once.
const BATCH: usize = 1024;

impl Board {
    /// The smallest rectangle around the live cells. The board must be counted first.
    /// Only the outermost tiles are read.
    pub async fn bounds(&mut self) -> Result<Option<Rect>> {
        let mut tiles = self.live_areas().await?;
        let Some(outer) = tiles.iter().copied().reduce(Rect::union) else {
            return Ok(None);
        };
        tiles.retain(|tile| {
            tile.left == outer.left
                || tile.top == outer.top
                || tile.right == outer.right
                || tile.bottom == outer.bottom
        });
        let mut found = Vec::new();
        for batch in tiles.chunks(BATCH) {
            found.extend(self.read(batch).await?.iter().filter_map(Patch::bounds));
        }
        Ok(found.into_iter().reduce(Rect::union))
    }
}
