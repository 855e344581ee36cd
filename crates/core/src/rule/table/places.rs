//! A cell's inputs are named by their *place* in the 3x3 box around it, from 0 to 8 in reading order.

use crate::rule::symmetry::Orientation;

/// The place of the cell itself.
pub const MIDDLE: u8 = 4;

/// Where a place goes, if it stays in the box.
pub fn turned_place(turn: Orientation, place: u8) -> Option<u8> {
    let (x, y) = turn.apply((i32::from(place % 3) - 1, i32::from(place / 3) - 1));
    (x.abs().max(y.abs()) <= 1).then(|| (3 * y + x + 4) as u8)
}
