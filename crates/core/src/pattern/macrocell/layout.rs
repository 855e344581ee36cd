//! What the reader and the writer must agree on about the tree.

/// The level of the 8x8 pictures that two-state files start from.
pub const PICTURE_LEVEL: u32 = 3;

/// A root's centre is this many rows below the origin.
pub const ROWS_LOWER: i64 = 1;

/// The top-left cell of a root.
pub fn root_corner(level: u32) -> (i128, i128) {
    let half = 1 << (level - 1);
    (-half, i128::from(ROWS_LOWER) - half)
}
