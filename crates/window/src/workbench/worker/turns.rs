//! Rotates and flips cells: squares by a quarter turn, and hexagons by a sixth.

use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point, Rect, Run};

use super::area::{MOST_CELLS, too_large};
use crate::workbench::command::Turn;

fn turned_offset(x: i64, y: i64, turn: Turn, is_hexagonal: bool) -> Point {
    let (x, y) = match (turn, is_hexagonal) {
        (Turn::Left, false) => (y, -x),
        (Turn::Right, false) => (-y, x),
        (Turn::FlipX, false) => (-x, y),
        (Turn::FlipY, false) => (x, -y),
        (Turn::Left, true) => (y, y - x),
        (Turn::Right, true) => (x - y, x),
        (Turn::FlipX, true) => (y - x, y),
        (Turn::FlipY, true) => (x - y, -y),
    };
    Point::new(x, y)
}

/// The cells of `area`, turned about its middle, and the area that they then have. A turned area of hexagons is no
/// box of rows and columns, so that one is the box around its live cells.
pub fn turned(cells: &Cells, area: Rect, turn: Turn, is_hexagonal: bool) -> Result<(Cells, Rect)> {
    if cells.population() > MOST_CELLS {
        return Err(too_large("the pattern"));
    }
    let place = |x: i64, y: i64| turned_offset(x - area.left, y - area.top, turn, is_hexagonal);
    // A flip keeps each row a row, so its runs stay whole. A rotation takes them apart.
    let longest_piece = if matches!(turn, Turn::FlipX | Turn::FlipY) {
        u32::MAX
    } else {
        1
    };
    let count = cells
        .runs()
        .iter()
        .map(|run| run.len.div_ceil(longest_piece) as usize)
        .sum();
    let mut pieces = Vec::with_capacity(count);
    for run in cells.runs() {
        let len = run.len.min(longest_piece);
        pieces.extend((run.x..run.end()).step_by(len as usize).map(|x| {
            let [first, last] = [x, x + i64::from(len) - 1].map(|x| place(x, run.y));
            Run {
                x: first.x.min(last.x),
                y: first.y,
                len,
                state: run.state,
            }
        }));
    }
    // No two overlap, so this sort will do, and it needs no second list.
    pieces.sort_unstable_by_key(|run| (run.y, run.x));
    let mut cells = Cells::from_unordered(pieces);
    let whole = Rect::cell(Point::default()).union(Rect::cell(place(area.right - 1, area.bottom - 1)));
    let to = if is_hexagonal {
        cells.bounds().unwrap_or(area)
    } else {
        whole
    };
    // Rounding towards zero makes opposite turns cancel.
    let shift = |before: u64, after: u64| (before as i64 - after as i64) / 2;
    let corner = Point::new(
        area.left + shift(area.size().width, to.size().width),
        area.top + shift(area.size().height, to.size().height),
    );
    cells.translate(Point::new(corner.x - to.left, corner.y - to.top));
    Ok((cells, Rect::at(corner, to.size())))
}
