//! How a space is divided into the pieces that engines read and write.

use crate::grid::{Point, Size, Space};

/// Cells are read and written in pieces of this size. No area that `Engine::occupied` names is larger.
pub const PIECE: Size = Size::new(128, 256);

/// How many pieces are moved at once. That is a few megabytes, so a whole grid is never held on the host.
pub(super) const BATCH: usize = 1024;

/// Where a grid has several pieces in a direction, each holds at least this many of its cells.
pub const NARROWEST_PIECE: i64 = 64;

/// The cell that a space's blocks are laid out from. It is the same for every engine, so that they all draw the
/// same picture.
///
/// The GPU's tiles start here too. A very narrow last tile could not supply its neighbours with the cells that
/// they need, so in that case the anchor lies before the grid's corner and the first tile is narrower instead.
pub fn anchor(space: Space) -> Point {
    let start = |side: Option<u64>, edge: i64, piece: u64| match side {
        Some(side) if side > piece && (1..NARROWEST_PIECE).contains(&((side % piece) as i64)) => {
            edge - NARROWEST_PIECE
        }
        Some(_) => edge,
        None => 0,
    };
    let [width, height] = space.sides();
    let area = space.area();
    Point::new(
        start(width, area.left, PIECE.width),
        start(height, area.top, PIECE.height),
    )
}
