//! Which triangle is under a point.
//!
//! A triangle is `side` wide and `side` high, and each lies half a side to the right of the last. Zoomed out, a block of
//! cells takes the place of a cell. All is counted from the camera's anchor, where a triangle points down.

/// For a point that is given in halves. `render/picture.wgsl` does the same.
pub fn under([x, y]: [i128; 2], side: i128) -> [i128; 2] {
    let (row, depth) = (y.div_euclid(2 * side), y.rem_euclid(2 * side));
    // The one that points down and has its base above the point. Those beside it fill the corners.
    let odd = row & 1;
    let column = 2 * (2 * x + side - 2 * odd * side).div_euclid(4 * side) + odd;
    let across = 2 * x - (2 * column + 1) * side;
    match across.abs() + depth < 2 * side {
        true => [column, row],
        false => [column + across.signum(), row],
    }
}
