//! Which hexagon is under a pixel.
//!
//! A hexagon is `side` pixels wide, and the rows are `side` pixels apart. Each row lies half a hexagon to the left
//! of the one above. Zoomed out, a block of cells takes the place of a cell, and the side is 1. Pixels and hexagons
//! are both counted from the camera's anchor.

/// The hexagon whose middle is nearest. `render/hexagons.wgsl` does the same.
pub fn under([x, y]: [i128; 2], side: i128) -> [i128; 2] {
    // In half pixels, so that every middle is a whole number.
    let in_row = |row: i128| {
        let across = 2 * x + 1 + row * side;
        let dx = across.rem_euclid(2 * side) - side;
        let dy = 2 * y + 1 - (2 * row + 1) * side;
        // Regular hexagons would have their rows closer together, by the root of 3/4.
        (4 * dx * dx + 3 * dy * dy, [across.div_euclid(2 * side), row])
    };
    let above = (2 * y + 1 - side).div_euclid(2 * side);
    let (upper, lower) = (in_row(above), in_row(above + 1));
    if lower.0 < upper.0 { lower.1 } else { upper.1 }
}

/// The top left pixel of the square that a hexagon fills, but for its two tips.
pub fn first_pixel([x, y]: [i128; 2], side: i128) -> [i128; 2] {
    [(2 * x * side - y * side).div_euclid(2), y * side]
}

/// The rows of pixels by which a tip sticks out of that square.
pub fn tip(side: i128) -> i128 {
    side / 6 + i128::from(side > 2)
}
