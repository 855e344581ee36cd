// A kernel's parameters: the board's layout, and the work to do on one slab. docs/kernels.md explains the
// terms.
#include common/tile.wgsl

// Strips are sorted into classes by length: 1 to 32 bands (the short classes), and then 2 to 16 whole tiles.
const CLASSES = 47u;
const SHORT_CLASSES = 32u;

// The values of `purpose`: to plan and step a round, or to count cells that the host wrote.
const STEPPING = 0u;
const COUNTING = 1u;
// To count after a round. The back texture is either one pass behind, or cannot be compared.
const COMPARING = 2u;
const ASSUMING_CHANGE = 3u;

struct Job {
    // See `slot_in`.
    shape: vec3<u32>,
    // The tiles in all slabs, and those of this slab.
    tiles: u32,
    first_tile: u32,
    slab_tiles: u32,
    // The grid in tiles, with 0 for an endless side, and whether its edges are joined.
    columns: u32,
    rows: u32,
    wraps: u32,
    // Where the grid starts in its first tile and ends in its last, packed for `halves`.
    used_columns: u32,
    used_rows: u32,
    // The entries of the plane's hash table, a power of two.
    table_entries: u32,

    purpose: u32,
    // How many cells a change can travel in the round, and the generations of one pass.
    reach: u32,
    depth: u32,
    // The most tiles across and down one strip.
    span: u32,
    stack: u32,
    // The rows for each lane. With 0, the plan chooses as many as still give `wanted_lanes` lanes.
    lane_rows: u32,
    wanted_lanes: u32,
    // Lanes at each end of a strip, and of a workgroup, that only supply neighbours.
    halo_lanes: u32,
    group_lanes: u32,
    // Work that is too long for one submission is dispatched in equal parts.
    part: u32,
    parts: u32,
    // 1 if the pass starts from an odd generation, for a rule that steps those differently.
    parity: u32,

    // Where each class of strips starts in the plan's lists.
    class_starts: array<u32, CLASSES>,
}

@group(0) @binding(0) var<storage> job: Job;

#if PLANES
fn slot_of(tile: u32) -> u32 {
    return select(slot_in(job.shape, tile), NO_TILE, tile == NO_TILE);
}
#end
