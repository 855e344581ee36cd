//! Rotates and flips cells: squares by a quarter turn, and hexagons and triangles by a sixth.

use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point, Rect, Run};
use dihedra_core::rule::{Lattice, Orientation};

use super::area::{MOST_CELLS, too_large};
use crate::workbench::command::Turn;

fn orientation(turn: Turn, lattice: Lattice) -> Orientation {
    let [square, hexagonal] = match turn {
        Turn::Left => [5, 5],
        Turn::Right => [6, 1],
        Turn::FlipX => [1, 11],
        Turn::FlipY => [2, 8],
    };
    match lattice {
        Lattice::Squares | Lattice::Blocks => Orientation::ALL[square],
        Lattice::Hexagons | Lattice::Triangles => Orientation::HEXAGONAL[hexagonal],
    }
}

/// As `Lattice::turned`, for a cell that may be far from the origin. Every lattice repeats after two cells.
fn turned_offset(x: i64, y: i64, turn: Turn, lattice: Lattice) -> Point {
    let near =
        |x: i64, y: i64| <[i32; 2]>::from(lattice.turned(orientation(turn, lattice), (x as i32, y as i32)));
    let [origin, across, down, rest] = [near(0, 0), near(2, 0), near(0, 2), near(x & 1, y & 1)];
    let [x, y] = [0, 1].map(|axis| {
        let step = |to: [i32; 2]| i64::from(to[axis] - origin[axis]);
        i64::from(rest[axis]) + (x >> 1) * step(across) + (y >> 1) * step(down)
    });
    Point::new(x, y)
}

/// The cells of `area`, turned about its middle, and the area that they then have. A turned area of hexagons or
/// triangles is no box of rows and columns, so that one is the box around its live cells. `origin` is an even place.
pub fn turned(
    cells: &Cells,
    area: Rect,
    turn: Turn,
    lattice: Lattice,
    origin: Point,
) -> Result<(Cells, Rect)> {
    if cells.population() > MOST_CELLS {
        return Err(too_large("the pattern"));
    }
    // The nearest shift that keeps triangles and blocks, from the origin of the turn to a place.
    let aligned = |to: Point| {
        let by = lattice.aligned(Point::new(to.x - origin.x, to.y - origin.y));
        Point::new(origin.x + by.x, origin.y + by.y)
    };
    let pivot = aligned(area.corner());
    let place = |x: i64, y: i64| turned_offset(x - pivot.x, y - pivot.y, turn, lattice);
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
    let whole =
        Rect::cell(place(area.left, area.top)).union(Rect::cell(place(area.right - 1, area.bottom - 1)));
    let to = if matches!(lattice, Lattice::Hexagons | Lattice::Triangles) {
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
    let by = aligned(Point::new(corner.x - to.left, corner.y - to.top));
    cells.translate(by);
    Ok((
        cells,
        Rect::at(Point::new(to.left + by.x, to.top + by.y), to.size()),
    ))
}
