//! What the kernels that step a grid share with the host, beyond its board.

use super::{array, vec2};

shared! {
    /// The binding of `step/rule_data.wgsl`.
    const RULE_DATA: u32 = 18;
    const TALLIES_BINDING: u32 = 15;

    /// The side of a workgroup of the naive kernel, and of the wall's.
    const NAIVE_GROUP_SIDE: u32 = 16;
    const WALL_GROUP_SIDE: u32 = 8;

    struct Wall {
        /// A torus, and the distance from one to the next.
        tile: vec2<u32>,
        pitch: vec2<u32>,
        columns: u32,
        states: u32,
        /// 0 only to colour the cells again.
        advances: u32,
        padding: u32,
    }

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
