//! Converts between cells and small tiles. A tile is 16 rows of 16 bits for each plane, with the lowest bit
//! leftmost.

use std::collections::BTreeMap;

use super::lattice::Place;
use crate::grid::{Cells, Run};

pub const SIDE: usize = 16;

/// The lattice starts here, so that a 16x16 soup around the origin is one tile.
const ORIGIN: i64 = -8;

/// The rows of each tile that has live cells.
pub fn pack(cells: &Cells, planes: usize) -> BTreeMap<Place, Vec<u16>> {
    let mut tiles = BTreeMap::new();
    let split = |at: i64| {
        (
            (at - ORIGIN).div_euclid(SIDE as i64),
            (at - ORIGIN).rem_euclid(SIDE as i64),
        )
    };
    for run in cells.runs() {
        let (down, row) = split(run.y);
        let mut x = run.x;
        while x < run.end() {
            let (across, column) = split(x);
            let len = (run.end() - x).min(SIDE as i64 - column);
            let rows = tiles
                .entry((across as i32, down as i32))
                .or_insert_with(|| vec![0; planes * SIDE]);
            for plane in (0..planes).filter(|plane| run.state >> plane & 1 == 1) {
                rows[plane * SIDE + row as usize] |= u16::MAX >> (SIDE as i64 - len) << column;
            }
            x += len;
        }
    }
    tiles
}

fn live_bits(rows: &[u16], row: usize) -> u16 {
    rows.chunks(SIDE).fold(0, |live, plane| live | plane[row])
}

pub fn population(rows: &[u16]) -> u16 {
    (0..SIDE)
        .map(|row| live_bits(rows, row).count_ones() as u16)
        .sum()
}

/// `tiles` are in reading order.
pub fn unpack(tiles: &[(Place, &[u16])]) -> Cells {
    let mut cells = Cells::default();
    for band in tiles.chunk_by(|(a, _), (b, _)| a.1 == b.1) {
        for row in 0..SIDE {
            for &((across, down), rows) in band {
                let [left, top] = [across, down].map(|tile| ORIGIN + i64::from(tile) * SIDE as i64);
                let mut live = live_bits(rows, row);
                while live != 0 {
                    let column = live.trailing_zeros();
                    live &= live - 1;
                    let bits = rows.chunks(SIDE).map(|plane| (plane[row] >> column & 1) as u8);
                    let state = bits.rfold(0, |state, bit| state << 1 | bit);
                    cells.push(Run {
                        x: left + i64::from(column),
                        y: top + row as i64,
                        len: 1,
                        state,
                    });
                }
            }
        }
    }
    cells
}
