//! What the kernels that step a grid share with the host, beyond its board.

use super::{array, vec2};

shared! {
    /// The binding of `step/rule_data.wgsl`.
    const RULE_DATA: u32 = 18;
    const TALLIES_BINDING: u32 = 15;

    /// The side of a workgroup of the naive kernel.
    const NAIVE_GROUP_SIDE: u32 = 16;

    /// The workgroup of a kernel for seams.
    const SEAM_LANES: usize = 64;
    const SQUARES_PER_PATCH: usize = 4;
    const COPIES_PER_LANE: usize = 5;

    /// 32x32 cells of a patch along a seam.
    struct Square {
        corner: vec2<i32>,
        /// A bit for each column, and for each row: of the cells that are in the grid, and of those that are kept.
        inside: vec2<u32>,
        kept: vec2<u32>,
    }

    /// Two patches that face each other across a seam.
    struct PatchPair {
        squares: array<Square, { 2 * SQUARES_PER_PATCH }>,
        /// The outer cell's number in the low half, and in the high half that of the cell seen there.
        copies: array<u32, { SEAM_LANES * COPIES_PER_LANE }>,
    }
}
