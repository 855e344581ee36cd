//! Tells a compact blob from cells that lie along lines, without stepping.

use crate::analysis::objects::range_of;
use crate::grid::Cells;
use crate::rule::Rule;

/// A tile is 2^4 times the rule's range a side: ash fills most of them, and a ship takes one or two.
const TILE_LEVEL: u32 = 4;

/// Whether the cells lie mostly along a few lines. Any pattern that has grown linearly for long does.
///
/// The tiles with live cells are counted against the square of their spread. The outermost tenth on each side is
/// left out of that, so that a few escaping ships do not make a blob look long.
pub fn is_drawn_out(rule: &Rule, cells: &Cells) -> bool {
    let level = TILE_LEVEL + range_of(rule).ilog2();
    let (mut columns, mut rows) = (Vec::with_capacity(512), Vec::with_capacity(512));
    // The last tile seen in each column. Distant columns share an entry, which at worst counts a tile twice.
    let mut seen = [(i64::MIN, i64::MIN); 256];
    for run in cells.runs() {
        let row = run.y >> level;
        for column in run.x >> level..((run.end() - 1) >> level) + 1 {
            if std::mem::replace(&mut seen[usize::from(column as u8)], (column, row)) != (column, row) {
                columns.push(column);
                rows.push(row);
            }
        }
    }
    let tiles = columns.len();
    if tiles == 0 {
        return false;
    }
    let (low, high) = (tiles / 10, tiles - 1 - tiles / 10);
    let [left, right] = [low, high].map(|rank| *columns.select_nth_unstable(rank).1);
    let spread = right.abs_diff(left).max(rows[high].abs_diff(rows[low]));
    // A disc has about 1.6 times the square of its spread.
    2 * tiles as u64 <= spread.saturating_mul(spread)
}
