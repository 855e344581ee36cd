//! Which hexagon is under a point.
//!
//! A hexagon is `side` wide, and the rows are `side` apart. Each row lies half a hexagon to the left of the one
//! above. Zoomed out, a block of cells takes the place of a cell. All is counted from the camera's anchor.

/// The hexagon whose middle is nearest to a point, which is given in halves. `render/picture.wgsl` does the same.
pub fn under([x, y]: [i128; 2], side: i128) -> [i128; 2] {
    let in_row = |row: i128| {
        let across = x + row * side;
        let dx = across.rem_euclid(2 * side) - side;
        let dy = y - (2 * row + 1) * side;
        // Regular hexagons would have their rows closer together, by the root of 3/4.
        (4 * dx * dx + 3 * dy * dy, [across.div_euclid(2 * side), row])
    };
    let above = (y - side).div_euclid(2 * side);
    let (upper, lower) = (in_row(above), in_row(above + 1));
    if lower.0 < upper.0 { lower.1 } else { upper.1 }
}

/// The rows of pixels by which a tip sticks out of the square that its hexagon fills. `side` is in pixels.
pub fn tip(side: f64) -> i128 {
    match side as i128 {
        whole if whole as f64 == side => whole / 6 + i128::from(whole > 2),
        _ => (side / 6.0).ceil() as i128,
    }
}
