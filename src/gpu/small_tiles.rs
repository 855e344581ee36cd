//! The tiles of 16x16 cells that both kinds of batch keep: their texture, their kernels and their packing. A
//! tile is 16 rows of 16 bits for each plane, with the lowest bit leftmost.

use std::collections::BTreeMap;

use dihedra_core::grid::{Cells, Run};
use dihedra_core::rule::Rule;
use wgpu::TextureFormat;

use super::Gpu;
use super::resources::extent;
use super::shader::Shader;
use super::step::{Family, GateSet, blocks_a_turn_in_search};

pub const SIDE: usize = 16;

/// The generations that `pattern_batch/window.wgsl` makes at once.
pub const ROUND: u64 = 8;

/// Rules with at most this many gates get the loop over generations unrolled. Larger ones would compile too
/// slowly.
const FEW_GATES: usize = 40;

/// A table with more gates than this gets a loop over the rows too.
const MANY_GATES: usize = 200;

/// A tile's column and row.
pub type Place = (i32, i32);

pub fn tile_bytes(rule: &Rule) -> u32 {
    u32::from(rule.planes()) * (SIDE * SIDE / 8) as u32
}

fn is_wide(gpu: &Gpu) -> bool {
    gpu.can_rewrite(TextureFormat::Rgba32Uint)
}

pub fn texel_bytes(gpu: &Gpu) -> u32 {
    if is_wide(gpu) { 16 } else { 4 }
}

pub fn tile_texture(gpu: &Gpu, tile_bytes: u32, slots_per_row: u32, rows: u32) -> wgpu::Texture {
    let format = if is_wide(gpu) {
        TextureFormat::Rgba32Uint
    } else {
        TextureFormat::R32Uint
    };
    gpu.storage_texture(
        "small tiles",
        format,
        extent(slots_per_row * tile_bytes / texel_bytes(gpu), rows),
    )
}

/// For a file that includes `pattern_batch/tiles.wgsl`.
pub fn tile_shader(gpu: &Gpu, file: &'static str, rule: &Rule, slots_per_row: u32) -> Shader {
    Shader::new(file)
        .with("PLANES", rule.planes())
        .with("SLOTS_PER_ROW", slots_per_row)
        .with("WIDE", is_wide(gpu))
}

/// For a file that also includes `pattern_batch/window.wgsl`.
pub fn stepping(gpu: &Gpu, shader: Shader, rule: &Rule, gate_set: GateSet) -> Family {
    let family = Family::new(gpu, shader, rule, gate_set, false);
    let stages = match family.gates {
        gates if gates <= FEW_GATES => ROUND,
        gates if gates <= MANY_GATES => 2,
        _ => 1,
    };
    let shader = (family.shader.with("STAGES", stages))
        .with("BLOCKS_A_TURN", blocks_a_turn_in_search(rule))
        .with("LOOPS", stages < ROUND)
        .with(
            "LOOPS_OVER_ROWS",
            family.gates > MANY_GATES && rule.as_table().is_some(),
        );
    Family { shader, ..family }
}

/// The lattice starts here, so that a 16x16 soup around the origin is one tile.
pub const ORIGIN: i64 = -8;

/// The rows of each tile that has live cells.
pub fn pack(cells: &Cells, planes: usize) -> BTreeMap<Place, Vec<u16>> {
    let mut tiles = BTreeMap::new();
    let split = |at: i64| {
        (
            (at - ORIGIN).div_euclid(SIDE as i64),
            (at - ORIGIN).rem_euclid(SIDE as i64),
        )
    };
    for run in cells.runs() {
        let (down, row) = split(run.y);
        let mut x = run.x;
        while x < run.end() {
            let (across, column) = split(x);
            let len = (run.end() - x).min(SIDE as i64 - column);
            let rows = tiles
                .entry((across as i32, down as i32))
                .or_insert_with(|| vec![0; planes * SIDE]);
            for plane in (0..planes).filter(|plane| run.state >> plane & 1 == 1) {
                rows[plane * SIDE + row as usize] |= u16::MAX >> (SIDE as i64 - len) << column;
            }
            x += len;
        }
    }
    tiles
}

fn live_bits(rows: &[u16], row: usize) -> u16 {
    rows.chunks(SIDE).fold(0, |live, plane| live | plane[row])
}

pub fn population(rows: &[u16]) -> u16 {
    (0..SIDE)
        .map(|row| live_bits(rows, row).count_ones() as u16)
        .sum()
}

/// `tiles` are in reading order.
pub fn unpack(tiles: &[(Place, &[u16])]) -> Cells {
    let mut cells = Cells::default();
    for band in tiles.chunk_by(|(a, _), (b, _)| a.1 == b.1) {
        for row in 0..SIDE {
            for &((across, down), rows) in band {
                let [left, top] = [across, down].map(|tile| ORIGIN + i64::from(tile) * SIDE as i64);
                let mut live = live_bits(rows, row);
                while live != 0 {
                    let column = live.trailing_zeros();
                    live &= live - 1;
                    let bits = rows.chunks(SIDE).map(|plane| (plane[row] >> column & 1) as u8);
                    let state = bits.rfold(0, |state, bit| state << 1 | bit);
                    cells.push(Run {
                        x: left + i64::from(column),
                        y: top + row as i64,
                        len: 1,
                        state,
                    });
                }
            }
        }
    }
    cells
}
