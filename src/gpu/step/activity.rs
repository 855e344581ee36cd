//! Which rows can change next, so that the rest are skipped.
//!
//! The two textures hold generations t and t - K. Where they agree within G cells of a cell, that cell is
//! the same at every multiple of K up to t + G, and both textures already hold it. So only the rows near a
//! difference are stepped, and on the plane only they and the live cells need tiles.

use crate::error::Result;
use crate::gpu::Board;
use crate::gpu::board::{Change, Key, TileMap};

/// Tiles in order, each with the bands of its rows that are to be stepped.
pub type Rows = Vec<(u32, u64)>;

/// What is known about where the two textures differ.
pub enum Activity {
    Anywhere,
    Within {
        changes: Vec<Change>,
        /// The generations between the textures.
        depth: u32,
    },
}

impl Activity {
    /// An empty board in both textures.
    pub const NONE: Self = Self::Within { changes: Vec::new(), depth: 1 };

    pub fn note_edits(&mut self, edits: Vec<Change>) {
        if let Self::Within { changes, .. } = self {
            changes.extend(edits);
        }
    }

    /// After `rows` were stepped and nobody looked.
    pub fn unknown_in(board: &Board, rows: &Rows, depth: u32) -> Self {
        let whole_width = |&(tile, bands): &(u32, u64)| Change {
            tile,
            bands,
            columns: board.map.used(board.map.key(tile)).columns,
        };
        Self::Within { changes: rows.iter().map(whole_width).collect(), depth }
    }

    /// The changes to allow for before steps of `depth`, or none if it is simpler to step everything.
    /// The board must be freshly surveyed.
    pub fn changes_for(&mut self, board: &Board, next_depth: u32) -> Option<&[Change]> {
        let everything =
            || board.map.tiles().map(|tile| Change::covering(tile, board.map.used(board.map.key(tile))));
        match self {
            Self::Anywhere if board.map.fixed_tiles().is_some() => return None,
            Self::Anywhere => *self = Self::Within { changes: everything().collect(), depth: 1 },
            // Standing still over one span says nothing about a shorter one. But empty space stays empty.
            Self::Within { changes, depth } if !next_depth.is_multiple_of(*depth) => {
                let live = |whole: Change| Change {
                    bands: whole.bands & Change::bands_of_blocks(board.live_blocks(whole.tile)),
                    ..whole
                };
                changes.extend(everything().map(live).filter(|change| change.bands != 0));
                *depth = 1;
            }
            Self::Within { .. } => {}
        }
        let Self::Within { changes, .. } = self else { return None };
        let changed_bands: u128 = changes.iter().map(|change| u128::from(change.bands.count_ones())).sum();
        let nearly_all = board.map.fixed_tiles().is_some_and(|tiles| changed_bands > tiles * 48);
        (!nearly_all).then_some(changes)
    }
}

pub fn all_rows(board: &Board) -> Rows {
    board.map.tiles().map(|tile| (tile, Change::bands_of(board.map.used(board.map.key(tile)).rows))).collect()
}

/// The rows within `reach` cells of a change. On the plane, this makes the tiles that they need.
pub fn rows_near(board: &mut Board, changes: &[Change], reach: u32) -> Result<Rows> {
    debug_assert!(reach <= TileMap::REACH);
    let reach = reach as i32;
    let mut rows = Rows::new();
    for change in changes.iter().filter(|change| change.bands != 0) {
        let key = board.map.key(change.tile);
        let used = board.map.used(key);
        let spread =
            (0..(reach + Change::BAND - 1) / Change::BAND).fold(change.bands, |b, _| b | b << 1 | b >> 1);
        let top = change.bands.trailing_zeros() as i32 * Change::BAND;
        let bottom = (64 - change.bands.leading_zeros()) as i32 * Change::BAND;
        let (over_top, over_bottom) = (used.rows.start + reach - top, bottom + reach - used.rows.end);
        let leftmost = -i64::from(change.columns.start - reach < used.columns.start);
        let rightmost = i64::from(change.columns.end + reach > used.columns.end);
        for dy in -i64::from(over_top > 0)..=i64::from(over_bottom > 0) {
            for dx in leftmost..=rightmost {
                let Some(near): Option<Key> = board.map.neighbour(key, dx, dy) else { continue };
                let there = board.map.used(near).rows;
                let bands = match dy {
                    -1 => Change::bands_of((there.end - over_top).max(0)..there.end),
                    0 => spread,
                    _ => Change::bands_of(there.start..there.start + over_bottom),
                };
                rows.push((board.claim(near)?, bands & Change::bands_of(there)));
            }
        }
    }
    rows.sort_unstable_by_key(|&(tile, _)| tile);
    rows.dedup_by(|next, kept| {
        kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    Ok(rows)
}
