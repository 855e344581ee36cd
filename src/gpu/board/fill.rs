//! Replaces all of a board's cells with a soup, or with nothing.

use dihedra_core::error::Result;
use dihedra_core::grid::{Rect, Soup};

use super::kernels::halves;
use super::{Board, too_large};
use crate::gpu::chunked_dispatch::{Batch, ChunkedDispatch};
use crate::gpu::layouts::board::{Edit, TileFill};
use crate::gpu::layouts::common::WORKGROUP_LANES;
use crate::gpu::recorder::Recorder;
use crate::gpu::soup::{for_soup, soup_buffer};
use crate::gpu::tile::{BLOCKS, TILE};

/// A fill under way. It is made in the back texture, so no frame shows half of it.
pub struct Fill {
    dispatch: ChunkedDispatch<usize>,
    soup: wgpu::Buffer,
    /// The plane's new tiles.
    claimed: Vec<Edit>,
}

impl Board {
    /// Replaces the plane with an empty one that has the tiles for `area`. If they do not fit, it stays as it was.
    pub(in crate::gpu) async fn renew_plane(&mut self, area: Rect) -> Result<()> {
        let mut fresh = Self::new(&self.gpu, &self.rule, self.space()).await?;
        let tiles = fresh.map.places_touching(area);
        if fresh.reserve(tiles).await.is_err() {
            drop(fresh);
            let what = format!("a {} soup", area.size());
            return Err(too_large(&self.gpu, &self.rule, &what, tiles).await);
        }
        for key in fresh.map.keys_touching(area) {
            fresh.claim(key).await?;
        }
        fresh.counts_states = self.counts_states;
        *self = fresh;
        Ok(())
    }
}

impl Fill {
    /// A plane must have been [renewed](Board::renew_plane) for the soup.
    pub fn new(board: &Board, soup: Option<&Soup>) -> Self {
        let area = soup.map(|soup| soup.area).unwrap_or_default();
        let map = &board.map;
        let pool = &board.pool;
        let inside = area.intersection(board.space().area()).unwrap_or_default();
        let fill = |&tile: &u32| {
            let corner = map.corner(map.key(tile));
            let part = map.part(map.key(tile), inside);
            TileFill {
                offset: [(corner.x - area.left) as u32, (corner.y - area.top) as u32],
                slot: pool.shape.slot(tile),
                columns: halves(part.columns.start, part.columns.end),
                rows: halves(part.rows.start, part.rows.end),
                padding: 0,
            }
        };
        let cost_each = TILE.height as f64 * if soup.is_some() { 32.0 } else { 4.0 };
        let batch = |(slab, tiles): (usize, &[u32])| {
            Batch::new(
                &board.gpu,
                &tiles.iter().map(fill).collect::<Vec<_>>(),
                cost_each,
                slab,
            )
        };
        let tiles: Vec<u32> = map.tiles().collect();
        let batches = pool.by_slab(&tiles, |&tile| tile).map(batch).collect();
        let pipeline = board
            .gpu
            .pipeline(for_soup(board.cell_shader("board/fill.wgsl"), soup));
        let claimed = tiles.iter().filter(|_| board.is_plane());
        Self {
            dispatch: ChunkedDispatch::new(pipeline, WORKGROUP_LANES / BLOCKS as u32, batches),
            soup: soup_buffer(&board.gpu, &board.rule, soup),
            claimed: claimed
                .map(|&tile| board.edit_of(tile, map.part(map.key(tile), inside)))
                .collect(),
        }
    }

    /// Records as much as fits. Returns true once the whole fill is recorded and has become the front
    /// texture.
    pub fn record(&mut self, board: &mut Board, recorder: &mut Recorder) -> bool {
        let done = self
            .dispatch
            .record(recorder, |recorder, pipeline, part, &mut slab| {
                recorder.gpu.bind(
                    "fill a board",
                    pipeline,
                    &[part.items(), board.pool.back(slab), self.soup.as_entire_binding()],
                )
            });
        if done {
            board.flip();
            if board.is_plane() {
                board.mark_edits(&self.claimed, recorder);
            } else {
                board.mark_all_written(recorder);
            }
        }
        done
    }
}
