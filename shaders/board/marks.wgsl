// The flags that are kept for each tile, and the counters that the host reads.
#declare board Marks Counters Stall BINS

@group(0) @binding(Resource_Marks) var<storage, read_write> marks: array<Marks>;
// A bit for each tile that may have `changed` or `wanted` bands. Planning skips all other tiles.
@group(0) @binding(Resource_ActiveTiles) var<storage, read_write> active_tiles: array<atomic<u32>>;
@group(0) @binding(Resource_Counters) var<storage, read_write> counters: Counters;

fn activate(tile: u32) {
    atomicOr(&active_tiles[tile / 32u], 1u << (tile % 32u));
}

fn bands_of_block(block: u32) -> u32 {
    return 15u << (4u * block);
}

// Marks the same groups of 16 columns in every block.
fn mark_columns(tile: u32, groups: u32) {
    atomicOr(&marks[tile].changed_columns[0], groups * 0x01010101u);
    atomicOr(&marks[tile].changed_columns[1], groups * 0x01010101u);
}
